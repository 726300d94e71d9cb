add_unit_tests(pairing-tests driver semantics IdentityTest.cpp)

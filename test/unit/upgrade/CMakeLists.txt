add_unit_tests(upgrade-tests respell terms RespellTest.cpp)

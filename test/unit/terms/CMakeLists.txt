add_unit_tests(term-tests prover terms
  Harness.cpp
  LoopTest.cpp
  RandomTermTest.cpp
  RuleTest.cpp)

add_unit_tests(term-tests prover terms
  Harness.cpp
  LoopRuleTest.cpp
  LoopTest.cpp
  ProverTest.cpp
  RandomTermTest.cpp
  RangeRuleTest.cpp
  Rules.cpp
  ScalarRuleTest.cpp)

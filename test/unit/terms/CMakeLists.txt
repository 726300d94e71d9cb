add_unit_tests(term-tests prover terms
  Harness.cpp
  LoopRuleTest.cpp
  LoopTest.cpp
  ProverTest.cpp
  RandomTermTest.cpp
  RangeRuleTest.cpp
  Rules.cpp
  ScalarRuleTest.cpp)

add_unit_tests(operator-tests smt terms
  EncodingTest.cpp
  ErrorBoundTest.cpp
  Oracle.cpp
  PrintTest.cpp
  TermTest.cpp)

add_unit_tests(semantics-tests eval llvm ErrorBoundTest.cpp EvaluatorTest.cpp PrintTest.cpp TermTest.cpp)

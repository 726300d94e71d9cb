add_unit_tests(semantics-tests eval llvm ErrorBoundTest.cpp PrintTest.cpp TermTest.cpp)

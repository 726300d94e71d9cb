add_unit_tests(encoder-tests "smt;eval" llvm EncodingTest.cpp Oracle.cpp)

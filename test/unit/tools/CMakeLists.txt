add_unit_tests(tools-tests "gate;hunt" mlir gate/GateTest.cpp gate/ReadersTest.cpp hunt/GeneratorTest.cpp)

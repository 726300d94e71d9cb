add_unit_tests(tools-tests "gate;hunt" mlir
  check/CheckerTest.cpp
  gate/GateTest.cpp
  gate/ReadersTest.cpp
  hunt/GeneratorTest.cpp
  mutate/MutateTest.cpp)

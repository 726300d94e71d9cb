add_unit_tests(prover-tests term-harness llvm
  algebra/AlgebraTest.cpp
  normal/ConstraintsTest.cpp
  normal/LoopRuleTest.cpp
  normal/LoopTest.cpp
  normal/RandomTermTest.cpp
  normal/RangeRuleTest.cpp
  normal/ScalarRuleTest.cpp
  prove/ProverTest.cpp
  real/BallTest.cpp)

add_unit_tests(validator-tests "decide;input" mlir
  decide/BatchTest.cpp
  decide/MessagesTest.cpp
  execute/EnginesTest.cpp
  execute/NpyTest.cpp
  pair/IdentityTest.cpp
  refute/CrossingTest.cpp
  support/FilesTest.cpp
  support/WorkersTest.cpp
  upgrade/RespellTest.cpp)

# A definition on the command line would not match the precompiled header.
file(CONFIGURE OUTPUT OpsFile.h CONTENT
  "constexpr const char *opsFile = \"${PROJECT_SOURCE_DIR}/test/lit/lower/ops.mlir\";\n")
target_include_directories(validator-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

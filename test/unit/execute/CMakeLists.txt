add_unit_tests(execute-tests execute semantics EnginesTest.cpp NpyTest.cpp)

# A definition on the command line would not match the precompiled header.
file(CONFIGURE OUTPUT OpsFile.h CONTENT
  "constexpr const char *opsFile = \"${PROJECT_SOURCE_DIR}/test/lit/lower/ops.mlir\";\n")
target_include_directories(execute-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

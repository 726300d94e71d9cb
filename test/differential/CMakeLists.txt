# mlir-runner loads this, and it calls the compiled functions.
add_library(differential-harness MODULE Harness.cpp)
target_include_directories(differential-harness PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(differential-harness PRIVATE -Wall -Wextra)

configure_file(Paths.h.in Paths.h.gen @ONLY)
file(GENERATE OUTPUT DifferentialPaths.inc INPUT ${CMAKE_CURRENT_BINARY_DIR}/Paths.h.gen)

add_unit_tests(differential-tests "decide;input" mlir
  Cases.cpp
  IreeTest.cpp
  Model.cpp
  MutationTest.cpp
  OpsTest.cpp
  Pinned.cpp
  Stock.cpp)
target_include_directories(differential-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(differential-tests differential-harness)

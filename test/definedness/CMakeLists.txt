add_unit_tests(definedness-tests "decide;input" mlir DefinednessTest.cpp)
set_source_files_properties(DefinednessTest.cpp PROPERTIES
  COMPILE_DEFINITIONS TOSA_TV_SOURCE="${PROJECT_SOURCE_DIR}")

add_unit_tests(definedness-tests driver semantics DefinednessTest.cpp)
set_source_files_properties(DefinednessTest.cpp PROPERTIES
  COMPILE_DEFINITIONS TOSA_TV_SOURCE="${PROJECT_SOURCE_DIR}")

add_unit_tests(gate-tests gate semantics FilesTest.cpp GateTest.cpp GeneratorTest.cpp ReadersTest.cpp)

# The passes that the lit tests of check, gate and the plugin load.
add_library(planted-passes MODULE PlantedPasses.cpp)
target_link_libraries(planted-passes PRIVATE dependencies)
target_link_options(planted-passes PRIVATE LINKER:--as-needed)
target_precompile_headers(planted-passes REUSE_FROM semantics)
set_target_properties(planted-passes PROPERTIES
  PREFIX "" DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

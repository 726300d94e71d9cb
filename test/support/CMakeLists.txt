add_library(term-harness STATIC Harness.cpp Rules.cpp)
target_link_libraries(term-harness PUBLIC audit prove GTest::gtest)
target_precompile_headers(term-harness REUSE_FROM llvm-pch)

# The passes that the lit tests of check, gate and the plugin load.
add_library(planted-passes MODULE PlantedPasses.cpp)
target_link_libraries(planted-passes PRIVATE mlir-base)
target_link_options(planted-passes PRIVATE LINKER:--as-needed)
target_precompile_headers(planted-passes REUSE_FROM mlir-pch)
set_target_properties(planted-passes PROPERTIES
  PREFIX "" DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

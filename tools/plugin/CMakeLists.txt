add_library(tosa-tv-plugin MODULE Plugin.cpp)
target_link_libraries(tosa-tv-plugin PRIVATE lowering)
target_link_options(tosa-tv-plugin PRIVATE LINKER:--as-needed)
target_precompile_headers(tosa-tv-plugin REUSE_FROM mlir-pch)
set_target_properties(tosa-tv-plugin PROPERTIES
  PREFIX "" DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS tosa-tv-plugin LIBRARY DESTINATION lib)

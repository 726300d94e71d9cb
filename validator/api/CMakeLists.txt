# The library behind the public header. It shows no other symbol of ours.
add_library(api SHARED Validator.cpp)
target_include_directories(api PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(api INTERFACE cxx_std_17)
target_link_libraries(api PRIVATE decide)
target_link_options(api PRIVATE LINKER:--exclude-libs,ALL)
target_precompile_headers(api REUSE_FROM mlir-pch)
set_target_properties(api PROPERTIES
  OUTPUT_NAME tosa-tv EXPORT_NAME validator DEFINE_SYMBOL ""
  SOVERSION 1)

# The tests build this against an installed tree. Here it is for clang-tidy.
add_executable(api-client EXCLUDE_FROM_ALL
  ${PROJECT_SOURCE_DIR}/test/lit/install/Inputs/client/Client.cpp)
target_link_libraries(api-client PRIVATE api mlir-base)

include(Install.cmake)

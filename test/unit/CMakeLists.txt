include(GoogleTest)

# `headers` is `llvm` or `mlir`, as the library is without or with MLIR's IR.
function(add_unit_tests name library headers)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
  target_precompile_headers(${name} REUSE_FROM ${headers}-pch)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

add_subdirectory(semantics)
add_subdirectory(encoder)
add_subdirectory(validator)
add_subdirectory(tools)

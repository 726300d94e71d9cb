include(GoogleTest)

# `headers` is the target whose precompiled headers the sources use.
function(add_unit_tests name library headers)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
  target_precompile_headers(${name} REUSE_FROM ${headers})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB groups CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(group ${groups})
  cmake_path(GET group PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

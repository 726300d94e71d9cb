add_unit_tests(upgrade-tests respell terms RespellTest.cpp)

# Only Clang has libFuzzer. The sources are compiled again, to instrument them.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  get_target_property(sources respell SOURCES)
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/tools/upgrade/)
  add_executable(respell-fuzzer EXCLUDE_FROM_ALL RespellFuzzer.cpp ${sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(respell-fuzzer PRIVATE ${sanitizers} -UNDEBUG -g)
  target_link_options(respell-fuzzer PRIVATE ${sanitizers})
  target_link_libraries(respell-fuzzer PRIVATE dependencies)
endif()

# The readers are compiled again, to instrument them. `library` gives the rest.
function(add_fuzzer name source library)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(${name} EXCLUDE_FROM_ALL ${source} ${ARGN})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -UNDEBUG -g)
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE ${library})
  add_dependencies(fuzzers ${name})
endfunction()

add_custom_target(fuzzers)
add_fuzzer(baseline-fuzzer BaselineFuzzer.cpp llvm-base tools/gate/Baseline.cpp)
add_fuzzer(lit-fuzzer LitFuzzer.cpp llvm-base
  tools/check/Outline.cpp tools/gate/RunLines.cpp validator/upgrade/Lexer.cpp)
add_fuzzer(npy-fuzzer NpyFuzzer.cpp execute validator/execute/Array.cpp validator/execute/Npy.cpp)
add_fuzzer(respell-fuzzer RespellFuzzer.cpp llvm-base
  validator/upgrade/EditedText.cpp validator/upgrade/Lexer.cpp validator/upgrade/Respell.cpp)

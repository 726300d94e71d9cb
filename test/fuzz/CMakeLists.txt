# The readers are compiled again, to instrument them. `library` gives the rest.
function(add_fuzzer name source library)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/tools/)
  add_executable(${name} EXCLUDE_FROM_ALL ${source} ${ARGN})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  target_compile_options(${name} PRIVATE ${sanitizers} -UNDEBUG -g)
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE ${library})
  add_dependencies(fuzzers ${name})
endfunction()

add_custom_target(fuzzers)
add_fuzzer(baseline-fuzzer BaselineFuzzer.cpp dependencies gate/lit/Baseline.cpp)
add_fuzzer(lit-fuzzer LitFuzzer.cpp dependencies
  gate/check/Outline.cpp gate/lit/RunLines.cpp upgrade/Lexer.cpp)
add_fuzzer(npy-fuzzer NpyFuzzer.cpp execute execute/Array.cpp execute/Npy.cpp)
add_fuzzer(respell-fuzzer RespellFuzzer.cpp dependencies
  upgrade/EditedText.cpp upgrade/Lexer.cpp upgrade/Respell.cpp)

add_executable(tosa-tv-bench Bench.cpp)
target_link_libraries(tosa-tv-bench PRIVATE dependencies)
target_precompile_headers(tosa-tv-bench REUSE_FROM terms)
add_dependencies(tosa-tv-bench tosa-tv)

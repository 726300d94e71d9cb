add_executable(tosa-tv-bench Bench.cpp)
target_link_libraries(tosa-tv-bench PRIVATE llvm-base)
target_precompile_headers(tosa-tv-bench REUSE_FROM llvm-pch)
add_dependencies(tosa-tv-bench tosa-tv)

add_executable(add-batch-norms AddBatchNorms.cpp)
target_link_libraries(add-batch-norms PRIVATE mlir-base)
target_precompile_headers(add-batch-norms REUSE_FROM mlir-pch)

add_library(smt STATIC smt/Encoder.cpp smt/Floats.cpp smt/Solver.cpp)
target_link_libraries(smt PUBLIC terms)
target_include_directories(smt SYSTEM PRIVATE ${z3_include})
target_precompile_headers(smt REUSE_FROM terms)

add_subdirectory(lowering)

add_subdirectory(smt)
add_subdirectory(lowering)
add_subdirectory(backend)

add_library(execute STATIC
  Array.cpp
  Compare.cpp
  Interpreter.cpp
  Jit.cpp
  Npy.cpp
  Probe.cpp
  Reproducer.cpp)
target_link_libraries(execute PUBLIC driver lowering)
target_precompile_headers(execute REUSE_FROM semantics)

target_sources(tosa-tv PRIVATE LowerCommand.cpp RunCommand.cpp)

add_layer(execute MLIR ABOVE eval backend result SOURCES
  Array.cpp
  Format.cpp
  Interpreter.cpp
  Jit.cpp
  Npy.cpp
  Probe.cpp)

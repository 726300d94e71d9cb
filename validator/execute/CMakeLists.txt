add_layer(execute MLIR ABOVE eval backend support refute decide SOURCES
  Array.cpp
  Interpreter.cpp
  Jit.cpp
  Npy.cpp
  Probe.cpp)

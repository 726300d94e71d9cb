add_layer(linalg MLIR ABOVE core SOURCES
  Dependences.cpp
  Pack.cpp
  Softmax.cpp
  Structured.cpp
  Winograd.cpp)

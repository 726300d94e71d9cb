add_layer(linalg MLIR ABOVE core SOURCES
  Pack.cpp
  Structured.cpp
  Winograd.cpp)

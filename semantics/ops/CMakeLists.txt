add_layer(ops MLIR ABOVE linalg tosa compound SOURCES
  AllOps.cpp)

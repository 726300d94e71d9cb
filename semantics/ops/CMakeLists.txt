add_layer(ops MLIR ABOVE linalg tosa SOURCES
  AllOps.cpp)

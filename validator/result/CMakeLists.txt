add_layer(result MLIR ABOVE support SOURCES
  Result.cpp)

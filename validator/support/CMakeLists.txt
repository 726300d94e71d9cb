add_layer(support MLIR ABOVE result SOURCES
  Files.cpp
  Workers.cpp)

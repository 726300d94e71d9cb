add_layer(obligations MLIR ABOVE pair audit prove SOURCES
  Obligations.cpp
  Suspect.cpp)

add_layer(obligations MLIR ABOVE pair audit prove SOURCES
  Blocker.cpp
  Obligations.cpp
  Streamlined.cpp
  Suspect.cpp)

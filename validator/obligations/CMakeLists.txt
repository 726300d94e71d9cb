add_layer(obligations MLIR ABOVE audit rounding SOURCES
  Blocker.cpp
  Obligations.cpp
  Streamlined.cpp
  Suspect.cpp)

add_layer(vector MLIR ABOVE core SOURCES
  Accesses.cpp
  Lanes.cpp
  Masks.cpp
  Reductions.cpp)

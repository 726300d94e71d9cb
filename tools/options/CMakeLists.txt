add_layer(options MLIR ABOVE input decide SOURCES
  Load.cpp
  Options.cpp)

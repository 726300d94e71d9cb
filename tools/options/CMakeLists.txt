add_layer(options MLIR ABOVE decide report SOURCES
  Load.cpp
  Options.cpp)

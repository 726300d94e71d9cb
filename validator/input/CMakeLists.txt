add_layer(input MLIR ABOVE upgrade SOURCES
  Losses.cpp
  Parse.cpp
  Sources.cpp)

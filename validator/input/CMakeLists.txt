add_layer(input MLIR ABOVE upgrade SOURCES
  Losses.cpp
  Parse.cpp
  Printable.cpp
  Sources.cpp
  Watchdog.cpp)

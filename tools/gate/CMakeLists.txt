add_layer(gate MLIR ABOVE check SOURCES
  Baseline.cpp
  Gate.cpp
  Reports.cpp
  RunLines.cpp
  Suite.cpp)

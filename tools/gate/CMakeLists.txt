add_layer(gate MLIR ABOVE causes SOURCES
  Baseline.cpp
  Gate.cpp
  Reports.cpp
  RunLines.cpp
  Suite.cpp
  Variants.cpp)

add_layer(dialect MLIR SOURCES
  DraftOps.cpp)

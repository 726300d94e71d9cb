add_layer(report MLIR ABOVE input normal SOURCES
  Report.cpp)

add_layer(report MLIR ABOVE input normal SOURCES
  Markdown.cpp
  Report.cpp)

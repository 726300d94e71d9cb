add_layer(causes MLIR ABOVE check mutate SOURCES
  BugReport.cpp
  Cause.cpp
  Coverage.cpp
  Inquiry.cpp)

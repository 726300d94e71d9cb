add_layer(check MLIR ABOVE options SOURCES
  Blame.cpp
  BuiltInOpt.cpp
  Checker.cpp
  Comparison.cpp
  Finding.cpp
  Optimizer.cpp
  Outline.cpp)

add_layer(check MLIR ABOVE report options SOURCES
  Blame.cpp
  BuiltInOpt.cpp
  Checker.cpp
  Comparison.cpp
  Finding.cpp
  Optimizer.cpp
  Outline.cpp)

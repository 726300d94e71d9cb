add_layer(check MLIR ABOVE decide report SOURCES
  Blame.cpp
  BuiltInOpt.cpp
  Checker.cpp
  Comparison.cpp
  Finding.cpp
  Firing.cpp
  Inference.cpp
  Observer.cpp
  Optimizer.cpp
  OptText.cpp
  Outline.cpp
  Process.cpp
  TestFiles.cpp
  Traits.cpp)

add_layer(check MLIR ABOVE decide report SOURCES
  Blame.cpp
  BuiltInOpt.cpp
  Checker.cpp
  Comparison.cpp
  Dumps.cpp
  Finding.cpp
  Firing.cpp
  Inference.cpp
  Observer.cpp
  Optimizer.cpp
  OptText.cpp
  Outline.cpp
  PassFlags.cpp
  Process.cpp
  Stepwise.cpp
  TestFiles.cpp
  Traits.cpp)

add_layer(decide MLIR ABOVE upgrade refute SOURCES
  Batch.cpp
  Compare.cpp
  Explain.cpp
  Triage.cpp
  Validate.cpp)

add_layer(decide MLIR ABOVE upgrade refute SOURCES
  Batch.cpp
  Compare.cpp
  Decision.cpp
  Explain.cpp
  Explore.cpp
  Messages.cpp
  Strategy.cpp
  Triage.cpp
  Validate.cpp)

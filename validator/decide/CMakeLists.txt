add_layer(decide MLIR ABOVE upgrade refute SOURCES
  Batch.cpp
  Chain.cpp
  Compare.cpp
  Decision.cpp
  Explain.cpp
  Explore.cpp
  Messages.cpp
  Obstacles.cpp
  Strategy.cpp
  Triage.cpp
  Validate.cpp)

add_layer(refute MLIR ABOVE obligations execute SOURCES
  Describe.cpp
  Replay.cpp
  Reproducer.cpp
  Search.cpp
  Shrink.cpp
  Steer.cpp
  Trace.cpp)

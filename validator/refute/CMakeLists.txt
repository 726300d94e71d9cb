add_layer(refute MLIR ABOVE obligations execute SOURCES
  Campaign.cpp
  Crossing.cpp
  Describe.cpp
  Enclosure.cpp
  Gauge.cpp
  RealReplay.cpp
  Replay.cpp
  Reproducer.cpp
  Search.cpp
  Severity.cpp
  Shrink.cpp
  Steer.cpp
  Trace.cpp)

add_layer(spec SOURCES
  Readings.cpp
  Tolerance.cpp)

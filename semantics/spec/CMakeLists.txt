add_layer(spec SOURCES
  Readings.cpp)

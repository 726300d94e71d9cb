add_layer(support SOURCES
  Files.cpp
  Workers.cpp)

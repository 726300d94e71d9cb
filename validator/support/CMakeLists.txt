add_layer(support ABOVE term SOURCES
  Files.cpp
  Workers.cpp)

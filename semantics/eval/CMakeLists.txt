add_layer(eval ABOVE term SOURCES
  Errors.cpp
  Evaluator.cpp
  Kernel.cpp
  Lanes.cpp
  Rows.cpp
  Samples.cpp
  Shapes.cpp
  Stores.cpp)

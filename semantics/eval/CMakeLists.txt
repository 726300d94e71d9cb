add_layer(eval ABOVE term SOURCES
  Errors.cpp
  Evaluator.cpp
  Lanes.cpp
  Rows.cpp
  Samples.cpp
  Shapes.cpp)

add_layer(eval ABOVE term SOURCES
  Dense.cpp
  Errors.cpp
  Evaluator.cpp
  Kernel.cpp
  Lanes.cpp
  Loops.cpp
  Products.cpp
  Rows.cpp
  Samples.cpp
  Shapes.cpp
  Stores.cpp
  Sweep.cpp
  Vectorized.cpp)

add_layer(real ABOVE eval SOURCES
  Ball.cpp
  Classes.cpp
  DotRows.cpp
  RealEvaluator.cpp
  RealOperators.cpp)

add_layer(pair MLIR ABOVE ops real result SOURCES
  Choices.cpp
  Elided.cpp
  Functions.cpp
  Identity.cpp
  Pair.cpp
  RealDomain.cpp
  Signature.cpp)

add_layer(pair MLIR ABOVE ops result SOURCES
  Choices.cpp
  Elided.cpp
  Functions.cpp
  Identity.cpp
  Pair.cpp
  Signature.cpp)

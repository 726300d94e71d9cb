add_layer(rounding MLIR ABOVE pair prove SOURCES
  Accuracy.cpp
  Conformance.cpp
  DotProducts.cpp
  Interpolation.cpp
  Permits.cpp
  WorstError.cpp)

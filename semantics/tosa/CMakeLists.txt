add_layer(tosa MLIR ABOVE core dialect SOURCES
  BlockScaled.cpp
  Conversion.cpp
  Convolution.cpp
  DotProduct.cpp
  Elementwise.cpp
  Fourier.cpp
  Graph.cpp
  Image.cpp
  Layout.cpp
  Pooling.cpp
  Precision.cpp
  Reduction.cpp
  Rescale.cpp
  Shape.cpp
  Tosa.cpp)

add_layer(tosa MLIR ABOVE core SOURCES
  BlockScaled.cpp
  Conversion.cpp
  Convolution.cpp
  Elementwise.cpp
  Fourier.cpp
  Graph.cpp
  Image.cpp
  Layout.cpp
  Reduction.cpp
  Shape.cpp
  Tosa.cpp)

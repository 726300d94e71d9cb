add_layer(compound MLIR ABOVE vector SOURCES
  Complex.cpp
  Elementwise.cpp
  MemRefs.cpp
  Tensors.cpp
  WideIntegers.cpp)

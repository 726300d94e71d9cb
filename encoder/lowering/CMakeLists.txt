add_layer(lowering MLIR ABOVE ops SOURCES
  Passes.cpp
  Scalars.cpp
  Structure.cpp
  Tensors.cpp)

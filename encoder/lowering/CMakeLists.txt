add_layer(lowering MLIR ABOVE translate SOURCES
  Passes.cpp
  Scalars.cpp
  Structure.cpp
  Tensors.cpp)

add_layer(core MLIR ABOVE translate SOURCES
  Affine.cpp
  Arith.cpp
  Bufferization.cpp
  ControlFlow.cpp
  Index.cpp
  Loops.cpp
  Math.cpp
  MemRef.cpp
  Reductions.cpp
  Tensor.cpp
  Values.cpp
  Windows.cpp)

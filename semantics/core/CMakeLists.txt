add_layer(core MLIR ABOVE translate SOURCES
  Affine.cpp
  Allocations.cpp
  Arith.cpp
  Bufferization.cpp
  ControlFlow.cpp
  Index.cpp
  Loops.cpp
  Math.cpp
  MemRef.cpp
  Pointers.cpp
  Quant.cpp
  Reductions.cpp
  Tensor.cpp
  Transfers.cpp
  Values.cpp
  Views.cpp
  Windows.cpp)

add_layer(backend MLIR ABOVE lowering SOURCES
  Backend.cpp
  NarrowFloats.cpp
  OpenOps.cpp)

add_library(lowering STATIC
  Backend.cpp
  NarrowFloats.cpp
  Passes.cpp
  Scalars.cpp
  Structure.cpp
  Tensors.cpp)
target_link_libraries(lowering PUBLIC semantics)
target_precompile_headers(lowering REUSE_FROM semantics)

add_layer(hunt MLIR ABOVE causes SOURCES
  ArithOps.cpp
  Cases.cpp
  Draft.cpp
  Generator.cpp
  Hunt.cpp
  LinalgGeneric.cpp
  LinalgOps.cpp
  ShapeOps.cpp
  TensorOps.cpp
  TosaOps.cpp)

add_layer(hunt MLIR ABOVE check SOURCES
  Draft.cpp
  Generator.cpp
  Hunt.cpp
  OpMakers.cpp)

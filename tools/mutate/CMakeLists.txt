add_layer(mutate MLIR ABOVE execute input SOURCES
  Attributes.cpp
  Dataflow.cpp
  Editor.cpp
  ResultTypes.cpp
  Mutate.cpp
  Types.cpp)

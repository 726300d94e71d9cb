add_layer(upgrade MLIR ABOVE result SOURCES
  EditedText.cpp
  Lexer.cpp
  LooseTypes.cpp
  OldOp.cpp
  Respell.cpp
  TosaOps.cpp
  Upgrade.cpp)

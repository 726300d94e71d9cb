add_layer(upgrade MLIR ABOVE dialect result SOURCES
  EditedText.cpp
  Lexer.cpp
  LooseTypes.cpp
  MainSyntax.cpp
  OldOp.cpp
  Respell.cpp
  TosaOps.cpp
  Upgrade.cpp)

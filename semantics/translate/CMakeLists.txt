add_layer(translate MLIR ABOVE term spec SOURCES
  Constants.cpp
  Freedom.cpp
  NaNBits.cpp
  OpTable.cpp
  Program.cpp
  Regions.cpp
  Translator.cpp
  memory/Aliases.cpp
  memory/ExternalCalls.cpp
  memory/Globals.cpp
  memory/Layouts.cpp
  memory/Memory.cpp
  memory/Races.cpp
  memory/Tenancy.cpp)

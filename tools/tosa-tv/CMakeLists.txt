add_executable(tosa-tv
  CheckCommand.cpp
  ExplainCommand.cpp
  ExploreCommand.cpp
  GateCommand.cpp
  HuntCommand.cpp
  ListCommands.cpp
  LowerCommand.cpp
  RuleCommand.cpp
  RunCommand.cpp
  UpgradeCommand.cpp
  ValidateCommand.cpp
  main.cpp)
target_link_libraries(tosa-tv PRIVATE gate hunt options rule)
target_precompile_headers(tosa-tv REUSE_FROM mlir-pch)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS TOSA_TV_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
install(TARGETS tosa-tv)

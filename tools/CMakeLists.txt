# What the commands and the installed library share.
add_library(driver STATIC
  Batch.cpp
  Files.cpp
  Report.cpp
  Sources.cpp
  Workers.cpp)
target_link_libraries(driver PUBLIC validator)
target_precompile_headers(driver REUSE_FROM semantics)

add_library(options STATIC Load.cpp Options.cpp)
target_link_libraries(options PUBLIC execute)
target_precompile_headers(options REUSE_FROM semantics)

add_executable(tosa-tv
  ExplainCommand.cpp
  ExploreCommand.cpp
  ListCommands.cpp
  ValidateCommand.cpp
  main.cpp)
target_link_libraries(tosa-tv PRIVATE options)
target_precompile_headers(tosa-tv REUSE_FROM semantics)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS TOSA_TV_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

add_subdirectory(execute)
add_subdirectory(gate)
add_subdirectory(upgrade)
add_subdirectory(api)

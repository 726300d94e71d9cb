add_library(gate STATIC
  Files.cpp
  check/Blame.cpp
  check/BuiltInOpt.cpp
  check/Checker.cpp
  check/Comparison.cpp
  check/Finding.cpp
  check/Optimizer.cpp
  check/Outline.cpp
  lit/Baseline.cpp
  lit/Gate.cpp
  lit/Reports.cpp
  lit/RunLines.cpp
  lit/Suite.cpp)
target_link_libraries(gate PUBLIC driver)
target_precompile_headers(gate REUSE_FROM semantics)

target_sources(tosa-tv PRIVATE CheckCommand.cpp GateCommand.cpp)
target_link_libraries(tosa-tv PRIVATE gate)

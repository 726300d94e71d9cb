add_library(gate STATIC
  check/Blame.cpp
  check/BuiltInOpt.cpp
  check/Checker.cpp
  check/Comparison.cpp
  check/Finding.cpp
  check/Optimizer.cpp
  check/Outline.cpp
  hunt/Draft.cpp
  hunt/Generator.cpp
  hunt/Hunt.cpp
  hunt/OpMakers.cpp
  lit/Baseline.cpp
  lit/Gate.cpp
  lit/Reports.cpp
  lit/RunLines.cpp
  lit/Suite.cpp)
target_link_libraries(gate PUBLIC options)
target_precompile_headers(gate REUSE_FROM semantics)

target_sources(tosa-tv PRIVATE CheckCommand.cpp GateCommand.cpp HuntCommand.cpp)
target_link_libraries(tosa-tv PRIVATE gate)

add_library(tosa-tv-plugin MODULE plugin/Plugin.cpp)
target_link_libraries(tosa-tv-plugin PRIVATE lowering)
# Z3 stays out of mlir-opt, which may hold another version of it.
target_link_options(tosa-tv-plugin PRIVATE LINKER:--as-needed)
target_precompile_headers(tosa-tv-plugin REUSE_FROM semantics)
set_target_properties(tosa-tv-plugin PROPERTIES
  PREFIX "" DEFINE_SYMBOL "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS tosa-tv-plugin LIBRARY DESTINATION lib)

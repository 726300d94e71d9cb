add_layer(smt ABOVE term SOURCES
  Encoder.cpp
  Floats.cpp
  Solver.cpp)
target_include_directories(smt SYSTEM PRIVATE ${z3_include})
target_link_libraries(smt PRIVATE ${z3_library})

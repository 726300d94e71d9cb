add_layer(prove ABOVE eval smt support normal SOURCES
  Conclusions.cpp
  Facts.cpp
  Matching.cpp
  Prover.cpp
  Scalars.cpp
  Simulation.cpp
  Sizes.cpp)

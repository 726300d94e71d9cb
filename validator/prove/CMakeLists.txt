add_layer(prove ABOVE eval smt support normal SOURCES
  Contradictions.cpp
  Facts.cpp
  Guards.cpp
  Guesses.cpp
  LockStep.cpp
  Matching.cpp
  Proof.cpp
  Prover.cpp
  Scalars.cpp
  Simulation.cpp
  Sizes.cpp
  Unknowns.cpp
  induction/Induction.cpp
  induction/Progress.cpp
  induction/Regrouping.cpp
  induction/Step.cpp
  induction/Stretches.cpp)

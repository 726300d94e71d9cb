add_layer(algebra ABOVE real support normal SOURCES
  Atoms.cpp
  Coefficients.cpp
  Comparisons.cpp
  Equality.cpp
  Expansion.cpp
  Failures.cpp
  Formulas.cpp
  Infinities.cpp
  Loops.cpp
  Polynomial.cpp
  Powers.cpp
  RealAudit.cpp
  RealProver.cpp
  Signs.cpp
  Sums.cpp)

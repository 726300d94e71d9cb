add_layer(term SOURCES
  Arithmetic.cpp
  Builder.cpp
  MathFunctions.cpp
  Numbers.cpp
  Print.cpp
  SortCheck.cpp
  Table.cpp
  Term.cpp)

add_layer(term SOURCES
  Arithmetic.cpp
  Builder.cpp
  MathFunctions.cpp
  MultiPrecision.cpp
  Numbers.cpp
  Print.cpp
  SortCheck.cpp
  Table.cpp
  Term.cpp)
target_include_directories(term SYSTEM PUBLIC ${mpfr_include} ${gmp_include})
target_link_libraries(term PUBLIC ${mpfr_library} ${gmp_library})

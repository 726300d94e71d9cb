add_layer(audit ABOVE eval smt support normal SOURCES
  Audit.cpp
  Interpreter.cpp
  Lemma.cpp
  Trial.cpp)

add_layer(audit MLIR ABOVE eval smt support normal SOURCES
  Audit.cpp
  Interpreter.cpp
  Lemma.cpp
  Trial.cpp)

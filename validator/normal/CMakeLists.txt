add_layer(normal ABOVE term SOURCES
  Binders.cpp
  Journal.cpp
  Linear.cpp
  Normalizer.cpp
  Ranges.cpp
  Rewriter.cpp
  Simplifier.cpp
  loops/LoopMerging.cpp
  loops/LoopRules.cpp
  rules/FloatRules.cpp
  rules/IndexRules.cpp
  rules/IntegerRules.cpp
  rules/LogicRules.cpp)

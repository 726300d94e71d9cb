add_layer(rule MLIR ABOVE causes SOURCES
  Candidates.cpp
  Concrete.cpp
  Examine.cpp
  Expression.cpp
  Functions.cpp
  Instance.cpp
  Judge.cpp
  Meaning.cpp
  Passes.cpp
  Repair.cpp
  RuleFile.cpp
  RuleReport.cpp
  RuleVariables.cpp
  Sampler.cpp)

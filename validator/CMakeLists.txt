# Normal forms and proofs, which work on terms alone.
add_library(prover STATIC
  audit/Audit.cpp
  audit/Interpreter.cpp
  audit/Lemma.cpp
  audit/Trial.cpp
  normal/Binders.cpp
  normal/FloatRules.cpp
  normal/IndexRules.cpp
  normal/IntegerRules.cpp
  normal/Journal.cpp
  normal/Linear.cpp
  normal/LogicRules.cpp
  normal/LoopMerging.cpp
  normal/LoopRules.cpp
  normal/Normalizer.cpp
  normal/Ranges.cpp
  normal/Rewriter.cpp
  normal/Simplifier.cpp
  prove/Conclusions.cpp
  prove/Facts.cpp
  prove/Matching.cpp
  prove/Prover.cpp
  prove/Scalars.cpp
  prove/Simulation.cpp
  prove/Sizes.cpp)
target_link_libraries(prover PUBLIC smt)
target_precompile_headers(prover REUSE_FROM terms)

add_library(validator STATIC
  Choices.cpp
  Elided.cpp
  Explain.cpp
  Identity.cpp
  Obligations.cpp
  Pair.cpp
  Pairing.cpp
  Result.cpp
  Signature.cpp
  Suspect.cpp
  Triage.cpp
  Validate.cpp
  refute/Describe.cpp
  refute/Replay.cpp
  refute/Search.cpp
  refute/Shrink.cpp
  refute/Steer.cpp
  refute/Trace.cpp)
target_link_libraries(validator PUBLIC prover semantics)
target_precompile_headers(validator REUSE_FROM semantics)

// Makes the replay of a network affordable, by steps that are audited.
//
// A check that passes on every input is left out. And a function that writes
// tensors tile by tile runs in normal form, where such a nest of loops is one
// tensor, so that no tile is computed that the element in question does not
// need. A normal form is right wherever the checks pass. If one of `before`
// fails, nothing is refuted, and if one of `after` does, `after` is wrong
// anyway.
#pragma once

#include "semantics/eval/Datum.h"
#include "validator/audit/Audit.h"
#include "validator/normal/Normalizer.h"
#include "validator/pair/Pair.h"

namespace tosatv {

class Streamlined {
public:
  /// Changes nothing in `pair` if `work` runs out, or if the audit fails.
  Streamlined(Pair &pair, Solver &solver, Work work);

  /// Exchanges the pair's terms with these. A proof needs the former.
  void exchange();

  /// The status of the rule that `after` breaks on `inputs`, where a check in
  /// normal form has given `status`. That stands for all the rules of a loop.
  uint64_t findBrokenRule(uint64_t status, const Inputs &inputs, Work fuel);

private:
  Normalizer makeNormalizer(std::optional<uint64_t> onlyRule = {});
  void streamline(Program &program, Normalizer &normalize);
  Term withPoison(Normal normal, Indices shape);

  Pair &pair;
  Simplifier context;
  Program before, after;
  /// Each check of `after` that is run in normal form, by its status.
  llvm::DenseMap<uint64_t, Term> originals;
};

} // namespace tosatv

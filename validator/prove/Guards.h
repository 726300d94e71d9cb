// A normal form may read a map out of bounds where the value does not matter,
// as a padded read does in `i < n ? t[i] : 0`. A lemma about the map holds
// within its bounds alone. So before the prover uses one on a read, it shows
// that the read is in bounds wherever the term around it depends on it.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

class Prover;

class Guards {
public:
  Guards(Prover &prover, Simplifier &context, Term root)
      : prover(prover), context(context), root(root) {}

  /// Whether `read`, of a named map, is in bounds wherever the root depends on
  /// `part`.
  bool keepInside(Term read, Term part);

private:
  void collect();

  Prover &prover;
  Simplifier &context;
  Term root;
  /// For each scalar, conditions that hold wherever the root depends on it.
  llvm::DenseMap<Term, Terms> known;
};

} // namespace tosatv

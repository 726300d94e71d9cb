// A normal form may read a tensor out of bounds where the value does not
// matter, as a padded read does in `i < n ? t[i] : 0`. What the prover knows of
// a tensor holds within its bounds alone. So before it uses that on a read, it
// shows that the read is in bounds wherever the term around it depends on it.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

class Prover;

class Guards {
public:
  Guards(Prover &prover, Simplifier &context, Terms roots)
      : prover(prover), context(context), roots(std::move(roots)) {}

  /// Whether the roots ignore `read` wherever its index lies outside a map that
  /// `tensor` may be.
  bool keepInside(Term read, Term tensor);

private:
  void collect();

  Prover &prover;
  Simplifier &context;
  Terms roots;
  /// For each scalar, conditions that hold wherever a root depends on it.
  llvm::DenseMap<Term, Terms> known;
};

} // namespace tosatv

// The record of each step that a proof took, for the audit to check again.
#pragma once

#include "validator/normal/Linear.h"

#include <array>

namespace tosatv {

enum class Rewrite : uint8_t {
#define REWRITE(name, kind, statement) name,
#include "validator/normal/Rewrites.def"
};

struct RewriteInfo {
  /// `Scalar` and `Range` rules look at no binder, so a solver can check them.
  /// `Real` rules hold of real numbers, and `Bound` rules up to some error.
  enum Kind : uint8_t { Scalar, Range, Map, Loop, Proof, Real, Bound };

  Rewrite rule;
  Kind kind;
  llvm::StringLiteral name, statement;
};

ArrayRef<RewriteInfo> allRewrites();
inline const RewriteInfo &infoOf(Rewrite rule) {
  return allRewrites()[static_cast<size_t>(rule)];
}

/// The claim that `from` equals `to` or, where there is no `to`, lies in
/// `range`. It is made only where the premises hold, each variable is within
/// its bound, and `from` reads nothing out of bounds. All NaNs are equal.
struct ProofStep {
  /// The rules that took part, with the one that gave the result last.
  SmallVector<Rewrite, 2> rules;
  Term from, to;
  Interval range = {};
  std::vector<Term> premises = {};
};

struct Journal {
  /// Does nothing if the same claim is there already.
  void add(ProofStep step);

  /// Each comes after the steps that were taken on the way to it.
  std::vector<ProofStep> steps;
  /// Steps that were left out, to bound the memory.
  size_t numDropped = 0;
  /// How many distinct steps each rule took part in.
  std::vector<int64_t> uses = std::vector<int64_t>(allRewrites().size());

  /// What the steps claim of each term's values, with what was assumed.
  llvm::DenseMap<Term, Interval> ranges;
  /// Limits on the inputs, which every step may rely on.
  std::vector<std::pair<Term, Interval>> limits;
  /// The named maps of which some rule knew more than the range.
  TermSet unfolded;
  /// For a named map, an element that a step showed it to have.
  TermMap lemmas;

private:
  llvm::DenseSet<uint64_t> seen;
};

} // namespace tosatv

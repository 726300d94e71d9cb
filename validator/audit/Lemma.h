// Restates a step of a proof so that it can be checked by itself.
//
// A step's terms may hold a whole network, of which the rule saw a few nodes.
// So what both sides share is cut off, and stands as a new symbol with the
// range that the journal claims for it. If `T` is a convolution, the step
// `T[i] + -0.0  ->  T[i]` becomes the lemma `x0 + -0.0 = x0`, which each other
// layer shares.
//
// A lemma that holds shows the step. One that fails may only be too general,
// and is widened until nothing is cut off that a rule could have known about.
#pragma once

#include "validator/normal/Journal.h"

#include <map>

namespace tosatv::audit {

/// A `ProofStep` over the symbols of a `LemmaContext`.
struct Lemma {
  Term from, to;
  Interval range;
  Terms premises;
  /// Whether a read out of bounds excuses `to` as well as `from`.
  bool isSymmetric = false;
  bool hasBinders = false;

  /// Equal for lemmas that say the same.
  uint64_t hash() const;
};

/// A plain context, in which no rule applies.
class LemmaContext : public Context {
public:
  /// Symbol `number` of a lemma. A tensor's elements lie in `range`.
  Term leaf(unsigned number, Sort sort, Interval range);
  Interval rangeOf(Term leaf) const;
  /// The condition that an index or an integer lies in `range`.
  Term isWithin(Term value, Interval range);

private:
  std::map<std::tuple<unsigned, uint32_t, Wide, Wide>, Term> leaves;
  std::vector<Interval> ranges;
};

/// The lemmas of one step, from the most general to the step itself.
class Cut {
public:
  Cut(const Journal &journal, const ProofStep &step, LemmaContext &context);

  const Lemma &lemma() const { return current; }
  /// Whether a counterexample to the lemma is one to the step.
  bool isExact() const { return hasPremises && cutOff.empty(); }
  /// The same, unless a rule looked into a named map and did not say so.
  bool isSealed() const;
  /// Goes on to a lemma that cuts off less.
  void widen();
  /// How many terms the lemmas have had in all.
  uint64_t cost = 0;

private:
  enum Sides : uint8_t { From = 1, To = 2, Both = 3 };

  void restate();
  bool traverse();
  bool shouldOpen(Term term, unsigned sides, size_t numOpened) const;
  bool isSealed(Term term) const;
  Term lemmaOf(Term term) const;
  Term copy(Term term);
  void addLimits();

  const Journal &journal;
  const ProofStep &step;
  LemmaContext &context;
  RewriteInfo::Kind kind = RewriteInfo::Scalar;

  unsigned round = 0;
  bool hasPremises;
  /// Under a binder, a variable's value varies, so only closed terms are cut.
  bool opensBinders = false;
  TermSet mustOpen;
  /// What is cut off, and on which sides it occurs.
  llvm::DenseMap<Term, unsigned> cutOff;
  TermMap copies;
  unsigned numLeaves = 0;
  Lemma current;
};

} // namespace tosatv::audit

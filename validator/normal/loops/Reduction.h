// Steps that combine their accumulator with an element, in a way that allows
// any order and grouping.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

/// An associative and commutative operator.
struct Combiner {
  /// The one at the top of `term`, if any.
  static std::optional<Combiner> of(const Simplifier &context, Term term);

  bool operator==(const Combiner &) const = default;
  Term operator()(Term a, Term b) const;
  /// Null if the sort of `model` has no neutral element.
  Term neutral(Term model) const;
  /// Whether combining `element` keeps each value that is reached from `init`.
  bool ignores(Term element, Term init) const;
  /// The same parts give the same term, in whichever order they come.
  Term combineInOrder(Terms parts) const;
  /// The two that `term` combines. One that uses `first` comes first.
  std::pair<Term, Term> operandsOf(Term term, Term first) const;
  /// What `term` combines, at any depth.
  Terms partsOf(const Simplifier &context, Term term) const;

  Op op;
  /// For a minimum or a maximum.
  bool isUnsigned = false;
};

struct Reduction {
  static std::optional<Reduction> of(Simplifier &context, Term step,
                                     Term accumulator);
  /// Of a fold that has one accumulator.
  static std::optional<Reduction> of(Simplifier &context, const Binder &loop);

  Combiner combiner;
  /// It does not use the accumulator.
  Term element;
};

} // namespace tosatv

// Gives a term in normal form its polynomial, over the reals or over wrapping
// integers. Terms with one polynomial are equal wherever both are defined.
//
// An *atom* is an element of an input or a constant, an index, a condition on
// indices, or an element of a *defined* tensor. Each sum over a range, each
// divisor that is a sum, and each function that is no polynomial gets such a
// tensor, which is closed and has one `Definition`. So `exp(x[i, j] - m[i]) /
// sum(k: exp(x[i, k] - m[i]))` becomes
//
//   E[i, j] * M[i]^-1 * (S[i] * M[i]^-1)^-1  =  E[i, j] * S[i]^-1
//
//   where E[a, b] = exp(x[a, b]), M[a] = exp(m[a]) and S[a] = sum(k: E[a, k]).
//
// A substitution thus touches only indices, and a layer of a network is defined
// once. Nothing is unrolled, so the work does not depend on any size.
//
// Each polynomial has a value everywhere, with 1 / 0 taken as 0, and with
// infinity as a number above all others. Where its term is not computed, as
// behind a guard, that value means nothing, and a factor of 0 hides it.
#pragma once

#include "validator/algebra/Infinities.h"
#include "validator/algebra/Polynomial.h"
#include "validator/normal/affine/Constraints.h"
#include "validator/real/RealEvaluator.h"

#include <set>

namespace tosatv {

struct Definition {
  enum Kind : uint8_t {
    Sum,      ///< Of one monomial, over `variables`.
    Greatest, ///< The maximum over `variables`, or -inf if there is no point.
    Maximum,  ///< Of its operands.
    Base,     ///< Its operand, which is not multiplied out.
    Exp,
    Log, ///< Of the magnitude of its operand.
    IsPositive,
    IsZero,
    Apply, ///< `op`, of which nothing is known. It may bind `variables`.
  };

  Kind kind;
  std::vector<Polynomial> operands;
  Sort sort = Sort::f64();
  Terms variables = {}, bounds = {};
  Op op = Op::Opaque;
  /// What else tells one `Apply` from another.
  std::vector<uint64_t> tags = {};
  /// For a sum: whether a factor has to stay in it; see `Algebra::sum`.
  bool isSealed = false;

  // The rest is set once it is closed.

  /// The indices of its tensor.
  Terms parameters = {};
  /// The inputs and defined tensors under it, other than sums and bases.
  std::set<unsigned> support = {};
  /// The states of loops around it that it depends on.
  Terms states = {};
  bool isConstant = false;
  /// Whether it is a sum that a guard or a bound may leave without terms, or a
  /// base that holds such a sum, a guard or an index.
  bool mayBeMasked = false;
  unsigned classes = Finite;
  /// Where it is surely an integer in a range.
  Interval range = {};
};

/// The methods throw `OutOfWork` once the context's budget is spent.
class Algebra {
public:
  /// What else than their values two terms must share to be equal.
  enum class View : uint8_t {
    Plain,
    /// Subtracting is adding, so that no terms cancel.
    Unsigned,
    /// Each scalar constant and negation is an unknown, so that they must have
    /// the very same products. Terms that are just a zero do not count.
    Formal,
  };
  struct Options {
    /// Whether a float is a real number. If not, nothing is known of its ops.
    bool isOverReals = true;
    /// Whether coefficients may differ by the rounding of their constants.
    bool allowsRounding = true;
    /// Reads a named map by its formula. That finds more, but may take long.
    bool unfoldsMaps = false;
    /// A dimension of a fold is unrolled if it is no longer than this.
    int64_t maxUnrolled = 0;
    /// Closed conditions on indices that hold.
    Terms given = {};
    View view = View::Plain;
    /// What some positive constants were before they were rounded.
    std::map<double, Rational> unrounded = {};
    /// Gives a float that is not to be taken apart its atom.
    std::function<std::optional<Polynomial>(Term)> hide = nullptr;
  };

  Algebra(Simplifier &context, Options options);
  Algebra(const Algebra &) = delete;

  /// Of a scalar. A float must be finite, and a condition gives 1 or 0.
  Polynomial of(Term term);
  /// The same for a float that may be infinite.
  Polynomial extended(Term term);
  /// Whether two scalars are equal wherever `condition` holds.
  bool areEqual(Term a, Term b, Term condition);

  /// Takes a check to pass.
  void assume(Term check);
  /// Whether a check passes, if those that were assumed do.
  bool passes(Term check);

  /// A term that the evaluator can run, in the world that `explainTo` gives.
  Term formulaOf(const Polynomial &polynomial);
  void explainTo(RealWorld &world);
  /// For the state of a loop: its classes. 0 for any other term.
  static unsigned classesOfState(Term opaque);

  Journal journal;
  /// The most by which two coefficients that were taken as equal differ,
  /// relative to the size of their terms.
  double slackUsed = 0;

private:
  struct Defined {
    Term atom;
    /// The operands that were asked for are this multiple of those of `atom`.
    Rational scale = 1;
  };
  enum class Scaling : uint8_t { None, ByPositive, ByAny };
  struct Factored {
    Rational coefficient;
    Monomial monomial;
  };
  struct Range {
    Terms variables, bounds;
  };
  struct Alias {
    Term tensor;
    SmallVector<size_t> order;
    Rational scale = 1;
  };
  using Key = std::pair<std::vector<uint64_t>, std::vector<Polynomial>>;
  using IndexMap = function_ref<Term(Term)>;
  class LoopSolver;

  // Expansion.cpp
  Polynomial expand(Term term);
  Polynomial ofConstant(Term constant);
  Polynomial ofIndex(Term index);
  Polynomial ofRead(Term term);
  Polynomial ofReal(Term term);
  Polynomial ofInteger(Term term);
  Polynomial ofMath(Term term);
  Polynomial ofSelect(Term term);
  Polynomial ofOther(Term term, ArrayRef<Term> index = {});
  Polynomial signedValueOf(Term term);
  Interval rangeOf(const Polynomial &polynomial);
  Polynomial choose(Term condition, const Polynomial &then,
                    const Polynomial &otherwise);
  bool isReal(Term term) const {
    return options.isOverReals && term.sort().isFloat();
  }
  Polynomial infinity();
  Polynomial negated(const Polynomial &operand);
  Term unknownFor(double constant);
  template <typename Result> Result by(Rewrite rule, Result result) {
    return log.by(rule, std::move(result));
  }

  // Atoms.cpp
  Defined define(Definition definition, Scaling scaling = Scaling::None);
  Terms close(Definition &definition);
  void describe(Definition &definition);
  Alias findAlias(const Definition &definition, ArrayRef<Term> arguments,
                  Scaling scaling);
  SmallVector<size_t> orderOf(const Definition &definition,
                              ArrayRef<Term> variables, ArrayRef<Term> names);
  const Definition *definitionOf(Term atom) const;
  bool isDefined(Term atom, Definition::Kind kind) const;
  /// The definition of `atom` at its indices, with new variables.
  Definition instantiate(Term atom);
  Polynomial mapIndices(const Polynomial &polynomial, IndexMap map);
  void mapIndices(Definition &definition, IndexMap map);
  Polynomial substitute(const Polynomial &polynomial, ArrayRef<Term> variables,
                        ArrayRef<Term> values);
  void substitute(Definition &definition, ArrayRef<Term> variables,
                  ArrayRef<Term> values);
  Terms boundNames(size_t count);
  bool isConstant(Term atom);
  bool mayMask(Term atom) const;
  Terms statesIn(const Polynomial &polynomial);

  // Powers.cpp
  Polynomial multiply(const Polynomial &a, const Polynomial &b);
  Polynomial reduce(const Monomial &monomial, const Rational &coefficient);
  Polynomial reduceByDivisor(const Monomial &monomial, Term divisor);
  Factored factorize(const Polynomial &polynomial);
  Polynomial power(const Polynomial &base, const Rational &exponent);
  Polynomial root(const Polynomial &base, const Rational &exponent);
  Polynomial exponential(const Polynomial &exponent);
  Polynomial logarithm(const Polynomial &operand);
  void snapToRational(Monomial &monomial, Rational &coefficient);

  // Comparisons.cpp
  Polynomial ofCondition(Term condition);
  Polynomial ofComparison(Term comparison);
  Polynomial compareWithZero(Definition::Kind kind, const Polynomial &operand);
  Polynomial maximum(std::vector<Polynomial> operands);
  Polynomial greatest(const Range &range, const Polynomial &element);
  Polynomial absolute(const Polynomial &operand) {
    return maximum({operand, -operand});
  }

  // Signs.cpp
  unsigned classesOf(Term atom);
  unsigned classesOf(const Monomial &monomial);
  unsigned classesOf(const Polynomial &polynomial);
  unsigned classesOf(const Definition &definition);
  void learnSigns(Term check, const Range &range);
  void learnSign(Term atom, unsigned classes, const Range &range);
  bool isSurelyPositive(Term bound);

  // Sums.cpp
  Polynomial sum(const Range &range, const Polynomial &summand,
                 bool counts = true);
  Polynomial mergeSums(const Range &outer, const Range &inner,
                       const Monomial &summand, bool counts);
  Polynomial closeSum(const Range &range, const Monomial &summand, bool counts,
                      const Monomial &sealed = {});
  Polynomial openSums(const Monomial &monomial, Range &range,
                      function_ref<bool(Term)> opens);
  bool joinSums(Polynomial &polynomial);
  Term runs(ArrayRef<Term> bounds);

  // Loops.cpp
  Polynomial ofResult(Term result);
  Term projectLoop(Term result, ArrayRef<Term> index);
  Polynomial ofAnyBinder(Term term, ArrayRef<Term> index);
  Term stateLike(Sort sort, unsigned classes, uint64_t name);
  Terms statesFor(const Binder &loop, std::optional<uint64_t> level);

  // Equality.cpp
  bool vanishes(const Polynomial &difference, unsigned width = 0);
  bool vanishes(Polynomial difference, unsigned width, Constraints &cases,
                int depth);
  bool vanishesByCases(const Polynomial &difference, unsigned width,
                       Constraints &cases, int depth);
  bool mayBeSpecial(Term atom);
  bool isNegligible(const Polynomial &difference, bool mayRound);

  // Coefficients.cpp
  bool isWithinRounding(const Polynomial &coefficient, bool mayRound);
  std::optional<double> measureSlack(const Polynomial &coefficient,
                                     bool mayRound);

  // Failures.cpp
  Polynomial failuresOf(Term check);
  Polynomial failuresOfComparison(Term comparison, bool value);
  Polynomial failuresOfLoop(Term status);

  // Formulas.cpp
  Term formulaOf(const Monomial &monomial, const Rational &coefficient);
  Term formulaOf(const Definition &definition);

  Simplifier &context;
  const Options options;
  StepLog log{journal};
  Classes classes;
  Infinities infinities{context, classes};
  Constraints given{context};

  std::map<unsigned, Polynomial> known;
  std::map<unsigned, Definition> definitions;
  std::map<Key, Term> tensors;
  std::map<std::pair<Key, std::vector<Wide>>, Alias> aliases;
  /// The tensors that may be equal, though their definitions differ.
  std::map<std::vector<uint64_t>, Terms> similar;
  /// A state that stands for the result of its loop.
  std::map<unsigned, Polynomial> finalStates;
  TermSet beingSolved;
  TermMap formulas;
  std::map<double, Term> unknowns;
  std::map<std::pair<Polynomial, bool>, std::optional<double>> slacks;

  /// What was assumed: elements with their classes, by their tensors; and
  /// monomials that are 0.
  std::map<unsigned, std::vector<std::pair<Term, unsigned>>> signs;
  std::set<Monomial> excluded;
  /// The tensors of which a sign was not known when it was needed.
  TermSet doubted;
  bool knowsMore = false;
};

} // namespace tosatv

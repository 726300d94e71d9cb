// A context in which every term is built in normal form.
#pragma once

#include "validator/normal/Journal.h"

namespace tosatv {

/// Terms here have no poison, and a status is a condition that is true when it
/// passes. Each rule keeps a term's value wherever its variables are within
/// their bounds and its reads are in bounds.
class Simplifier : public Context {
public:
  /// With `regroupsSums`, a float sum stands for each order of its terms.
  explicit Simplifier(bool regroupsSums = false) : regroupsSums(regroupsSums) {}

  Journal journal;
  const bool regroupsSums;

  using Context::build;
  Term build(Op op, Sort sort, ArrayRef<Term> operands,
             uint64_t payload) override;

  // Variables and symbols.

  /// A new index from 0 up to `bound`, or 0 if that is the only one.
  Term indexBelow(Term bound);
  Terms indicesBelow(ArrayRef<Term> bounds);
  /// The same, but with the variables that a closed map over `bounds` binds.
  Terms elementIndices(ArrayRef<Term> bounds);
  /// A new accumulator. `keepsShape` is false if a tensor's sizes may change.
  Term accumulator(Sort sort, bool keepsShape);
  Term accumulatorLike(Term other) {
    return accumulator(other.sort(), keepsShape(other));
  }
  /// A variable or symbol that lies in `range`.
  Term rangedLeaf(Op op, Sort sort, uint64_t payload, Interval range);
  /// Variable `number` of those that stand for shared subterms in a query.
  Term placeholder(Term replaced, unsigned number);

  // Binders, whose variables come from the methods above.

  /// A `Map` or an `All`.
  Term closeMap(const Binder &map);
  /// Accumulator `wanted` of a loop or, past the last one, its status.
  Term closeLoop(Binder loop, size_t wanted);
  /// The same two, to which no rule is applied.
  Term asGiven(Binder binder);
  Term asGiven(const Binder &loop, size_t wanted);
  /// The parts of a binder, with new variables.
  Binder open(Term binder);
  /// The element of a `Map` or a `Named` map.
  Term instantiate(Term map, ArrayRef<Term> index);
  Term substitute(Term term, ArrayRef<Term> variables, ArrayRef<Term> values);

  // Facts about terms.

  Interval range(Term term);
  /// Narrows the range of an atom, for the terms that are built afterward.
  void assumeRange(Term atom, Interval values);
  /// Whether a term is made of indices alone, and reads no data.
  bool isIndexOnly(Term term) { return infoOf(term).indexOnly; }
  /// Whether a term mentions no symbol and nothing opaque.
  bool isInputFree(Term term) { return infoOf(term).inputFree; }
  /// How many loops lie one after another under a term.
  unsigned loopDepth(Term term) { return infoOf(term).loopDepth; }
  /// A hash of the set of tensor inputs under a term.
  uint64_t inputsOf(Term term) { return infoOf(term).inputs; }
  /// What `step` adds to `accumulator`, if it is a sum in any order.
  Term addendOf(Term step, Term accumulator);

  static Terms conjuncts(Term condition) {
    return flattenChain(Op::And, condition);
  }
  static bool isNot(Term term) {
    return term.is(Op::Xor) && term.sort().isBool() && term[1].isConst();
  }
  /// Whether a term reads a map that was named for its fold, not for its size.
  static bool isNamedFold(Term term) {
    return term.is(Op::Read) && term[0].is(Op::Named) &&
           term[0].operands().back().is(Op::Result);
  }
  static bool isStatus(Term term) {
    return term.is(Op::All) || (term.is(Op::Result) &&
                                term.payload() == Binder(term[0]).inits.size());
  }

private:
  friend class LoopSummarizer;
  friend class Rewriter;

  struct Info {
    Interval range;
    uint64_t inputs = 0;
    unsigned loopDepth = 0;
    /// The size as a tree, up to a limit, without what lies in named maps.
    unsigned weight = 1;
    /// How deeply binders with free variables nest.
    uint16_t level = 0;
    bool known = false, hasRange = false, indexOnly = true, inputFree = true;
  };

  /// Names the rule that gave `result`, unless that is a null term.
  template <typename Result> Result by(Rewrite rule, Result result) {
    if constexpr (std::is_same_v<Result, Term>)
      if (!result)
        return result;
    fired.push_back(rule);
    return result;
  }

  // Simplifier.cpp
  /// Ends a step that began when `fired` held `start` rules.
  void record(size_t start, Term from, Term to, Interval values = {});
  Info infoOf(Term term);
  Term rewrite(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);
  Term simplify(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);
  Term liftSelect(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);
  Term simplifyRead(ArrayRef<Term> operands);
  /// The node itself, with the operands of a commutative operator in order.
  Term ordered(Op op, Sort sort, Term a, Term b);
  Term chain(Op op, Terms parts);

  // Ranges.cpp
  Interval computeRange(Term term);
  Interval rangeOfBinary(Op op, Sort sort, Interval a, Interval b);
  Interval rangeOfSum(const Linear &sum);
  Interval rangeOfAccumulator(const Binder &loop, size_t number);
  Wide lowerBound(Linear sum);

  // IndexRules.cpp
  Term simplifyIndex(Op op, Sort sort, ArrayRef<Term> operands);
  Term sum(const Linear &linear);
  Linear multiply(const Linear &a, const Linear &b);
  Term divide(Linear dividend, Wide divisor);
  Term divide(Term dividend, Term divisor);
  Term isBelowZero(Linear linear);
  Term isZero(Linear linear);

  // IntegerRules.cpp
  Term simplifyInteger(Op op, Sort sort, ArrayRef<Term> operands);
  Term simplifyConversion(Op op, Sort sort, Term a);
  Term simplifyComparison(Op op, Term a, Term b);
  Term simplifyBitwise(Op op, Term a, Term b);
  Term simplifyProduct(Term a, Term b);
  Term simplifyShift(Op op, Term a, Term b);
  Term throughIndices(Op op, Term a, Term b);

  // FloatRules.cpp
  Term simplifyFloat(Op op, Sort sort, ArrayRef<Term> operands,
                     uint64_t payload);
  Term simplifyFloatSum(Term a, Term b);
  Term simplifyFloatProduct(Op op, Term a, Term b);
  bool isNeverNegativeZero(Term term, Term assumed = {}, int depth = 6);
  Term upToZeroSign(Term term, int depth = 4);
  Term simplifyExtreme(Op op, Term a, Term b);

  // LogicRules.cpp
  Term simplifyLogic(Op op, Term a, Term b);
  Term negate(Term condition);
  Term conjoin(Terms parts);
  Term simplifyXor(Term a, Term b);
  Term simplifySelect(Term condition, Term a, Term b);
  Term mergeSelects(Term condition, Term a, Term b);
  Term simplifyIntegerSelect(Term condition, Term a, Term b);

  // Binders.cpp
  static bool keepsShape(Term accumulator);
  Term boundedVariable(uint64_t name, Term bound);
  Term simplifyMap(Binder map);
  Term canonical(Binder binder);
  Term name(const Binder &map, Term body);

  /// The rules that have fired in the steps which are not yet recorded.
  SmallVector<Rewrite> fired;
  std::vector<Info> infos;
  /// The value of each read of a map so far.
  llvm::DenseMap<Term, Term> inlinedReads;
};

} // namespace tosatv

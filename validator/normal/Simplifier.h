// A context in which every term is built in normal form.
#pragma once

#include "validator/normal/loops/LoopRules.h"
#include "validator/normal/rules/FloatRules.h"
#include "validator/normal/rules/IntegerRules.h"
#include "validator/normal/rules/LogicRules.h"
#include "validator/normal/rules/MapRules.h"
#include "validator/normal/rules/SelectRules.h"

namespace tosatv {

/// Terms here have no poison, and a status is a condition that is true when it
/// passes. Each rule keeps a term's value wherever its variables are within
/// their bounds and its reads are in bounds.
///
/// It owns the analyses and the families of rules, and hands each term to the
/// family for it. A rule builds its result here, so that is in normal form too.
class Simplifier : public Context {
public:
  /// With `regroupsSums`, a float sum stands for each order of its terms.
  explicit Simplifier(bool regroupsSums = false) : regroupsSums(regroupsSums) {}

  Journal journal;
  const bool regroupsSums;
  /// How often a read of a loop's tensor has become a read of some formula, at
  /// an index that may be past its sizes. No value is right there, and an equal
  /// loop may give another.
  uint64_t numExposures = 0;
  /// Reads `tensor`, which a loop's tensor has turned out to be.
  Term readExposed(Term tensor, ArrayRef<Term> index);
  /// A loop whose start or step loses its sizes exposes all of its tensor.
  void noteRebuilt(const Binder &old, const Binder &rebuilt);

  using Context::build;
  Term build(Op op, Sort sort, ArrayRef<Term> operands,
             uint64_t payload) override;

  // Variables and symbols.

  using Context::nextName;
  /// A new index from 0 up to `bound`, or 0 if that is the only one.
  Term indexBelow(Term bound) { return binders.indexBelow(bound); }
  Terms indicesBelow(ArrayRef<Term> bounds) {
    return binders.indicesBelow(bounds);
  }
  /// The same, but with the variables that a closed map over `bounds` binds.
  Terms elementIndices(ArrayRef<Term> bounds) {
    return binders.elementIndices(bounds);
  }
  /// A new accumulator. `keepsShape` is false if a tensor's sizes may change.
  Term accumulator(Sort sort, bool keepsShape) {
    return binders.accumulator(sort, keepsShape);
  }
  Term accumulatorLike(Term other) {
    return accumulator(other.sort(), Binders::keepsShape(other));
  }
  /// A variable or symbol that lies in `range`.
  Term rangedLeaf(Op op, Sort sort, uint64_t payload, Interval range) {
    return binders.rangedLeaf(op, sort, payload, range);
  }
  /// Variable `number` of those that stand for shared subterms in a query.
  Term placeholder(Term replaced, unsigned number) {
    return binders.placeholder(replaced, number);
  }

  // Binders, whose variables come from the methods above.

  /// A `Map` or an `All`.
  Term closeMap(const Binder &map) { return maps.close(map); }
  /// Accumulator `wanted` of a loop or, past the last one, its status.
  Term closeLoop(Binder loop, size_t wanted) {
    return loops.close(std::move(loop), wanted);
  }
  /// The same two, to which no rule is applied.
  Term asGiven(Binder binder) { return binders.asGiven(std::move(binder)); }
  Term asGiven(const Binder &loop, size_t wanted) {
    return binders.asGiven(loop, wanted);
  }
  /// The parts of a binder, with new variables.
  Binder open(Term binder) { return binders.open(binder); }
  /// The element of a `Map` or a `Named` map.
  Term instantiate(Term map, ArrayRef<Term> index) {
    return maps.instantiate(map, index);
  }
  Term substitute(Term term, ArrayRef<Term> variables, ArrayRef<Term> values);

  // Facts about terms.

  Interval range(Term term) { return ranges.range(term); }
  /// Narrows the range of an atom, for the terms that are built afterward.
  void assumeRange(Term atom, Interval values) { ranges.assume(atom, values); }
  /// False only if a read of a map is within its bounds.
  bool mayLeaveMap(Term read) {
    return ranges.mayLeaveMap(read[0], read.operands().drop_front());
  }
  /// How often, as a tree, a term reads a tensor that is no input or constant.
  uint64_t numComputedReads(Term term) {
    return facts.of(term).numComputedReads;
  }
  /// Whether a term is made of indices alone, and reads no data.
  bool isIndexOnly(Term term) { return facts.of(term).indexOnly; }
  /// Whether a term mentions no symbol and nothing opaque.
  bool isInputFree(Term term) { return facts.of(term).inputFree; }
  /// Whether a term has a loop that carries a tensor, or reads such a tensor.
  bool hasLoopTensor(Term term) { return facts.of(term).hasLoopTensor; }
  /// How many loops lie one after another under a term.
  unsigned loopDepth(Term term) { return facts.of(term).loopDepth; }
  /// A hash of the set of tensor inputs under a term.
  uint64_t inputsOf(Term term) { return facts.of(term).inputs; }

  static Terms conjuncts(Term condition) {
    return flattenChain(Op::And, condition);
  }
  static bool isNot(Term term);
  /// Whether a tensor is an accumulator or a result of a loop.
  static bool isLoopTensor(Term tensor) {
    return tensor.is(Op::Var) || tensor.is(Op::Result);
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
  Term rewrite(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);
  Term simplify(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);

  StepLog log{journal};
  TermFacts facts;
  Ranges ranges{*this, log};
  Binders binders{*this, log, facts};

  IndexRules indices{*this, log, facts};
  ExtremeRules extremes{*this, log};
  IntegerRules integers{*this, log, facts, extremes};
  FloatRules floats{*this, log, extremes};
  LogicRules logic{*this, log, indices};
  SelectRules selects{*this, log};
  MapRules maps{*this, log, facts, binders};
  LoopRules loops{*this, log, ranges, binders};
};

} // namespace tosatv

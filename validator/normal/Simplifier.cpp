#include "validator/normal/Simplifier.h"

#include "validator/normal/Ordering.h"
#include "validator/normal/Rewriter.h"
#include "validator/normal/Views.h"

namespace tosatv {

using enum Rewrite;

Term Simplifier::build(Op op, Sort sort, ArrayRef<Term> operands,
                       uint64_t payload) {
  // This has a step of its own.
  if (op == Op::Read && operands[0].is(Op::Map))
    return instantiate(operands[0], operands.drop_front());
  size_t start = log.begin();
  Term result = rewrite(op, sort, operands, payload);
  log.record(start, intern(op, sort, operands, payload), result);
  return result;
}

Term Simplifier::rewrite(Op op, Sort sort, ArrayRef<Term> operands,
                         uint64_t payload) {
  if (op == Op::Quiet && operands[0].isConst() &&
      isNaN(sort, operands[0].payload()))
    return intern(op, sort, operands);
  if (Term folded = foldConstants(op, sort, operands, payload))
    return log.by(FoldConstants, folded);
  Term result = simplify(op, sort, operands, payload);
  if (!result)
    result =
        isCommutative(op)
            ? log.by(OrderOperands, ordered(op, sort, operands[0], operands[1]))
            : intern(op, sort, operands, payload);
  if (sort.isIndex() && !result.isConst())
    if (Interval values = range(result);
        values.low == values.high && values.fits(Sort::integer(64)))
      return log.by(IndexOfOneValue, index(static_cast<int64_t>(values.low)));
  return result;
}

/// Gives null where no rule applies.
Term Simplifier::simplify(Op op, Sort sort, ArrayRef<Term> operands,
                          uint64_t payload) {
  if (op == Op::Select)
    return selects.simplify({operands[0], operands[1], operands[2]});
  if (op == Op::Read)
    return maps.simplifyRead(operands);
  if (!isStrict(op) || op == Op::Loose)
    return {};
  Sort from = operands[0].sort();
  if (from.isIndex())
    return indices.simplify(op, sort, operands);
  if (from.isBool() && operands.size() == 2)
    if (Term result = logic.simplify(op, operands[0], operands[1]))
      return result;
  if (Term lifted = selects.lift(op, sort, operands, payload))
    return lifted;
  return from.isFloat() ? floats.simplify(op, sort, operands, payload)
                        : integers.simplify(op, sort, operands);
}

Term Simplifier::substitute(Term term, ArrayRef<Term> variables,
                            ArrayRef<Term> values) {
  return Rewriter(*this, variables, values)(term);
}

/// What `tensor` may be, other than a loop's tensor.
static std::vector<Term> formulasOf(Term tensor) {
  std::vector<Term> arms = postOrder(tensor, [](Term term) {
    return term.is(Op::Select) && term.sort().isTensor();
  });
  llvm::erase_if(arms, [](Term arm) {
    return !arm.sort().isTensor() || arm.sort().rank == 0 ||
           arm.is(Op::Select) || Simplifier::isLoopTensor(arm);
  });
  return arms;
}

Term Simplifier::readExposed(Term tensor, ArrayRef<Term> index) {
  numExposures += llvm::any_of(formulasOf(tensor), [&](Term arm) {
    return !arm.is(Op::Map) || ranges.mayLeaveMap(arm, index);
  });
  return read(tensor, index);
}

void Simplifier::noteRebuilt(const Binder &old, const Binder &rebuilt) {
  for (auto [from, to] : llvm::zip_equal(
           llvm::concat<const Term>(old.inits, old.steps),
           llvm::concat<const Term>(rebuilt.inits, rebuilt.steps))) {
    if (from == to || !to.sort().isTensor())
      continue;
    std::vector<Term> given = formulasOf(from);
    numExposures += llvm::any_of(formulasOf(to), [&](Term arm) {
      return !arm.is(Op::Map) && !llvm::is_contained(given, arm);
    });
  }
}

bool Simplifier::isNot(Term term) { return static_cast<bool>(negatedIn(term)); }

} // namespace tosatv

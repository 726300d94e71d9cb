// Runs a network layer by layer, so that its tensors need not all be kept.
//
// A sweep changes no value. It only asks for whole tensors in the order of the
// program, and then has each forget its rows once no later term reads it. If
// one is read after all, it is computed again.

#include "semantics/eval/Machine.h"
#include "semantics/eval/Shapes.h"
#include "semantics/term/Arithmetic.h"

#include <cmath>

namespace tosatv {

/// With fewer elements in all, memory is no concern. With more elements or
/// loop iterations, one element of a result may well be cheaper.
constexpr double minElements = 2e6, maxElements = 2e8, maxIterations = 1e10;
/// A report reads the last tensors again, so this many elements outlive their
/// readers.
constexpr uint64_t maxSpareElements = 2'000'000;

static bool isStored(Term term) {
  return term.isClosed() && term.sort().isTensor() &&
         (term.is(Op::Map) || term.is(Op::Named) || term.is(Op::Symbol) ||
          term.is(Op::Table));
}

bool Evaluator::Machine::isWorthSweeping(ArrayRef<Term> steps) {
  auto sizeOf = [&](Term binder) {
    double size = 1;
    for (Term bound : Binder(binder).bounds)
      size *= bound.isClosed()
                  ? std::max(1.0, numberOf(bound.sort(),
                                           evaluate(bound).view()[0].bits))
                  : INFINITY;
    return size;
  };
  double elements = 0, iterations = 0;
  for (Term tensor : steps) {
    if (!isStored(tensor) || !isBinder(tensor.op()))
      continue;
    double size = sizeOf(tensor);
    elements += size;
    for (Term part : postOrder(tensor.operands().back(),
                               [](Term term) { return !term.isClosed(); }))
      if (isBinder(part.op()) && !part.isClosed())
        iterations += part.is(Op::Fold) ? size * sizeOf(part) : INFINITY;
  }
  // Without sums or checks, an element of a result needs only a few others.
  bool needsMost =
      iterations >= elements / 2 ||
      llvm::any_of(steps, [](Term step) { return step.is(Op::All); });
  return needsMost && elements >= minElements && elements <= maxElements &&
         iterations <= maxIterations;
}

void Evaluator::Machine::sweep(ArrayRef<Term> checks, ArrayRef<Term> results) {
  Terms roots(checks);
  roots.append(results.begin(), results.end());
  TermSet isCheck(llvm::from_range, checks),
      isResult(llvm::from_range, results);
  // What only one arm of a branch needs may never be asked for.
  std::vector<Term> steps = postOrder(roots, [](Term term) {
    return !term.isClosed() || !term.is(Op::Select);
  });
  std::erase_if(steps, [&](Term term) {
    return isResult.contains(term) ||
           !(isStored(term) || isCheck.contains(term));
  });
  if (latitude.followsCrossings || !isWorthSweeping(steps))
    return;

  llvm::DenseMap<Term, size_t> placeOf, lastRead;
  for (auto [place, step] : llvm::enumerate(steps))
    placeOf[step] = lastRead[step] = place;
  for (Term result : results)
    lastRead[result] = steps.size();
  std::vector<Term> all = postOrder(roots);
  for (Term term : llvm::reverse(all)) {
    size_t place = placeOf.lookup_or(term, lastRead.lookup(term));
    for (Term operand : term.operands())
      lastRead[operand] = std::max(lastRead.lookup(operand), place);
  }

  std::vector<SmallVector<Rows *, 2>> endingAt(steps.size() + 1);
  std::deque<Rows *> spare;
  uint64_t numSpare = 0;
  for (auto [place, step] : llvm::enumerate(steps)) {
    const Slot &value = evaluate(step);
    if (!isStored(step) && surelyFails(value.view()[0]))
      return;
    if (Rows *rows = value.tensor.rows;
        isStored(step) && rows && !rows->sizes().empty() &&
        countOf(rows->sizes()) <= static_cast<uint64_t>(maxElements)) {
      Sort sort = step.sort().element();
      uint64_t sum = 0;
      // If this takes too long, what is left may do for a single element.
      if (!rows->fill(sort, [&](const Lanes &row, size_t count) {
            sum += fingerprintOf(sort, row, count);
            return spent < budget / 2;
          }))
        return;
      fingerprints[step] = {SmallVector<int64_t>(rows->sizes()), sum};
      endingAt[lastRead[step]].push_back(rows);
    }
    for (Rows *rows : endingAt[place]) {
      spare.push_back(rows);
      numSpare += countOf(rows->sizes());
    }
    for (; numSpare > maxSpareElements; spare.pop_front()) {
      numSpare -= countOf(spare.front()->sizes());
      spare.front()->forget();
    }
    matrices.clear();
    numMatrixElements = 0;
  }
}

} // namespace tosatv

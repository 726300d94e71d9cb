// The leaves are fields of one counter, which a row of lanes steps through.

#include "validator/prove/Valuations.h"

#include "validator/support/Workers.h"

namespace tosatv {

constexpr unsigned rowLengthLog2 = llvm::ConstantLog2<Valuations::rowLength>();
/// What an operator costs on a row: with vector instructions, as a call of the
/// math library, and in general.
constexpr Work quickRowWork = 64, mathRowWork = 2000, slowRowWork = 20'000;

bool Valuations::isOperator(Term term) {
  return !term.sort().isTensor() && !term.sort().isIndex() &&
         (term.is(Op::Select) || (isStrict(term.op()) && !term.is(Op::Loose) &&
                                  !term[0].sort().isIndex()));
}

Valuations::Valuations(ArrayRef<Term> roots, ArrayRef<Term> facts,
                       function_ref<bool(Term)> isInner, Latitude latitude)
    : latitude(latitude) {
  auto isLeaf = [&](Term term) { return !term.isConst() && !isInner(term); };
  for (Term term : postOrder(roots, isInner))
    if (isLeaf(term)) {
      leaves.push_back(term);
      numBits += term.sort().width;
    }
  if (!isSmall())
    return;
  for (Term fact : facts)
    if (llvm::all_of(postOrder(fact, isInner), [&](Term term) {
          return !isLeaf(term) || llvm::is_contained(leaves, term);
        }))
      premises.push_back(fact);
  Terms all = premises;
  all.append(roots.begin(), roots.end());
  for (Term term : postOrder(all, isInner))
    if (!isLeaf(term))
      (term.isConst() ? constants : inner).push_back(term);
}

Valuations::Row::Row(const Valuations &whole, size_t thread)
    : thread(thread), whole(whole) {
  for (Term constant : whole.constants)
    values[constant.id()].assign({constant.payload()});
  for (Term term : whole.inner) {
    steps.push_back({term, {}, &values[term.id()]});
    for (Term operand : term.operands())
      steps.back().operands.push_back(&values[operand.id()]);
  }
}

bool Valuations::Row::counts(size_t lane) const {
  return llvm::all_of(whole.premises, [&](Term premise) {
    Datum holds = of(premise)[lane];
    return holds.bits || holds.has(Datum::Unspecified);
  });
}

llvm::DenseMap<Term, uint64_t> Valuations::Row::leavesAt(size_t lane) const {
  llvm::DenseMap<Term, uint64_t> all;
  for (Term leaf : whole.leaves)
    all[leaf] = of(leaf)[lane].bits;
  return all;
}

Work Valuations::Row::compute(uint64_t number) {
  uint64_t first = number << rowLengthLog2;
  unsigned shift = 0;
  for (Term leaf : whole.leaves) {
    Lanes &lanes = values[leaf.id()];
    lanes.reset(shift < rowLengthLog2 ? rowLength : 1);
    uint64_t *bits = lanes.bits.data(), mask = leaf.sort().mask();
    for (size_t lane = 0, count = lanes.size(); lane < count; ++lane)
      bits[lane] = (first + lane) >> shift & mask;
    shift += leaf.sort().width;
  }
  Work work = quickRowWork;
  for (const auto &[term, operands, result] : steps) {
    bool isQuick = true;
    if (term.is(Op::Select))
      selectLanes(term.sort(), *operands[0], *operands[1], *operands[2],
                  *result);
    else
      isQuick = applyToLanes(term, operands, *result, whole.latitude);
    work += result->isUniform() ? quickRowWork
            : !isQuick          ? slowRowWork
            : term.is(Op::Math) ? mathRowWork
                                : quickRowWork;
  }
  return work;
}

Valuations::Ending
Valuations::forEachRow(Work work, Work visitWork,
                       function_ref<bool(const Row &)> visit) {
  if (!isSmall())
    return Ending::TooLarge;
  uint64_t numRows = uint64_t(1)
                     << (std::max(numBits, rowLengthLog2) - rowLengthLog2);
  std::array rows{Row(*this, 0), Row(*this, 1)};
  std::array goesOn{true, true};
  Budget budget(work);

  // An odd stride visits each row once, and meets a band of failures early. The
  // two threads meet after each round, so that the work done is repeatable. The
  // first round is short, and tells what the others will cost.
  constexpr uint64_t stride = 0x9e3779b1, firstRound = 64,
                     rowsPerRound = 1 << 15;
  for (uint64_t first = 0; first < numRows;) {
    uint64_t last =
        std::min(numRows, first + (first ? rowsPerRound : firstRound));
    auto runHalf = [&](size_t half) {
      for (uint64_t n = first + half; n < last && goesOn[half]; n += 2) {
        countWork(rows[half].compute(n * stride % numRows) + visitWork);
        if (!visit(rows[half]))
          goesOn[half] = false;
      }
    };
    if (first == 0) {
      runHalf(0);
      runHalf(1);
    } else {
      runTogether([&] { runHalf(0); }, [&] { runHalf(1); });
    }
    if (!goesOn[0] || !goesOn[1])
      return Ending::Stopped;
    if (last < numRows &&
        (work - budget.left()) / last > budget.left() / (numRows - last))
      return Ending::TooLarge;
    first = last;
  }
  return Ending::Done;
}

} // namespace tosatv

// The leaves are fields of one counter, which a row of lanes steps through.

#include "validator/prove/Enumeration.h"

#include "validator/support/Workers.h"

namespace tosatv {

constexpr unsigned maxBits = 32, rowLengthLog2 = 9;
/// What an operator costs on a row, with vector instructions and without.
constexpr Work quickRowWork = 64, slowRowWork = 20'000;

/// Whether its operands give it one value. A transcendental may be off, and the
/// bits of a NaN are open.
static bool isArithmetic(Term term) {
  if (term.sort().isTensor() || term.sort().isIndex())
    return false;
  return term.is(Op::Select) ||
         (isStrict(term.op()) && !term[0].sort().isIndex() &&
          !llvm::is_contained({Op::Math, Op::Loose, Op::Quiet}, term.op()) &&
          !(term.is(Op::Bitcast) && term[0].sort().isFloat()));
}

static bool isLeaf(Term term) { return !term.isConst() && !isArithmetic(term); }

Enumeration::Enumeration(ArrayRef<Term> facts, Term claim) : claim(claim) {
  for (Term term : postOrder(claim, isArithmetic))
    if (isLeaf(term)) {
      leaves.push_back(term);
      numBits += term.sort().width;
    }
  if (numBits > maxBits)
    return;
  for (Term fact : facts)
    if (llvm::all_of(postOrder(fact, isArithmetic), [&](Term term) {
          return !isLeaf(term) || llvm::is_contained(leaves, term);
        }))
      premises.push_back(fact);
  Terms roots = premises;
  roots.push_back(claim);
  terms = postOrder(roots, isArithmetic);
}

struct Enumeration::Runner {
  explicit Runner(const Enumeration &whole);

  /// Gives false if a lane of this row fails, or is in doubt.
  bool passes(uint64_t row);
  void setLeaves(uint64_t row);

  const Enumeration &whole;
  std::map<unsigned, Lanes> values;
  struct Step {
    Term term;
    SmallVector<const Lanes *, 3> operands;
    Lanes *result;
  };
  std::vector<Step> steps;
  Work rowWork = 0;
  std::optional<size_t> failedLane;
};

Enumeration::Runner::Runner(const Enumeration &whole) : whole(whole) {
  for (Term term : whole.terms) {
    Lanes &own = values[term.id()];
    if (term.isConst())
      own.assign({term.payload()});
    if (!isArithmetic(term))
      continue;
    steps.push_back({term, {}, &own});
    for (Term operand : term.operands())
      steps.back().operands.push_back(&values[operand.id()]);
  }
}

void Enumeration::Runner::setLeaves(uint64_t row) {
  uint64_t first = row << rowLengthLog2;
  unsigned shift = 0;
  for (Term leaf : whole.leaves) {
    Lanes &lanes = values[leaf.id()];
    lanes.reset(shift < rowLengthLog2 ? 1 << rowLengthLog2 : 1);
    uint64_t *bits = lanes.bits.data(), mask = leaf.sort().mask();
    for (size_t lane = 0, count = lanes.size(); lane < count; ++lane)
      bits[lane] = (first + lane) >> shift & mask;
    shift += leaf.sort().width;
  }
}

bool Enumeration::Runner::passes(uint64_t row) {
  setLeaves(row);
  rowWork = quickRowWork;
  for (const auto &[term, operands, result] : steps) {
    bool isQuick = true;
    if (term.is(Op::Select))
      selectLanes(term.sort(), *operands[0], *operands[1], *operands[2],
                  *result);
    else
      isQuick = applyToLanes(term, operands, *result, {});
    rowWork += isQuick || result->isUniform() ? quickRowWork : slowRowWork;
    if (unionOfFlags(*result) & ~Datum::AnyNaN)
      return false;
  }
  const Lanes &holds = values[whole.claim.id()];
  if (std::reduce(holds.bits.begin(), holds.bits.end(), uint64_t(1),
                  std::bit_and<>()))
    return true;
  for (size_t lane = 0; lane < size_t(1) << rowLengthLog2; ++lane)
    if (!holds[lane].bits && llvm::all_of(whole.premises, [&](Term premise) {
          return values[premise.id()][lane].bits;
        })) {
      failedLane = lane;
      return false;
    }
  return true;
}

Enumeration::Answer Enumeration::run(Work work) {
  if (numBits > maxBits)
    return Answer::TooLarge;
  uint64_t numRows = uint64_t(1)
                     << (std::max(numBits, rowLengthLog2) - rowLengthLog2);
  std::array runners{Runner(*this), Runner(*this)};
  std::array<bool, 2> hasPassed{runners[0].passes(0), true};
  if (hasPassed[0] && numRows > work / runners[0].rowWork)
    return Answer::TooLarge;

  // An odd stride visits each row once, and meets a band of failures early.
  // The two halves meet after each round, so that the work done is repeatable.
  constexpr uint64_t stride = 0x9e3779b1, rowsPerRound = 1 << 15;
  for (uint64_t first = 1; first < numRows && hasPassed[0] && hasPassed[1];
       first += rowsPerRound) {
    auto runHalf = [&](size_t half) {
      for (uint64_t n = first + half;
           n < std::min(numRows, first + rowsPerRound); n += 2) {
        countWork(runners[half].rowWork);
        if (!runners[half].passes(n * stride % numRows)) {
          hasPassed[half] = false;
          return;
        }
      }
    };
    runTogether([&] { runHalf(0); }, [&] { runHalf(1); });
  }
  if (hasPassed[0] && hasPassed[1])
    return Answer::Holds;
  Runner &failed = runners[hasPassed[0]];
  if (!failed.failedLane)
    return Answer::TooLarge;
  for (Term leaf : leaves)
    failure[leaf] = failed.values[leaf.id()][*failed.failedLane].bits;
  return Answer::Fails;
}

} // namespace tosatv

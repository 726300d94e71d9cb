#include "validator/prove/Enumeration.h"

namespace tosatv {

/// Whether its operands give it one value. A transcendental may be off, and the
/// bits of a NaN are open.
static bool isArithmetic(Term term) {
  return Valuations::isOperator(term) && !term.is(Op::Math) &&
         !term.is(Op::Quiet) &&
         !(term.is(Op::Bitcast) && term[0].sort().isFloat());
}

Enumeration::Enumeration(ArrayRef<Term> facts, Term claim)
    : claim(claim), valuations(claim, facts, isArithmetic) {}

Enumeration::Answer Enumeration::run(Work work) {
  std::array<std::optional<llvm::DenseMap<Term, uint64_t>>, 2> failures;
  auto passes = [&](const Valuations::Row &row) {
    const Lanes &holds = row.of(claim);
    if (unionOfFlags(holds) & ~Datum::AnyNaN)
      return false;
    if (std::reduce(holds.bits.begin(), holds.bits.end(), uint64_t(1),
                    std::bit_and<>()))
      return true;
    for (size_t lane = 0; lane < Valuations::rowLength; ++lane)
      if (!holds[lane].bits && row.counts(lane)) {
        failures[row.thread] = row.leavesAt(lane);
        return false;
      }
    return true;
  };
  if (valuations.forEachRow(work, 0, passes) == Valuations::Ending::Done)
    return Answer::Holds;
  for (const auto &found : failures)
    if (found) {
      failure = *found;
      return Answer::Fails;
    }
  return Answer::TooLarge;
}

} // namespace tosatv

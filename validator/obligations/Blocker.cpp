#include "validator/obligations/Blocker.h"

#include "semantics/term/Print.h"

#include <fmt/format.h>

namespace tosatv {

static std::vector<Term> partsOutsideNames(ArrayRef<Term> roots) {
  return postOrder(roots, [](Term term) { return !term.is(Op::Named); });
}

static std::string describeInvariant(const Pair &pair, const Clues &clues) {
  std::string reached = "t";
  if (clues.triedProgress) {
    auto [first, stride] = *clues.triedProgress;
    Printer printer(
        [&](uint64_t number) { return pair.workspace.symbols[number].name; });
    auto factor = [&](Term term) {
      std::string text = printer.list(term);
      return term.isConst() ? text : "(" + text + ")";
    };
    reached = (first.isValue(0) ? "" : factor(first) + " + ") +
              (stride.isValue(1) ? "" : factor(stride) + " * ") + "t";
  }
  return fmt::format(
      "the invariant tried was that after t iterations it has the "
      "state that a loop of `before` has after {}",
      reached);
}

std::optional<Note> findBlocker(const Pair &pair, Normalizer &normalize,
                                const Clues &clues) {
  if (!clues.firstUnmatched && clues.unmatchedLoops.empty())
    return std::nullopt;
  for (const auto &[op, state] : pair.after.loops) {
    Terms normal;
    for (Term term : state)
      if (term.isClosed())
        normal.push_back(normalize(term).value);
    if (llvm::any_of(partsOutsideNames(normal), [&](Term part) {
          return part == clues.firstUnmatched ||
                 clues.unmatchedLoops.contains(part);
        }))
      return Note(op->getLoc(),
                  "this loop of `after` matches nothing in `before`; " +
                      describeInvariant(pair, clues));
  }
  if (clues.firstUnmatched)
    for (const auto &[value, tensor] : pair.after.trace)
      if (llvm::is_contained(partsOutsideNames(normalize(tensor.data).value),
                             clues.firstUnmatched))
        return Note(
            value.getLoc(),
            "this is the first op of `after` that matches nothing in `before`");
  return std::nullopt;
}

} // namespace tosatv

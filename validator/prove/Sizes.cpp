#include "validator/prove/Sizes.h"

namespace tosatv {

bool Sizes::narrow(size_t symbol, Interval within) {
  Interval narrower{std::max(ranges[symbol].low, within.low),
                    std::min(ranges[symbol].high, within.high)};
  return narrower.low <= narrower.high &&
         std::exchange(ranges[symbol], narrower) != narrower;
}

bool Sizes::learn(Simplifier &context, Term condition) {
  bool learnt = false;
  for (Term part : Simplifier::conjuncts(condition)) {
    if (!(part.is(Op::Lt) || part.is(Op::Eq)) || !part[0].sort().isIndex() ||
        !part[1].isValue(0))
      continue;
    Linear sum(part[0]);
    if (sum.overflowed || !llvm::all_of(sum.atoms, [](auto &atom) {
          return atom.first.is(Op::Symbol) && magnitude(atom.second) == 1;
        }))
      continue;
    auto [first, sign] = sum.atoms.front();
    Term last = sum.atoms.back().first;
    auto [earlier, later] = std::minmax({first.payload(), last.payload()});
    Wide value = -sum.constant * sign;
    if (sum.atoms.size() == 1) {
      Interval within = part.is(Op::Eq) ? Interval{value, value}
                        : sign > 0 ? Interval{-Interval::infinity, value - 1}
                                   : Interval{value + 1, Interval::infinity};
      context.journal.add({{Rewrite::LearnSize}, first, {}, within, {part}});
      learnt |= narrow(earlier, within);
    } else if (sum.atoms.size() == 2 && part.is(Op::Eq) && value == 0 &&
               sum.atoms.back().second == -sign && equalTo[later] == later) {
      context.journal.add({{Rewrite::LearnSize}, first, last, {}, {part}});
      equalTo[later] = earlier;
      narrow(earlier, ranges[later]);
      learnt = true;
    }
  }
  return learnt;
}

} // namespace tosatv

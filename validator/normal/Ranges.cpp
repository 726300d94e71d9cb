#include "validator/normal/Ranges.h"

#include "semantics/term/Table.h"
#include "validator/normal/Ordering.h"
#include "validator/normal/loops/Reduction.h"

namespace tosatv {

using enum Rewrite;

static bool isRangedLeaf(Term term) {
  return (term.is(Op::Var) || term.is(Op::Symbol)) &&
         term.operands().size() == 2;
}

Interval Ranges::range(Term term) {
  if (term.isConst())
    return {term.value(), term.value()};
  if (term.id() >= known.size())
    known.resize(2 * context.size());
  if (known[term.id()])
    return *known[term.id()];
  Sort element = term.sort().element();
  size_t start = log.begin();
  Interval values = element.isFloat() ? Interval() : computeRange(term);
  if (element.isInt() && !values.fits(element))
    values = Interval::of(element);
  if (values != Interval::of(element)) {
    log.journal.ranges[term] = values;
    if (!isRangedLeaf(term))
      log.record(start, term, {}, values);
  }
  log.discard(start);
  known[term.id()] = values;
  return values;
}

void Ranges::assume(Term atom, Interval values) {
  Interval wider = range(atom);
  Interval narrower{std::max(wider.low, values.low),
                    std::min(wider.high, values.high)};
  if (atom.isConst() || narrower.low > narrower.high || narrower == wider)
    return;
  known[atom.id()] = log.journal.ranges[atom] = narrower;
  log.journal.limits.emplace_back(atom, narrower);
}

Interval Ranges::rangeOfSum(const Linear &sum) {
  Interval total{sum.constant, sum.constant};
  for (auto [atom, coefficient] : sum.atoms)
    total = total + range(atom) * Interval{coefficient, coefficient};
  return by(RangeOfSum, sum.overflowed ? Interval() : total);
}

/// Intervals of single atoms miss that x - 4 * (x / 4) is small, and that i is
/// below its bound n. So quotients and bounded variables are expanded in turn.
Wide Ranges::lowerBound(Linear sum) {
  constexpr int maxSteps = 6;
  constexpr Wide maxScale = Wide(1) << 40;
  Wide best = -Interval::infinity, scale = 1;
  SmallVector<Rewrite> expansions;
  auto isQuotient = [](Term atom) {
    return atom.is(Op::Div) && atom[1].isConst() && atom[1].value() > 0;
  };
  auto hasSymbolicBound = [](Term factor) {
    return factor.is(Op::Var) && factor.operands().size() == 1 &&
           !factor[0].isConst();
  };

  for (int step = 0; step < maxSteps && scale < maxScale; ++step) {
    if (Wide low = rangeOfSum(sum).low;
        low > -Interval::infinity && -floorDiv(-low, scale) > best) {
      best = -floorDiv(-low, scale);
      for (Rewrite expansion : expansions)
        log.note(expansion);
    }

    auto atoms = llvm::reverse(sum.atoms);
    if (auto quotient = llvm::find_if(
            atoms, [&](auto &atom) { return isQuotient(atom.first); });
        quotient != atoms.end()) {
      auto [atom, coefficient] = *quotient;
      Wide divisor = atom[1].value();
      sum =
          sum.add(atom, -coefficient).times(divisor).add(atom[0], coefficient);
      sum.add(Linear(sum.sort, divisor - 1), -std::max<Wide>(coefficient, 0));
      scale *= divisor;
      expansions.push_back(RangeWithRemainder);
      continue;
    }
    auto bounded = llvm::find_if(atoms, [&](auto &atom) {
      Terms factors = flattenChain(Op::Mul, atom.first);
      return atom.second < 0 && llvm::any_of(factors, hasSymbolicBound) &&
             llvm::all_of(
                 factors, [&](Term factor) { return range(factor).low >= 0; });
    });
    if (bounded == atoms.end())
      break;
    auto [atom, coefficient] = *bounded;
    Linear greatest(sum.sort, 1);
    for (Term factor : flattenChain(Op::Mul, atom))
      greatest = multiply(greatest, hasSymbolicBound(factor)
                                        ? Linear(sum.sort, -1).add(factor[0], 1)
                                        : Linear(factor));
    sum.add(atom, -coefficient).add(greatest, coefficient);
    expansions.push_back(RangeWithBound);
  }
  return best;
}

Interval Ranges::rangeOfAccumulator(const Binder &loop, size_t number) {
  Term step = loop.steps[number], init = loop.inits[number];
  std::optional<Reduction> sum;
  if (loop.op == Op::Fold)
    sum = Reduction::of(context, step, loop.accumulators[number]);
  if (!sum || sum->combiner.op != Op::Add)
    return by(RangeOfAccumulator, range(init).join(range(step)));
  Interval trips{0, 1};
  for (Term bound : loop.bounds)
    trips = trips * Interval{0, std::max<Wide>(range(bound).high, 0)};
  return by(RangeOfRunningSum, range(init) + trips * range(sum->element));
}

static Interval shiftedRight(Interval value, Interval amount) {
  auto [least, greatest] =
      std::minmax({value.low >> amount.low, value.low >> amount.high,
                   value.high >> amount.low, value.high >> amount.high});
  return {least, greatest};
}

Interval Ranges::rangeOfBinary(Op op, Sort sort, Interval a, Interval b) {
  bool natural = a.low >= 0 && b.low >= 0,
       smallShift = b.within({0, sort.width - 1});
  switch (op) {
  case Op::Mul:
    return by(RangeOfProduct, a * b);
  case Op::Min:
    return by(RangeOfExtreme,
              Interval{std::min(a.low, b.low), std::min(a.high, b.high)});
  case Op::Max:
    return by(RangeOfExtreme,
              Interval{std::max(a.low, b.low), std::max(a.high, b.high)});
  case Op::Div:
    if (sort.isIndex() && b.low == b.high && b.low > 0)
      return by(
          RangeOfQuotient,
          Interval{
              a.low == -Interval::infinity ? a.low : floorDiv(a.low, b.low),
              a.high == Interval::infinity ? a.high : floorDiv(a.high, b.low)});
    return by(RangeOfQuotient, a * Interval{b.low < 0 ? -1 : 0, 1});
  case Op::UDiv:
    if (!natural)
      return {};
    return by(RangeOfQuotient, Interval{b.low > 0 ? a.low / b.high : 0,
                                        a.high / std::max<Wide>(b.low, 1)});
  case Op::URem:
    return b.low > 0 ? by(RangeOfRemainder, Interval{0, b.high - 1})
                     : Interval();
  case Op::And:
    if (a.low < 0 && b.low < 0)
      return {};
    return by(RangeOfMask, Interval{0, natural      ? std::min(a.high, b.high)
                                       : a.low >= 0 ? a.high
                                                    : b.high});
  case Op::Shl:
    if (!smallShift)
      return {};
    return by(RangeOfShift, a * Interval{Wide(1) << b.low, Wide(1) << b.high});
  case Op::AShr:
    return by(RangeOfShift, smallShift ? shiftedRight(a, b) : a.join({-1, 0}));
  case Op::LShr:
    if (!smallShift)
      return {};
    return by(RangeOfShift,
              shiftedRight(a.low >= 0 ? a : Interval{0, sort.mask()}, b));
  default:
    return {};
  }
}

/// Past its bounds, a map's formula may leave the range that it has within
/// them. A rule that relied on that range could make such a read matter.
bool Ranges::mayLeaveMap(Term tensor, ArrayRef<Term> index) {
  if (tensor.is(Op::Select))
    return mayLeaveMap(tensor[1], index) || mayLeaveMap(tensor[2], index);
  if (!tensor.is(Op::Named) && !tensor.is(Op::Map))
    return false;
  return !llvm::all_of_zip(
      index, Binder(tensor).bounds, [&](Term i, Term bound) {
        Linear room = Linear(bound).add(i, -1);
        return range(i).low >= 0 && !room.overflowed && lowerBound(room) >= 1;
      });
}

Interval Ranges::computeRange(Term term) {
  Sort sort = term.sort().element();
  if (isRangedLeaf(term))
    return {term[0].value(), term[1].value()};
  switch (term.op()) {
  case Op::Var:
    if (term.operands().empty())
      return {};
    return by(RangeOfVariable,
              Interval{0, std::max<Wide>(
                              (range(term[0]) + Interval{-1, -1}).high, 0)});
  case Op::Table: {
    auto [low, high] = term.table().range();
    return by(RangeOfTable, Interval{low, high});
  }
  case Op::Read:
    if (mayLeaveMap(term[0], term.operands().drop_front()))
      return {};
    [[fallthrough]];
  case Op::Splat:
    return by(RangeOfElement, range(term[0]));
  case Op::Map:
  case Op::Named:
    return by(RangeOfElement, range(term.operands().back()));
  case Op::SExt:
  case Op::Trunc:
  case Op::FromIndex:
  case Op::ToIndex:
    return by(RangeOfConversion, range(term[0]));
  case Op::Result:
    return Simplifier::isStatus(term) || term.sort().isTensor()
               ? Interval()
               : rangeOfAccumulator(Binder(term[0]), term.payload());
  case Op::Select:
    return by(RangeOfSelect, range(term[1]).join(range(term[2])));
  case Op::ZExt:
    return by(RangeOfZeroExtension,
              Interval{0, static_cast<Wide>(term[0].sort().mask())});
  case Op::Clz:
  case Op::Popcount:
    return by(RangeOfCount, Interval{0, sort.width});
  case Op::Add:
    if (sort.isIndex())
      return {lowerBound(Linear(term)), -lowerBound(Linear(term).times(-1))};
    return rangeOfSum(Linear(term));
  default:
    if (!isStrict(term.op()) || term.operands().size() != 2 ||
        term[0].sort() != sort)
      return {};
    return rangeOfBinary(term.op(), sort, range(term[0]), range(term[1]));
  }
}

} // namespace tosatv

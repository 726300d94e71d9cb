#include "validator/normal/Linear.h"

namespace tosatv {

Wide greatestCommonDivisor(Wide a, Wide b) {
  while (b != 0)
    a = std::exchange(b, a % b);
  return magnitude(a);
}

static Interval saturate(Wide low, Wide high) {
  constexpr Wide limit = Interval::infinity / 4;
  return {low < -limit ? -Interval::infinity : std::min(low, limit),
          high > limit ? Interval::infinity : std::max(high, -limit)};
}

Interval Interval::operator+(Interval other) const {
  return saturate(low + other.low, high + other.high);
}

Interval Interval::operator*(Interval other) const {
  auto times = [](Wide a, Wide b) {
    if (a != 0 && magnitude(b) > infinity / magnitude(a))
      return (a < 0) != (b < 0) ? -infinity : infinity;
    return a * b;
  };
  auto [least, greatest] =
      std::minmax({times(low, other.low), times(low, other.high),
                   times(high, other.low), times(high, other.high)});
  return saturate(least, greatest);
}

Wide Linear::accumulate(Wide sum, Wide a, Wide b) {
  auto exact = static_cast<Wide>(static_cast<__uint128_t>(sum) +
                                 static_cast<__uint128_t>(a) * b);
  Wide wrapped = llvm::SignExtend64(static_cast<uint64_t>(exact), sort.width);
  overflowed |= sort.isIndex() && wrapped != exact;
  return wrapped;
}

Linear &Linear::add(Term term, Wide factor) {
  for (; term.is(Op::Add); term = term[0])
    add(term[1], factor);
  if (term.isConst()) {
    constant = accumulate(constant, term.value(), factor);
    return *this;
  }
  if (term.is(Op::Mul) && term[1].isConst())
    return add(term[0], accumulate(0, factor, term[1].value()));

  auto *place = llvm::partition_point(
      atoms, [&](auto &atom) { return byId(atom.first, term); });
  if (place == atoms.end() || place->first != term)
    place = atoms.insert(place, {term, 0});
  place->second = accumulate(place->second, factor, 1);
  if (place->second == 0)
    atoms.erase(place);
  return *this;
}

Linear &Linear::add(const Linear &other, Wide factor) {
  overflowed |= other.overflowed;
  constant = accumulate(constant, other.constant, factor);
  for (auto [atom, coefficient] : other.atoms)
    add(atom, accumulate(0, coefficient, factor));
  return *this;
}

Wide Linear::coefficientOf(Term atom) const {
  for (auto [known, coefficient] : atoms)
    if (known == atom)
      return coefficient;
  return 0;
}

Wide Linear::commonDivisor() const {
  Wide divisor = 0;
  for (auto [atom, coefficient] : atoms)
    divisor = greatestCommonDivisor(divisor, coefficient);
  return divisor;
}

Linear Linear::dividedBy(Wide divisor) const {
  Linear result = *this;
  result.constant = floorDiv(constant, divisor);
  for (auto &[atom, coefficient] : result.atoms)
    coefficient /= divisor;
  return result;
}

Terms flattenChain(Op op, Term term) {
  Terms parts;
  for (; term.is(op); term = term[0])
    parts.push_back(term[1]);
  parts.push_back(term);
  std::reverse(parts.begin(), parts.end());
  return parts;
}

} // namespace tosatv

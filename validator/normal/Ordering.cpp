#include "validator/normal/Ordering.h"

namespace tosatv {

Term ordered(Op op, Sort sort, Term a, Term b) {
  if (isCommutative(op) && (a.isConst() || (!b.isConst() && byId(b, a))))
    std::swap(a, b);
  return a.context().intern(op, sort, {a, b});
}

Term chain(Op op, Terms parts) {
  llvm::sort(parts, [](Term a, Term b) {
    return std::pair(a.isConst(), a.id()) < std::pair(b.isConst(), b.id());
  });
  Term result = parts[0];
  for (Term part : llvm::drop_begin(parts))
    result = result.context().intern(op, result.sort(), {result, part});
  return result;
}

Term sumOf(Context &context, const Linear &linear) {
  if (linear.overflowed)
    return {};
  auto number = [&](Wide value) {
    return context.bits(linear.sort, static_cast<uint64_t>(value));
  };
  Term total;
  auto add = [&](Term part) {
    total = total ? context.intern(Op::Add, linear.sort, {total, part}) : part;
  };
  for (auto [atom, coefficient] : linear.atoms)
    add(coefficient == 1 ? atom
                         : context.intern(Op::Mul, linear.sort,
                                          {atom, number(coefficient)}));
  if (linear.constant != 0 || !total)
    add(number(linear.constant));
  return total;
}

Linear multiply(const Linear &a, const Linear &b) {
  constexpr size_t maxMonomials = 64;
  Linear result = b.times(a.constant);
  result.overflowed |=
      a.overflowed || (!b.atoms.empty() && !a.atoms.empty() &&
                       a.atoms.size() * b.atoms.size() > maxMonomials);
  for (auto [x, coefficient] : a.atoms) {
    Linear row(a.sort);
    row.add(x, b.constant);
    for (auto [y, other] : b.atoms) {
      Terms factors = flattenChain(Op::Mul, x);
      factors.append(flattenChain(Op::Mul, y));
      row.add(chain(Op::Mul, factors), other);
    }
    result.add(row, coefficient);
  }
  return result;
}

std::pair<Linear, Linear> splitMultiples(Term dividend, Term divisor) {
  Linear monomial(divisor), whole(dividend.sort()), rest(dividend);
  if (monomial.overflowed || monomial.atoms.size() != 1 ||
      monomial.constant != 0)
    return {whole, rest};
  auto [unit, scale] = monomial.atoms[0];
  Terms needed = flattenChain(Op::Mul, unit);
  for (auto [atom, coefficient] : Linear(dividend).atoms) {
    Terms factors = flattenChain(Op::Mul, atom), left;
    std::set_difference(factors.begin(), factors.end(), needed.begin(),
                        needed.end(), std::back_inserter(left), byId);
    if (left.size() + needed.size() != factors.size() ||
        coefficient % scale != 0)
      continue;
    whole.add(left.empty() ? like(dividend, 1) : chain(Op::Mul, left),
              coefficient / scale);
    rest.add(atom, -coefficient);
  }
  return {whole, rest};
}

Term exactQuotient(Term dividend, Term divisor) {
  Term quotient =
      dividend == divisor ? like(dividend, 1)
      : divisor.isConst()
          ? dividend / divisor
          : sumOf(dividend.context(), splitMultiples(dividend, divisor).first);
  return quotient && quotient * divisor == dividend ? quotient : Term();
}

} // namespace tosatv

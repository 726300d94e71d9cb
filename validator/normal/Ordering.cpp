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

} // namespace tosatv

// The integer ops of the arith dialect on more than 64 bits, or on none.
//
// A number is its digits, which have one width, with the lowest first. Either
// all of them are poison or none is. An i0 has no digits, and is never poison.

#include "semantics/compound/Elementwise.h"

using namespace mlir;
using namespace mlir::arith;

namespace tosatv {
namespace {

/// Arithmetic on numbers of one width.
class Numbers {
public:
  Numbers(Translator &b, Type type)
      : Numbers(b, Parts(b, getElementTypeOrSelf(type))) {}
  /// Those with room for each sum and product of these.
  Numbers doubled() const { return {b, digit, 2 * size}; }

  int64_t width() const { return static_cast<int64_t>(size * digit.width); }
  Terms of(int64_t value) const {
    return resize({b.constant(Sort::integer(64), value)}, false);
  }
  /// Extends or cuts a number of any width.
  Terms resize(const Terms &x, bool isUnsigned) const {
    return slice(x, 0, isUnsigned);
  }
  /// The same, after dropping its lowest bits.
  Terms slice(const Terms &x, int64_t first, bool isUnsigned) const;

  Term isNegative(const Terms &x) const {
    return x.empty() ? b.boolean(false) : x.back() < 0;
  }
  Term equal(const Terms &x, const Terms &y) const {
    return allEqual(b.context, x, y);
  }
  Term less(const Terms &x, const Terms &y, bool isUnsigned) const;

  Terms add(const Terms &x, const Terms &y) const {
    return addWithCarry(x, y, b.boolean(false));
  }
  Terms subtract(const Terms &x, const Terms &y) const;
  Terms multiply(const Terms &x, const Terms &y) const;
  /// `op` is `Shl`, `LShr` or `AShr`. Poison unless `amount` is below the
  /// width.
  Terms shift(Op op, Terms x, const Terms &amount) const;
  /// The quotient toward zero, and the remainder.
  std::pair<Terms, Terms> divide(const Terms &x, const Terms &y,
                                 bool isUnsigned) const;

  Translator &b;

private:
  Numbers(Translator &b, const Parts &parts)
      : Numbers(b, parts.sort, parts.size()) {}
  Numbers(Translator &b, Sort digit, size_t size)
      : b(b), digit(digit), size(size) {}
  Terms addWithCarry(const Terms &x, const Terms &y, Term carry) const;
  Terms shiftLeft(const Terms &x, int64_t amount) const;

  Sort digit;
  size_t size;
};

} // namespace

static Terms zipDigits(const Terms &x, const Terms &y,
                       function_ref<Term(Term, Term)> op) {
  Terms result;
  for (auto [first, second] : llvm::zip_equal(x, y))
    result.push_back(op(first, second));
  return result;
}

static Terms select(Term condition, const Terms &x, const Terms &y) {
  return zipDigits(x, y,
                   [&](Term p, Term q) { return select(condition, p, q); });
}

static Terms poisonIf(Term condition, Terms x) {
  for (Term &digit : x)
    digit = poisonIf(condition, digit);
  return x;
}

Terms Numbers::slice(const Terms &x, int64_t first, bool isUnsigned) const {
  Term beyond = x.empty()    ? b.constant(digit, 0)
                : isUnsigned ? like(x[0], 0)
                             : x.back() >> (x[0].sort().width - 1);
  Terms result;
  for (size_t k = 0; k < size; ++k)
    result.push_back(
        sliceBits(x, first + k * digit.width, digit.width, beyond));
  return result;
}

Term Numbers::less(const Terms &x, const Terms &y, bool isUnsigned) const {
  Term isLess = b.boolean(false);
  for (size_t k = 0; k < size; ++k)
    isLess = select(eq(x[k], y[k]), isLess,
                    isUnsigned || k + 1 < size ? ult(x[k], y[k]) : x[k] < y[k]);
  return isLess;
}

Terms Numbers::addWithCarry(const Terms &x, const Terms &y, Term carry) const {
  return zipDigits(x, y, [&](Term p, Term q) {
    Term sum = p + q + tosatv::resize(carry, digit, /*isUnsigned=*/true);
    carry = ult(sum, p) | (carry & eq(sum, p));
    return sum;
  });
}

Terms Numbers::subtract(const Terms &x, const Terms &y) const {
  return addWithCarry(x, zipDigits(y, of(-1), std::bit_xor()), b.boolean(true));
}

Terms Numbers::multiply(const Terms &x, const Terms &y) const {
  Terms product = of(0);
  for (size_t k = 0; k < size; ++k) {
    Terms low = of(0), high = low;
    for (size_t j = 0; j + k < size; ++j) {
      low[j + k] = x[j] * y[k];
      if (j + k + 1 < size)
        high[j + k + 1] = apply(Op::MulHigh, x[j], y[k]);
    }
    product = add(add(product, low), high);
  }
  return product;
}

Terms Numbers::shiftLeft(const Terms &x, int64_t amount) const {
  Terms padded = of(0);
  padded.append(x);
  return slice(padded, width() - amount, /*isUnsigned=*/true);
}

Terms Numbers::shift(Op op, Terms x, const Terms &amount) const {
  for (int64_t bit = 0; int64_t(1) << bit < width(); ++bit) {
    int64_t step = int64_t(1) << bit;
    x = select(
        sliceBits(amount, bit, 1, amount[0]),
        op == Op::Shl ? shiftLeft(x, step) : slice(x, step, op == Op::LShr), x);
  }
  return poisonIf(~less(amount, of(width()), /*isUnsigned=*/true), x);
}

std::pair<Terms, Terms> Numbers::divide(const Terms &x, const Terms &y,
                                        bool isUnsigned) const {
  auto negateIf = [&](Term condition, const Terms &value) {
    return select(condition, subtract(of(0), value), value);
  };
  if (!isUnsigned) {
    auto [quotient, rest] =
        divide(negateIf(isNegative(x), x), negateIf(isNegative(y), y), true);
    return {negateIf(isNegative(x) ^ isNegative(y), quotient),
            negateIf(isNegative(x), rest)};
  }
  // Long division: the bits of `x` move up into the remainder, and those of the
  // quotient take their place.
  Numbers both = doubled();
  Terms state = b.fold(b.index(width()), both.resize(x, true),
                       [&](ArrayRef<Term> current, Indices) {
                         Terms moved = both.shiftLeft(Terms(current), 1),
                               low = resize(moved, true),
                               high = slice(moved, width(), true);
                         Term fits =
                             (current.back() < 0) | ~less(high, y, true);
                         Terms next = select(fits, add(low, of(1)), low);
                         next.append(select(fits, subtract(high, y), high));
                         return next;
                       });
  return {resize(state, true), slice(state, width(), true)};
}

/// `semantics` takes the numbers of the first operand's type, the op and its
/// operands.
template <typename... OpTypes, typename Semantics>
static void add(OpTable &ops, Semantics semantics) {
  ops.addForCompounds<OpTypes...>([semantics](Translator &b, auto op) {
    Numbers numbers(b, op->getOperand(0).getType());
    return mapParts(b, [&](const Elements &x) {
      Term hasPoison = b.boolean(false);
      for (const Terms &operand : x)
        if (!operand.empty())
          hasPoison = hasPoison | isPoison(operand[0]);
      Elements results{semantics(numbers, op, x)};
      for (Terms &result : results)
        result = poisonIf(hasPoison, result);
      return results;
    });
  });
}

/// Poison where a flag of `op` says that `changes` must not hold.
static Terms withOverflowFlags(auto op, Terms result,
                               function_ref<Term(bool isUnsigned)> changes) {
  if (op.hasNoSignedWrap())
    result = poisonIf(changes(false), result);
  return op.hasNoUnsignedWrap() ? poisonIf(changes(true), result) : result;
}

template <auto Operation>
constexpr auto wrapping = [](const Numbers &n, auto op, const Elements &x) {
  Terms result = (n.*Operation)(x[0], x[1]);
  return withOverflowFlags(op, result, [&](bool isUnsigned) {
    Numbers wide = n.doubled();
    return ~wide.equal(wide.resize(result, isUnsigned),
                       (wide.*Operation)(wide.resize(x[0], isUnsigned),
                                         wide.resize(x[1], isUnsigned)));
  });
};

template <bool IsUnsigned>
constexpr auto fullProduct = [](const Numbers &n, auto, const Elements &x) {
  Numbers wide = n.doubled();
  Terms product = wide.multiply(wide.resize(x[0], IsUnsigned),
                                wide.resize(x[1], IsUnsigned));
  return Elements{n.resize(product, true), n.slice(product, n.width(), true)};
};

template <Op Kind>
constexpr auto bitwise = [](const Numbers &, auto, const Elements &x) {
  return zipDigits(x[0], x[1],
                   [](Term p, Term q) { return apply(Kind, p, q); });
};

template <Op Kind>
constexpr auto shiftRight = [](const Numbers &n, auto op, const Elements &x) {
  Terms result = n.shift(Kind, x[0], x[1]);
  return op.getIsExact()
             ? poisonIf(~n.equal(n.shift(Op::Shl, result, x[1]), x[0]), result)
             : result;
};

template <bool IsGreatest, bool IsUnsigned>
constexpr auto extreme = [](const Numbers &n, auto, const Elements &x) {
  return select(n.less(x[0], x[1], IsUnsigned), x[IsGreatest], x[!IsGreatest]);
};

template <bool IsUnsigned>
constexpr auto resizing = [](const Numbers &n, auto op, const Elements &x) {
  return Numbers(n.b, op.getType()).resize(x[0], IsUnsigned);
};

static std::pair<Terms, Terms>
checkedDivide(const Numbers &n, const Elements &x, bool isUnsigned) {
  for (Term digit : x[1])
    n.b.definite(digit, "a divisor");
  n.b.require(~n.equal(x[1], n.of(0)), "a divisor must not be 0");
  return n.divide(x[0], x[1], isUnsigned);
}

template <bool IsUnsigned>
constexpr auto quotient = [](const Numbers &n, auto op, const Elements &x) {
  auto [result, rest] = checkedDivide(n, x, IsUnsigned);
  if (!IsUnsigned && !result.empty()) {
    // Poison may be the least value, whose quotient alone is negative here.
    Term isLeast =
        select(isPoison(x[0][0]), n.b.boolean(true),
               n.isNegative(x[0]) & n.isNegative(n.subtract(n.of(0), x[0])));
    n.b.require(~(isLeast & n.equal(x[1], n.of(-1))),
                "a signed division must not overflow");
  }
  return op.getIsExact() ? poisonIf(~n.equal(rest, n.of(0)), result) : result;
};

template <bool IsUnsigned>
constexpr auto modulus = [](const Numbers &n, auto, const Elements &x) {
  return checkedDivide(n, x, IsUnsigned).second;
};

static Terms compare(const Numbers &n, CmpIOp op, const Elements &x) {
  using enum CmpIPredicate;
  CmpIPredicate predicate = op.getPredicate();
  auto isAnyOf = [&](std::initializer_list<CmpIPredicate> some) {
    return llvm::is_contained(some, predicate);
  };
  bool swaps = isAnyOf({sgt, sle, ugt, ule});
  Term holds = isAnyOf({eq, ne})
                   ? n.equal(x[0], x[1])
                   : n.less(x[swaps], x[!swaps], isAnyOf({ult, ule, ugt, uge}));
  return {isAnyOf({ne, sle, sge, ule, uge}) ? ~holds : holds};
}

void addWideIntegerOps(OpTable &ops) {
  add<AddIOp>(ops, wrapping<&Numbers::add>);
  add<SubIOp>(ops, wrapping<&Numbers::subtract>);
  add<MulIOp>(ops, wrapping<&Numbers::multiply>);
  add<AddUIExtendedOp>(ops, [](const Numbers &n, auto, const Elements &x) {
    Terms sum = n.add(x[0], x[1]);
    return Elements{sum, {n.less(sum, x[0], /*isUnsigned=*/true)}};
  });
  add<MulSIExtendedOp>(ops, fullProduct<false>);
  add<MulUIExtendedOp>(ops, fullProduct<true>);
  add<DivSIOp>(ops, quotient<false>);
  add<DivUIOp>(ops, quotient<true>);
  add<RemSIOp>(ops, modulus<false>);
  add<RemUIOp>(ops, modulus<true>);

  add<AndIOp>(ops, bitwise<Op::And>);
  add<OrIOp>(ops, bitwise<Op::Or>);
  add<XOrIOp>(ops, bitwise<Op::Xor>);
  add<ShLIOp>(ops, [](const Numbers &n, ShLIOp op, const Elements &x) {
    Terms result = n.shift(Op::Shl, x[0], x[1]);
    return withOverflowFlags(op, result, [&](bool isUnsigned) {
      return ~n.equal(n.shift(isUnsigned ? Op::LShr : Op::AShr, result, x[1]),
                      x[0]);
    });
  });
  add<ShRSIOp>(ops, shiftRight<Op::AShr>);
  add<ShRUIOp>(ops, shiftRight<Op::LShr>);

  add<MinSIOp>(ops, extreme<false, false>);
  add<MinUIOp>(ops, extreme<false, true>);
  add<MaxSIOp>(ops, extreme<true, false>);
  add<MaxUIOp>(ops, extreme<true, true>);
  add<CmpIOp>(ops, compare);

  add<ExtSIOp, IndexCastOp>(ops, resizing<false>);
  add<ExtUIOp, IndexCastUIOp>(ops, resizing<true>);
  add<TruncIOp>(ops, [](const Numbers &n, TruncIOp op, const Elements &x) {
    Terms result = resizing<true>(n, op, x);
    return withOverflowFlags(op, result, [&](bool isUnsigned) {
      return ~n.equal(n.resize(result, isUnsigned), x[0]);
    });
  });
}

} // namespace tosatv

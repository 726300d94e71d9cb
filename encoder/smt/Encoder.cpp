#include "encoder/smt/Encoder.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

namespace tosatv {

/// A larger constant is an unknown function to the solver.
constexpr size_t maxTableSize = 1024, maxAbstractTableSize = 64;

bool Encoder::looksInside(Term term) {
  return isStrict(term.op()) || term.is(Op::Select) || term.is(Op::Read) ||
         term.is(Op::Var);
}

Encoder::Encoder(z3::context &z3, Precision precision, ArrayRef<Term> roots)
    : z3(z3), precision(precision), constraints(z3) {
  // Without integers and functions, Z3 can use its much faster bit-blaster.
  llvm::DenseMap<Term, bool> allConstant;
  for (Term term : postOrder(roots, looksInside)) {
    if (!term.is(Op::Read))
      continue;
    bool constant = llvm::all_of(term.operands().drop_front(),
                                 [](Term i) { return i.isConst(); });
    auto [seen, isFirst] = allConstant.try_emplace(term[0], constant);
    if (!isFirst && !(seen->second && constant))
      aliased.insert(term[0]);
  }
}

z3::sort Encoder::sortOf(Sort sort) {
  return sort.isIndex()  ? z3.int_sort()
         : sort.isBool() ? z3.bool_sort()
                         : z3.bv_sort(sort.width);
}

z3::expr Encoder::number(Sort sort, uint64_t bits) {
  if (sort.isIndex())
    return z3.int_val(static_cast<int64_t>(bits));
  return sort.isBool() ? z3.bool_val(bits != 0)
                       : z3.bv_val(bits & sort.mask(), sort.width);
}

z3::expr Encoder::bitsOf(Term term) {
  z3::expr value = (*this)(term);
  return value.is_bool() ? z3::ite(value, z3.bv_val(1, 1), z3.bv_val(0, 1))
                         : value;
}

z3::expr Encoder::fromBits(const z3::expr &bits) {
  return bits.is_bv() && bits.get_sort().bv_size() == 1
             ? bits == z3.bv_val(1, 1)
             : bits;
}

z3::expr Encoder::unknown(Term term, const z3::expr_vector &args) {
  z3::sort_vector domain(z3);
  for (const z3::expr &arg : args)
    domain.push_back(arg.get_sort());
  std::string name = term.is(Op::Read)
                         ? "tensor" + std::to_string(term[0].id())
                         : nameOf(term.op()).str() + "_" +
                               std::to_string(term.payload()) + "_" +
                               std::to_string(term.sort().key()) + "_" +
                               std::to_string(term[0].sort().key());
  z3::func_decl function =
      z3.function(name.c_str(), domain, sortOf(term.sort()));
  if (isCommutative(term.op()))
    constraints.push_back(function(args) == function(args[1], args[0]));
  return function(args);
}

z3::expr Encoder::unknown(Term term) {
  z3::expr_vector args(z3);
  for (Term operand : term.operands())
    args.push_back(operand.sort().isFloat() ? withOneNaN(operand)
                                            : (*this)(operand));
  z3::expr value = unknown(term, args);
  // A constant that is known only by a fact is often 1.
  if (Sort sort = term.sort();
      term.is(Op::Mul) && sort.isFloat() && isIEEE(sort))
    for (int side : {0, 1})
      constraints.push_back(
          z3::implies(args[side] == number(sort, fromDouble(sort, 1)),
                      value == args[1 - side]));
  return value;
}

z3::expr Encoder::operator()(Term term) {
  if (auto found = encoded.find(term.id()); found != encoded.end())
    return found->second;
  z3::expr value = encode(term);
  encoded.emplace(term.id(), value);
  return value;
}

z3::expr Encoder::encode(Term term) {
  if (term.isConst())
    return number(term.sort(), term.payload());
  if (term.is(Op::Select))
    return z3::ite((*this)(term[0]), (*this)(term[1]), (*this)(term[2]));
  if (!isStrict(term.op()))
    unknowns.push_back(term);
  if (term.is(Op::Read))
    return encodeRead(term);
  // Any value may stand for these, whatever they mean.
  if (!isStrict(term.op()))
    return encodeLeaf(term);
  if (term.is(Op::Bitcast))
    return (*this)(term[0]);
  if (term.is(Op::Loose))
    return unknown(term);
  if (term.sort().isFloat() || term[0].sort().isFloat())
    return encodeFloat(term);
  return term[0].sort().isIndex() ? encodeIndex(term)
                                  : fromBits(encodeInteger(term));
}

z3::expr Encoder::encodeLeaf(Term term) {
  z3::expr value = z3.constant(("t" + std::to_string(term.id())).c_str(),
                               sortOf(term.sort()));
  if (!term.is(Op::Var) && !term.is(Op::Symbol))
    return value;
  leaves.push_back(term);
  if (term.operands().size() == 1)
    constraints.push_back(value >= 0 && value < (*this)(term[0]));
  if (term.operands().size() == 2)
    constraints.push_back(value >= (*this)(term[0]) &&
                          value <= (*this)(term[1]));
  return value;
}

z3::expr Encoder::encodeRead(Term term) {
  Term tensor = term[0];
  if (tensor.is(Op::Symbol))
    leaves.push_back(term);
  bool isKnown = tensor.is(Op::Table) &&
                 tensor.table().size() <= (precision == Precision::Abstract
                                               ? maxAbstractTableSize
                                               : maxTableSize);
  if (!isKnown && !aliased.contains(tensor))
    return encodeLeaf(term);

  z3::expr_vector index(z3);
  for (Term i : term.operands().drop_front())
    index.push_back((*this)(i));
  if (!isKnown)
    return unknown(term, index);
  const TableData &table = tensor.table();
  z3::expr position = z3.int_val(0);
  for (auto [d, size] : llvm::enumerate(table.shape()))
    position = position * z3.int_val(size) + index[static_cast<int>(d)];
  std::function<z3::expr(size_t, size_t)> among = [&](size_t first,
                                                      size_t count) {
    if (count == 1)
      return number(term.sort(), table[first]);
    size_t middle = first + count / 2;
    return z3::ite(position < z3.int_val(middle), among(first, count / 2),
                   among(middle, count - count / 2));
  };
  return among(0, table.size());
}

/// Broadcasts and tiles mostly turn on a size of 1, which needs no more than
/// this.
z3::expr Encoder::encodeNonlinear(Term term) {
  z3::expr a = (*this)(term[0]), b = (*this)(term[1]), value = unknown(term),
           isBelow = 0 <= a && a < b;
  using z3::implies;
  if (term.is(Op::Mul))
    constraints.push_back(implies(a == 1, value == b) &&
                          implies(b == 1, value == a) &&
                          implies(a == 0 || b == 0, value == 0) &&
                          implies(a > 1 && b > 1, value > a && value > b));
  else if (term.is(Op::Div))
    constraints.push_back(implies(b == 1, value == a) &&
                          implies(isBelow, value == 0));
  else
    constraints.push_back(implies(b == 1, value == 0) &&
                          implies(isBelow, value == a));
  if (!term.is(Op::Mul))
    return value;
  // Reshapes turn on this: equal products with one equal factor have another.
  for (const std::array<z3::expr, 3> &other : products)
    for (const auto &[x, y] : {std::pair(a, b), std::pair(b, a)})
      for (int side : {0, 1})
        constraints.push_back(
            implies(value == other[2] && x == other[side] && x != 0,
                    y == other[1 - side]));
  constexpr size_t maxProducts = 12;
  if (products.size() < maxProducts)
    products.push_back({a, b, value});
  return value;
}

z3::expr Encoder::encodeIndex(Term term) {
  z3::expr a = (*this)(term[0]);
  if (term.is(Op::FromIndex))
    return precision != Precision::Exact
               ? unknown(term)
               : fromBits(z3::int2bv(term.sort().width, a));
  z3::expr b = (*this)(term.operands().back());
  auto quotient = [&] {
    return term[1].isConst() && term[1].value() > 0
               ? a / b
               : z3::ite(b > 0, a / b, z3::ite(b == 0, z3.int_val(0), -a / -b));
  };
  if (precision == Precision::Linear && Solver::isNonlinear(term))
    return encodeNonlinear(term);
  switch (term.op()) {
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::Div:
    return quotient();
  case Op::Rem:
    return a - b * quotient();
  case Op::Min:
    return z3::ite(a < b, a, b);
  case Op::Max:
    return z3::ite(a < b, b, a);
  case Op::Eq:
    return a == b;
  case Op::Lt:
    return a < b;
  default:
    noMeaning(term.op(), term[0].sort());
  }
}

z3::expr Encoder::encodeInteger(Term term) {
  Sort from = term[0].sort();
  unsigned width = from.width, to = term.sort().width;
  if (term.is(Op::ToIndex)) {
    z3::expr half = z3.int_val(from.signBit());
    if (term[0].is(Op::FromIndex)) {
      z3::expr exact = (*this)(term[0][0]);
      return z3::ite(exact >= -half && exact < half, exact,
                     z3::mod(exact + half, 2 * half) - half);
    }
    auto signedValue = [&](Term x) {
      return z3::bv2int(bitsOf(x), /*is_signed=*/true);
    };
    // Z3 is slow to carry an addition across the conversion by itself.
    if (precision == Precision::Exact && term[0].is(Op::Add) &&
        term[0].operands().size() == 2) {
      z3::expr sum = signedValue(term[0][0]) + signedValue(term[0][1]);
      return z3::ite(sum >= half, sum - 2 * half,
                     z3::ite(sum < -half, sum + 2 * half, sum));
    }
    if (precision == Precision::Exact)
      return signedValue(term[0]);
    z3::expr value = unknown(term);
    constraints.push_back(value >= -half && value < half);
    return value;
  }
  if (precision != Precision::Exact && Solver::isAbstracted(term))
    return unknown(term);
  if (from.isBool() && term.is(Op::And))
    return (*this)(term[0]) && (*this)(term[1]);
  if (from.isBool() && term.is(Op::Xor))
    return term[1].isTrue() ? !(*this)(term[0])
                            : (*this)(term[0]) != (*this)(term[1]);

  z3::expr a = bitsOf(term[0]), b = bitsOf(term.operands().back()),
           zero = z3.bv_val(0, width);
  switch (term.op()) {
  case Op::Add:
    return a + b;
  case Op::Sub:
    return a - b;
  case Op::Mul:
    return a * b;
  case Op::Div:
    return z3::ite(b == zero, zero, a / b);
  case Op::UDiv:
    return z3::ite(b == zero, zero, z3::udiv(a, b));
  case Op::Rem:
    return z3::srem(a, b);
  case Op::URem:
    return z3::urem(a, b);
  case Op::Min:
    return z3::ite(a < b, a, b);
  case Op::Max:
    return z3::ite(a < b, b, a);
  case Op::Eq:
    return a == b;
  case Op::Lt:
    return a < b;
  case Op::ULt:
    return z3::ult(a, b);
  case Op::MulHigh:
    return (z3::zext(a, width) * z3::zext(b, width))
        .extract(2 * width - 1, width);
  case Op::And:
    return a & b;
  case Op::Or:
    return a | b;
  case Op::Xor:
    return a ^ b;
  case Op::Shl:
    return z3::shl(a, b);
  case Op::LShr:
    return z3::lshr(a, b);
  case Op::AShr:
    return z3::ashr(a, b);
  case Op::SExt:
    return z3::sext(a, to - width);
  case Op::ZExt:
    return z3::zext(a, to - width);
  case Op::Trunc:
    return a.extract(to - 1, 0);
  case Op::Clz:
  case Op::Popcount: {
    bool counts = term.is(Op::Popcount);
    z3::expr result = counts ? zero : z3.bv_val(width, width);
    for (unsigned bit = 0; bit < width; ++bit)
      result = counts ? result + z3::zext(a.extract(bit, bit), width - 1)
                      : z3::ite(a.extract(bit, bit) == 1,
                                z3.bv_val(width - 1 - bit, width), result);
    return result;
  }
  default:
    noMeaning(term.op(), from);
  }
}

void Encoder::readModel(const z3::model &values, Model &model) {
  auto valueOf = [&](Term term) -> uint64_t {
    z3::expr value = values.eval((*this)(term), /*model_completion=*/true);
    if (value.is_bool())
      return value.is_true();
    int64_t index = 0;
    uint64_t bits = 0;
    return value.is_int() ? (value.is_numeral_i64(index) ? index : 0)
                          : (value.is_numeral_u64(bits) ? bits : 0);
  };
  for (Term term : std::vector(unknowns))
    model.unknowns[term] = valueOf(term);
  // Reading an index may find more leaves.
  for (size_t next = 0; next < leaves.size(); ++next) {
    Term leaf = leaves[next];
    if (!leaf.is(Op::Read)) {
      model.scalars[leaf] = valueOf(leaf);
      continue;
    }
    Model::Element element{leaf[0], {}, valueOf(leaf)};
    for (Term i : leaf.operands().drop_front())
      element.index.push_back(static_cast<int64_t>(valueOf(i)));
    model.elements.push_back(element);
  }
}

} // namespace tosatv

// On random terms, the evaluator, the Z3 encoding and the normal form agree.

#include "semantics/eval/Samples.h"
#include "test/support/Harness.h"

using namespace tosatv;

namespace {

/// Terms share their parts, and lean toward the shapes that rules look for.
class Generator : public Harness {
public:
  Generator(uint64_t seed, std::vector<Sort> sorts, bool makesPoison)
      : Harness(seed), sorts(std::move(sorts)), makesPoison(makesPoison) {}

  Term make(Sort sort, int depth) {
    Terms &pool = made[sort.key()];
    Term term = !pool.empty() && between(0, 3) == 0 ? pick(pool)
                : depth <= 0                        ? leaf(sort)
                                                    : node(sort, depth - 1);
    made[sort.key()].push_back(term);
    return term;
  }
  Sort anySort() { return pick(sorts); }

private:
  Term constant(Sort sort) {
    if (sort.isIndex())
      return b.index(pick(std::array{0, 1, -1, 2, 3, 4, -4, 6, 8, 12}));
    return plain.bits(sort, between(0, 1)
                                ? pick(cornerValues(sort))
                                : randomValue(sort, Spread::Small, random()));
  }
  Term leaf(Sort sort) {
    if (between(0, 2) == 0)
      return constant(sort);
    int64_t low = pick(std::array{0, 0, 0, 1, -3, -20});
    return sort.isIndex()
               ? index(low, low + pick(std::array{1, 2, 3, 5, 11, 40, 300}))
               : scalar(sort);
  }
  Term node(Sort sort, int depth);
  Term condition(int depth);
  Term conversion(Sort sort, int depth);

  std::vector<Sort> sorts;
  bool makesPoison;
  std::map<uint32_t, Terms> made;
};

Term Generator::condition(int depth) {
  Sort sort = anySort();
  Term x = make(sort, depth),
       y = between(0, 2) ? make(sort, depth) : constant(sort);
  switch (between(0, 5)) {
  case 0:
    return eq(x, y);
  case 1:
    return x <= y;
  case 2:
    return sort.isFloat() ? isNaN(x) : sort.isInt() ? ult(x, y) : ne(x, y);
  case 3:
    return sort.isFloat() ? same(x, y) : (x >= y) & (x < y + between(0, 2));
  default:
    return x < y;
  }
}

Term Generator::conversion(Sort sort, int depth) {
  Term x = make(anySort(), depth);
  Sort from = x.sort();
  bool isUnsigned = between(0, 1) != 0;
  if (from.isIndex() || sort.isIndex())
    return from.isIndex() && sort.isInt()   ? fromIndex(x, sort)
           : from.isInt() && sort.isIndex() ? toIndex(x)
                                            : leaf(sort);
  if (from.width == sort.width && from.kind != sort.kind && between(0, 3) == 0)
    return bitcast(x, sort);
  if (from.isFloat())
    return sort.isFloat()
               ? floatCast(x, sort,
                           static_cast<llvm::RoundingMode>(between(0, 4)))
               : convert(isUnsigned ? Op::FPToUI : Op::FPToSI, x, sort);
  return sort.isFloat() ? convert(isUnsigned ? Op::UIToFP : Op::SIToFP, x, sort)
                        : resize(x, sort, isUnsigned);
}

Term Generator::node(Sort sort, int depth) {
  using enum Op;
  int64_t kind = between(0, 11);
  if (sort.isBool() && kind < 6)
    return condition(depth);
  if (kind < 2)
    return conversion(sort, depth);
  Term x = make(sort, depth);
  if (kind == 2 && !sort.isIndex()) {
    Op op = sort.isFloat() ? pick(std::array{Neg, Neg, Abs, Sqrt, Round})
                           : pick(std::array{Clz, Popcount});
    return apply(op, x, op == Round ? between(0, 4) : 0);
  }
  Term y = between(0, 1) ? make(sort, depth) : constant(sort);
  if (kind == 3 || kind == 7)
    return select(make(i1, depth), x, y);
  if (kind == 6 && makesPoison && !sort.isIndex())
    return poisonIf(make(i1, depth), x);
  Op op =
      sort.isInt()
          ? pick(std::array{Add, Add, Sub, Mul, Mul, Div, Rem, Min, Max, UDiv,
                            URem, MulHigh, And, And, Or, Xor, Shl, LShr, AShr})
          : pick(std::array{Add, Add, Sub, Mul, Mul, Div,
                            sort.isIndex() ? Rem : Div, Min, Max});
  return between(0, 4) ? apply(op, x, y) : apply(op, y, x);
}

struct Family {
  const char *name;
  std::vector<Sort> sorts;
};

std::ostream &operator<<(std::ostream &out, const Family &family) {
  return out << family.name;
}

class RandomTerms : public testing::TestWithParam<Family> {};

TEST_P(RandomTerms, KeepTheirValueInNormalForm) {
  for (uint64_t seed = 0; seed < 6000; ++seed) {
    Generator terms(seed, GetParam().sorts, /*makesPoison=*/seed % 4 == 0);
    Term term = terms.make(seed % 3 ? terms.anySort() : i1,
                           2 + static_cast<int>(seed % 4));
    ASSERT_TRUE(terms.agreesWithNormalForm({term, {}}, 12)) << "seed " << seed;
  }
}

TEST_P(RandomTerms, HaveTheSameValueInZ3) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Generator terms(seed, GetParam().sorts, /*makesPoison=*/false);
    Term term = terms.make(terms.anySort(), 3);
    Inputs inputs = terms.randomInputs();
    Datum value = Evaluator(inputs, 1'000'000).scalar(term);
    if (value.has(Datum::Unspecified))
      continue;
    Terms facts;
    for (auto [symbol, input] : llvm::zip_equal(terms.symbols, inputs)) {
      Term bits = symbol.sort().isFloat()
                      ? bitcast(symbol, Sort::integer(symbol.sort().width))
                      : symbol;
      facts.push_back(
          eq(bits, terms.plain.bits(bits.sort(), input.at(0).bits)));
    }
    for (Term form : {term, terms.toPlain(terms.normalize(term).value)})
      ASSERT_TRUE(terms.isValid(
          same(form, terms.plain.bits(term.sort(), value.bits)), facts))
          << "seed " << seed << ": " << toString(form);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Sorts, RandomTerms,
    testing::Values(Family{"Indices", {Sort::index()}},
                    Family{"Integers", {i1, i4, i8, i16}},
                    Family{"IndicesAndIntegers",
                           {Sort::index(), Sort::index(), i1, i4, i8, i64}},
                    Family{"Floats", {f8, f16, Sort::f32()}},
                    Family{"FloatsAndIntegers", {i1, i8, i16, f8, f16}},
                    Family{"SmallFormats", {f8FN, f8E5M2, f4, f16, i8}}),
    [](const auto &info) { return info.param.name; });

} // namespace

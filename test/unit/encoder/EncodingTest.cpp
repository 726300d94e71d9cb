// Each strict operator, on each sort that it takes, in `compute` and in the
// solver that is linked, against APInt and APFloat.

#include "encoder/smt/Solver.h"
#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"
#include "semantics/term/Operators.h"
#include "test/unit/encoder/Oracle.h"

#include "llvm/ADT/SmallVectorExtras.h"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <random>

using namespace tosatv;

namespace {

using Args = SmallVector<uint64_t, 3>;

/// An operator at one choice of sorts and payload.
struct Instance {
  Op op;
  Sort sort, from;
  uint64_t payload;

  unsigned arity() const { return operatorOf(op).minOperands; }
  uint64_t expected(const Args &args) const {
    return oracle(op, sort, from, payload, args).value();
  }
  Term on(ArrayRef<Term> operands) const {
    return operands[0].context().intern(op, sort, operands, payload);
  }
  std::string describe(const Args &args) const {
    return fmt::format("{} {} from {} to {} on {:#x}", nameOf(op).str(),
                       payload, toString(from), toString(sort),
                       fmt::join(args, ", "));
  }
};

Term symbol(Context &context, Sort sort, uint64_t number) {
  return context.intern(Op::Symbol, sort, {}, number);
}

/// All that the sort rule of `op` accepts.
std::vector<Instance> instancesOf(Op op) {
  std::vector<Sort> sorts = allFloatSorts();
  sorts.push_back(Sort::index());
  for (unsigned width : {1, 4, 8, 16, 32, 48, 64})
    sorts.push_back(Sort::integer(width));
  uint64_t numPayloads = operatorOf(op).has(Operator::TakesMode) ? 5 : 1;
  Context context;
  std::vector<Instance> instances;
  for (Sort from : sorts)
    for (Sort sort : sorts)
      for (uint64_t payload = 0; payload < numPayloads; ++payload) {
        Instance instance{op, sort, from, payload};
        try {
          instance.on(Terms(instance.arity(), symbol(context, from, 0)));
        } catch (const IllSorted &) {
          continue;
        }
        instances.push_back(instance);
      }
  return instances;
}

/// Makes operands at corners, and operands whose result lies near a tie.
class Operands {
public:
  explicit Operands(const Instance &instance)
      : instance(instance), from(instance.from),
        random(scramble(from.key()) + instance.sort.key()) {}

  Args next() {
    Args args;
    for (unsigned i = 0; i < instance.arity(); ++i)
      args.push_back(any(from));
    if (instance.sort.isFloat() && random() % 3)
      aimAtTie(args);
    else if (from.isFloat() && instance.sort.isInt() && random() % 2)
      args[0] = nudged(
          fromDouble(from, std::ldexp(random() % 2 ? 1 : -1,
                                      instance.sort.width - random() % 2)));
    return args;
  }

private:
  uint64_t any(Sort sort) {
    if (sort.isIndex())
      return randomValue(sort, random() % 2 ? Spread::Small : Spread::Moderate,
                         random());
    std::vector<uint64_t> corners = cornerValues(sort);
    return random() % 2 ? corners[random() % corners.size()]
                        : randomValue(sort, Spread::Wide, random());
  }
  uint64_t nudged(uint64_t bits) {
    return (bits + random() % 3 - 1) & from.mask();
  }
  /// From the float nearest to `value` to the tie beside it.
  double halfStep(double value) const {
    uint64_t bits = fromDouble(instance.sort, value);
    return (toDouble(instance.sort, bits ^ 1) - toDouble(instance.sort, bits)) /
           2;
  }
  void aimAtTie(Args &args);

  Instance instance;
  Sort from;
  std::mt19937_64 random;
};

void Operands::aimAtTie(Args &args) {
  Sort sort = instance.sort;
  if (!from.isFloat()) {
    int precision =
        static_cast<int>(llvm::APFloat::semanticsPrecision(sort.semantics()));
    uint64_t tie = (random() | uint64_t(1) << 63) >> (63 - precision) | 1;
    args[0] = nudged(tie << random() % std::max(from.width - precision, 1));
    return;
  }
  double target = toDouble(sort, any(sort));
  if (args.size() == 1) {
    double tie = instance.op == Op::Round ? std::trunc(target) + 0.5
                                          : target + halfStep(target);
    args[0] = nudged(fromDouble(from, tie));
    return;
  }
  double x = toDouble(from, args[0]);
  if (instance.op == Op::Add || instance.op == Op::Sub) {
    args[1] = nudged(fromDouble(from, halfStep(x)));
    return;
  }
  // Half of the products by 1.5 are ties, which the least addend decides.
  bool isTie = random() % 2;
  args[0] = randomValue(from, random() % 2 ? Spread::Wide : Spread::Moderate,
                        random());
  args[1] = isTie ? fromDouble(from, 1.5)
                  : randomValue(from, Spread::Moderate, random());
  if (args.size() == 2)
    return;
  x = toDouble(from, args[0]);
  double y = toDouble(from, args[1]),
         near = toDouble(from, fromDouble(from, x * y));
  double toTie = halfStep(near) - std::fma(x, y, -near);
  args[2] = isTie ? nudged(random() % 2 ? 1 : from.signBit() + 1)
                  : nudged(fromDouble(from, random() % 4 ? toTie : -near));
}

Solver::Answer ask(Term claim, Precision precision) {
  static Solver solver;
  return solver.check({}, claim, precision, Budget::unlimited().left());
}

/// The value that the bits of an unknown pick. The solver cannot fold an
/// operator on such values, and has to build its circuit.
Term oneOf(Context &context, Sort sort, ArrayRef<uint64_t> values,
           unsigned bit = 0) {
  size_t half = values.size() / 2;
  if (half == 0)
    return context.bits(sort, values[0]);
  return select(symbol(context, Sort::boolean(), bit),
                oneOf(context, sort, values.take_front(half), bit + 1),
                oneOf(context, sort, values.drop_front(half), bit + 1));
}

/// That `instance` gives what the oracle does on each of `cases`.
Term claimOn(Context &context, const Instance &instance, ArrayRef<Args> cases) {
  Terms operands;
  for (unsigned i = 0; i < instance.arity(); ++i)
    operands.push_back(oneOf(
        context, instance.from,
        llvm::map_to_vector(cases, [&](const Args &args) { return args[i]; })));
  Term expected = oneOf(context, instance.sort,
                        llvm::map_to_vector(cases, [&](const Args &args) {
                          return instance.expected(args);
                        }));
  return context.intern(instance.sort.isFloat() ? Op::Same : Op::Eq,
                        Sort::boolean(), {instance.on(operands), expected});
}

void expectEncoded(const Instance &instance, ArrayRef<Args> cases) {
  Context context;
  if (ask(claimOn(context, instance, cases), Precision::Exact) ==
      Solver::Answer::Valid)
    return;
  while (cases.size() > 1) {
    ArrayRef<Args> half = cases.take_front(cases.size() / 2);
    bool holds = ask(claimOn(context, instance, half), Precision::Exact) ==
                 Solver::Answer::Valid;
    cases = holds ? cases.drop_front(half.size()) : half;
  }
  ADD_FAILURE() << Solver::version() << ", perhaps in "
                << instance.describe(cases[0]);
}

/// The solver knows nothing of these, bar special values.
bool isUnknownFunction(const Instance &instance) {
  return instance.op == Op::Loose ||
         (instance.op == Op::Rem && instance.from.isFloat());
}

/// Conversions and roundings have too many instances to give the solver them
/// all. It gets a seeded share, and each plain cast from f16.
bool isWorthSolving(const Instance &instance, size_t numInstances) {
  constexpr size_t wanted = 32;
  uint64_t noise =
      scramble(scramble(instance.from.key()) + instance.sort.key());
  bool castsHalf =
      instance.op == Op::FloatCast &&
      instance.from.format == llvm::APFloat::S_IEEEhalf &&
      instance.payload ==
          static_cast<uint64_t>(llvm::RoundingMode::NearestTiesToEven);
  return castsHalf ||
         scramble(noise + instance.payload) % numInstances < wanted;
}

std::vector<Op> testedOps() {
  std::vector<Op> ops;
  for (const Operator &info : Operator::all)
    if (isStrict(info.op) && info.op != Op::Math)
      ops.push_back(info.op);
  return ops;
}

class EachOperator : public testing::TestWithParam<Op> {};

TEST_P(EachOperator, IsComputedAsTheOracleSays) {
  std::vector<Instance> instances = instancesOf(GetParam());
  ASSERT_FALSE(instances.empty());
  for (const Instance &instance : instances) {
    auto [op, sort, from, payload] = instance;
    Operands operands(instance);
    for (size_t n = 0; n < 100 + 20'000 / instances.size(); ++n) {
      Args args = operands.next();
      ASSERT_TRUE(oracle(op, sort, from, payload, args)) << "it has no case";
      uint64_t actual = compute(op, sort, from, payload, args).value();
      ASSERT_TRUE(isSame(sort, actual, instance.expected(args)))
          << instance.describe(args) << " gives " << actual << ", not "
          << instance.expected(args);
      if (isCommutative(op))
        ASSERT_TRUE(
            isSame(sort, actual, instance.expected({args[1], args[0]})));
    }
  }
}

TEST_P(EachOperator, IsEncodedAsTheOracleSays) {
  std::vector<Instance> instances = instancesOf(GetParam());
  for (const Instance &instance : instances) {
    if (isUnknownFunction(instance) ||
        !isWorthSolving(instance, instances.size()))
      continue;
    Operands operands(instance);
    std::vector<Args> cases(16);
    std::ranges::generate(cases, [&] { return operands.next(); });
    // One case alone goes to the solver's constant folder. Z3 takes minutes to
    // wrap an unknown integer, so that is the only way for `FromIndex`.
    bool onlyFolds = instance.op == Op::FromIndex;
    for (const Args &args : ArrayRef(cases).take_front(onlyFolds ? 16 : 1))
      expectEncoded(instance, args);
    if (!onlyFolds)
      expectEncoded(instance, cases);
  }
}

/// The abstract encoding must allow each value that the operator really has, at
/// several points at once.
TEST_P(EachOperator, KeepsItsValuesWhenAbstracted) {
  std::vector<Instance> instances = instancesOf(GetParam());
  for (const Instance &instance : instances) {
    if (!isWorthSolving(instance, instances.size()))
      continue;
    Context context;
    Operands operands(instance);
    Term all = context.boolean(true);
    for (int n = 0; n < 8; ++n) {
      Args args = operands.next();
      all = all & claimOn(context, instance, args);
      std::ranges::reverse(args);
      all = all & claimOn(context, instance, args);
    }
    ASSERT_EQ(ask(~all, Precision::Abstract), Solver::Answer::Invalid)
        << instance.describe({});
  }
}

INSTANTIATE_TEST_SUITE_P(Table, EachOperator, testing::ValuesIn(testedOps()),
                         [](const auto &info) {
                           return nameOf(info.param).str();
                         });

TEST(Encoding, IsRightWhereZ3IsKnownToBeWrong) {
  using llvm::APFloat;
  expectEncoded({Op::Fma, Sort::f32(), Sort::f32(), 0},
                {{0x3FAD1800, 0x3FD01600, 0x3FFAAF5A}, {0, 0, 0}});
  for (Instance instance :
       {Instance{Op::SIToFP, Sort::floating(APFloat::Float8E4M3()),
                 Sort::integer(48), 0},
        Instance{Op::FloatCast, Sort::floating(APFloat::Float8E3M4()),
                 Sort::floating(APFloat::IEEEhalf()), 1}}) {
    Operands operands(instance);
    std::vector<Args> cases(128);
    std::ranges::generate(cases, [&] { return operands.next(); });
    expectEncoded(instance, cases);
  }
}

TEST(Encoding, OverflowsInEachFormat) {
  for (Sort sort : allFloatSorts()) {
    double largest = largestFinite(sort);
    std::vector<Args> cases;
    for (int step = 0; step <= 64; ++step)
      cases.push_back({fromDouble(Sort::f64(), largest * (1 + step / 64.0))});
    expectEncoded({Op::FloatCast, sort, Sort::f64(), 1}, cases);
  }
}

TEST(Encoding, RoundsToWholeNumbersInEachMode) {
  for (const Instance &instance : instancesOf(Op::Round)) {
    if (instance.sort.width <= 8)
      continue;
    Operands operands(instance);
    std::vector<Args> cases(64);
    std::ranges::generate(cases, [&] { return operands.next(); });
    for (int quarters = -12; quarters <= 12; ++quarters)
      cases.push_back({fromDouble(instance.sort, quarters / 4.0)});
    expectEncoded(instance, cases);
  }
}

TEST(Encoding, KeepsAbstractedOperatorsApart) {
  Context context;
  Sort half = Sort::floating(llvm::APFloat::IEEEhalf()),
       brain = Sort::floating(llvm::APFloat::BFloat());
  Term x = symbol(context, half, 0), y = symbol(context, half, 1);
  using enum llvm::RoundingMode;
  for (Term claim : {same(x + y, x * y), same(x - y, y - x), same(x / y, y / x),
                     same(round(x, TowardZero), round(x, TowardPositive)),
                     same(floatCast(x, Sort::f32()),
                          floatCast(bitcast(x, brain), Sort::f32())),
                     implies(eq(x, y), same(like(x, 1) / x, like(x, 1) / y))})
    EXPECT_EQ(ask(claim, Precision::Abstract), Solver::Answer::Invalid);
  for (Precision precision : {Precision::Abstract, Precision::Exact})
    EXPECT_EQ(ask(implies(eq(y, 1), same(x * y, x)), precision),
              Solver::Answer::Valid);
  EXPECT_EQ(ask(same(x + y, y + x), Precision::Abstract),
            Solver::Answer::Valid);
}

TEST(Encoding, KnowsOnlyTrueThingsOfNonlinearIndices) {
  Context context;
  Term x = symbol(context, Sort::index(), 0),
       y = symbol(context, Sort::index(), 1);
  for (int64_t a = -2; a <= 3; ++a)
    for (int64_t b = -2; b <= 3; ++b)
      for (Op op : {Op::Mul, Op::Div, Op::Rem}) {
        Term value = apply(op, context.index(a), context.index(b));
        if (value.isConst())
          EXPECT_EQ(ask(~(eq(x, a) & eq(y, b) & eq(apply(op, x, y), value)),
                        Precision::Linear),
                    Solver::Answer::Invalid);
      }
  EXPECT_EQ(
      ask(implies(eq(y, 1), eq(x * y, x) & eq(x % y, 0)), Precision::Linear),
      Solver::Answer::Valid);
}

TEST(Encoding, AllowsTheValueOfEachTranscendental) {
  for (Sort sort : allFloatSorts()) {
    Context context;
    Term all = context.boolean(true);
    for (uint64_t function = 0; function < numMathFunctions; ++function)
      for (uint64_t bits : cornerValues(sort)) {
        Args args(arityOf(static_cast<MathFunction>(function)), bits);
        Term value = context.intern(
            Op::Math, sort, Terms(args.size(), context.bits(sort, bits)),
            function);
        all = all &
              same(value,
                   context.bits(
                       sort,
                       compute(Op::Math, sort, sort, function, args).value()));
      }
    EXPECT_EQ(ask(~all, Precision::Exact), Solver::Answer::Invalid)
        << toString(sort);
  }
}

} // namespace

// Each rule of the algebra has a true claim and a false twin. Their inputs are
// 4-bit floats, so that both are also run on every input, in balls.

#include "test/support/Rules.h"
#include "validator/algebra/RealProver.h"
#include "validator/real/RealEvaluator.h"

using namespace tosatv;
using enum MathFunction;

namespace {

class Reals {
public:
  Reals(Harness &harness, function_ref<void(Rewrite)> credit)
      : h(harness), credit(credit) {
    h.plain.isOverReals = h.normal.isOverReals = true;
  }

  Term number() { return floatCast(h.scalar(f4), Sort::f32()); }
  Tensor vector(int64_t size) {
    Tensor narrow = h.tensor(f4, {size});
    return h.b.tensor(narrow.shape, [&](Indices i) {
      return floatCast(narrow(i), Sort::f32());
    });
  }
  Term constant(double value) { return h.plain.real(Sort::f32(), value); }
  Term sum(Term count, function_ref<Term(Term)> term) {
    return h.b.fold(count, constant(0),
                    [&](Term sum, Indices i) { return sum + term(i[0]); });
  }

  /// `error` is by how much the two may differ, as constants were rounded.
  void check(Term from, Term to, Term wrong, double error = 0) {
    EXPECT_TRUE(isProved(from, to));
    EXPECT_TRUE(neverDiffers(from, to, error));
    EXPECT_FALSE(isProved(from, wrong));
    EXPECT_FALSE(neverDiffers(from, wrong, error));
  }

private:
  bool isProved(Term from, Term to) {
    RealProver prover(h.normal, /*isThorough=*/true);
    if (!prover.refines(h.normalize(from), h.normalize(to), {}))
      return false;
    std::vector<int64_t> uses(allRewrites().size());
    prover.countUses(uses);
    for (auto [rule, count] : llvm::zip_equal(allRewrites(), uses))
      if (count > 0)
        credit(rule.rule);
    AuditTally tally;
    EXPECT_EQ(prover.audit(AuditMode::Sample, tally), "");
    return true;
  }

  /// An input on which either is undefined does not count, but some must.
  bool neverDiffers(Term from, Term to, double error) {
    bool isEverKnown = false;
    bool agrees = h.forAllInputs([&](const Inputs &inputs) {
      RealEvaluator evaluator(RealWorld::of(inputs, Slack::None), 1'000'000);
      Ball difference = evaluator.at(from).number - evaluator.at(to).number;
      isEverKnown |= difference.isKnown();
      return !difference.isKnown() ||
             (difference.lower() <= error && difference.upper() >= -error);
    });
    EXPECT_TRUE(isEverKnown);
    return agrees;
  }

  Harness &h;
  function_ref<void(Rewrite)> credit;
};

} // namespace

#define REAL_RULE(name)                                                        \
  static void check##name(Harness &h, Reals &r);                               \
  RULE(name) {                                                                 \
    auto note = [&](Rewrite rule) { credit(rule); };                           \
    Reals reals(*this, note);                                                  \
    check##name(*this, reals);                                                 \
  }                                                                            \
  static void check##name([[maybe_unused]] Harness &h, Reals &r)

REAL_RULE(ExpandPolynomial) {
  Term x = r.number(), y = r.number();
  r.check((x + y) * (x - y), x * x - y * y, x * x + y * y);
}
REAL_RULE(ChooseByIndicator) {
  Term x = r.number(), y = r.number(), p = h.scalar(i1);
  r.check(select(p, x, y) * 2, select(p, x + x, y + y),
          select(p, y + y, x + x));
}
REAL_RULE(CollectExtremes) {
  Term x = r.number(), y = r.number();
  r.check(min(x, y), -max(-y, -x), -max(y, x));
}
REAL_RULE(CombinePowers) {
  Term x = r.number(), y = r.number();
  auto root = [](Term of) { return apply(Op::Sqrt, of); };
  r.check(x / root(y) / root(y), x / y, x / root(y));
  r.check(root(x * x), abs(x), x);
}
REAL_RULE(SplitExponential) {
  Term x = r.number(), y = r.number();
  r.check(math(Exp, x - y), math(Exp, x) / math(Exp, y),
          math(Exp, x) - math(Exp, y));
  Term e = math(Exp, x * 2);
  r.check(math(Tanh, x), (e - 1) / (e + 1), (e + 1) / (e + 3));
}
REAL_RULE(SplitLogarithm) {
  Term x = r.number(), y = r.number();
  r.check(math(Log, math(Exp, x) * (y * y + 1)), x + math(Log, y * y + 1),
          x * math(Log, y * y + 1));
}
REAL_RULE(ConvertExactly) {
  Term a = h.scalar(i4), b = h.scalar(i4);
  auto real = [](Term x) { return convert(Op::SIToFP, x, Sort::f32()); };
  r.check(real(a) * real(b),
          real(resize(a, i16, false) * resize(b, i16, false)), real(a * b));
}
REAL_RULE(MaskByInfinity) {
  Term x = r.number(), p = h.scalar(i1), zero = r.constant(0);
  r.check(math(Exp, x + select(p, r.constant(-INFINITY), zero)),
          select(p, zero, math(Exp, x)), math(Exp, x));
}
REAL_RULE(DistributeSum) {
  Tensor x = r.vector(2);
  Term y = r.number(), n = h.index(0, 2),
       total = r.sum(n, [&](Term i) { return x(i); });
  r.check(r.sum(n, [&](Term i) { return x(i) * y + x(i); }), total * (y + 1),
          total * y + 1);
  r.check(r.sum(n, [&](Term i) { return x(n - 1 - i); }), total, total + y);
}
REAL_RULE(JoinSums) {
  Tensor x = r.vector(3);
  Term m = h.index(0, 2), first = r.sum(m, [&](Term i) { return x(i); });
  r.check(r.sum(m + 1, [&](Term i) { return x(i); }), first + x(m),
          first + x(h.b.index(0)));
}
REAL_RULE(RescaleSum) {
  Tensor x = r.vector(2);
  Term n = h.index(0, 2);
  auto online = [&](bool rescales) {
    Terms state = h.b.fold(
        n, {r.constant(0), r.constant(0)}, [&](ArrayRef<Term> old, Indices i) {
          Term most = max(old[0], x(i));
          return Terms{most,
                       (rescales ? old[1] * math(Exp, old[0] - most) : old[1]) +
                           math(Exp, x(i) - most)};
        });
    return state[1] * math(Exp, state[0]);
  };
  r.check(r.sum(n, [&](Term i) { return math(Exp, x(i)); }), online(true),
          online(false));
}
REAL_RULE(UnrollRealLoop) {
  Tensor x = r.vector(2);
  Term y = r.number(), first = x(h.b.index(0)), second = x(h.b.index(1));
  r.check(h.b.fold(h.b.index(2), y,
                   [&](Term old, Indices i) { return old * old + x(i); }),
          (first + y * y) * (y * y + first) + second,
          (second + y * y) * (y * y + second) + first);
}
REAL_RULE(ApplyToEqual) {
  Term x = r.number(), y = r.number();
  r.check(math(Erf, (x + y) * 2), math(Erf, x + y + y + x),
          math(Erf, x + y) * 2);
}
REAL_RULE(ClearDenominator) {
  Term x = r.number(), y = r.number(), one = r.constant(1);
  r.check(one / (x + 1) + one / (y + 1), (x + y + 2) / ((x + 1) * (y + 1)),
          (one + one) / (x + y + 2));
}
REAL_RULE(EqualCoefficients) {
  Term x = r.number();
  r.check(x / 3, x * r.constant(1.0 / 3), x * r.constant(0.3333), 1e-7);
}
REAL_RULE(DecideBySign) {
  Term x = r.number(), y = r.number(), zero = r.constant(0);
  r.check(select(zero < x * x + math(Exp, y), x, y), x,
          select(zero < x * x, x, y));
}

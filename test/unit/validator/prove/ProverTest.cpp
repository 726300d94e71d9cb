// The prover's rules. What it proves is run on every input, and each claim has
// a false twin that it must not prove.

#include "validator/prove/Prover.h"
#include "test/support/Rules.h"
#include "validator/prove/Contradictions.h"
#include "validator/prove/Sizes.h"

using namespace tosatv;

namespace {

/// Claims are plain terms, and hold wherever the status `given` passes.
struct Claims {
  Claims(Harness &h, Term given = {})
      : h(h), given(given ? given : h.plain.ok()) {}

  std::unique_ptr<Prover> makeProver() const {
    auto prover =
        std::make_unique<Prover>(h.normal, sharedSolver(), ProofOptions());
    prover->proof.facts.assume(h.normalize(given).value);
    return prover;
  }
  bool areProvedEqual(Term a, Term b) const {
    if (a.sort() == Sort::status())
      return makeProver()->prove(h.normalize(b).value);
    Normal before = h.normalize(a), after = h.normalize(b);
    return makeProver()->refines(before, after, {});
  }
  bool areAlwaysEqual(Term a, Term b) const {
    return h.forAllInputs([&](const Inputs &inputs) {
      Evaluator run(inputs, 100'000'000);
      return run.scalar(given).bits != 0 ||
             run.scalar(a).bits == run.scalar(b).bits;
    });
  }

  /// `a` equals `right`, and not `wrong`; and the prover knows which.
  void check(Term a, Term right, Term wrong) const {
    EXPECT_TRUE(areAlwaysEqual(a, right));
    EXPECT_TRUE(areProvedEqual(a, right));
    EXPECT_FALSE(areAlwaysEqual(a, wrong));
    EXPECT_FALSE(areProvedEqual(a, wrong));
  }

  Harness &h;
  Term given;
};

/// `x`, in a form that only the solver sees through.
Term disguised(Term x, Term y) { return (x | y) + (x & y) - y; }

RULE(LearnSize) {
  Term m = index(0, 9), n = index(0, 9), k = index(0, 9);
  Term condition = (m < 7) & (n >= 2) & eq(m, n) & (k < m) & ne(k, 4);
  Sizes sizes;
  for (int i = 0; i < 3; ++i)
    sizes.addSymbol({0, 9});
  crediting([&] {
    while (sizes.learn(normal, normalize(condition).value))
      ;
  });
  EXPECT_EQ(sizes.equalTo, (std::vector<size_t>{0, 0, 2}));
  EXPECT_EQ(sizes.ranges[0].high, 6);
  EXPECT_EQ(sizes.ranges[1].low, 2);
  for (auto [symbol, range, other] :
       llvm::zip_equal(symbols, sizes.ranges, sizes.equalTo))
    EXPECT_TRUE(isValid(tosatv::between(symbol, static_cast<int64_t>(range.low),
                                        static_cast<int64_t>(range.high)) &
                            eq(symbol, symbols[other]),
                        {condition}));
}
RULE(InstantiateFact) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 4), i = index(0, 3);
  Claims claims(*this, statusOf([&] {
    b.forAll(n, [&](Indices k) { require(x(k) < 0); });
  }));
  crediting(
      [&] { claims.check(yes, (i >= n) | (x(i) < 0), (i > n) | (x(i) < 0)); });
}
RULE(EvaluateClaim) {
  Term table = plain.table(tables.copy(i8, 4, {1, 3, 5, 7}));
  auto allAre = [&](int64_t remainder) {
    return statusOf([&] {
      b.forAll(b.index(4),
               [&](Indices i) { require(eq(read(table, i) & remainder, 1)); });
    });
  };
  crediting([&] { Claims(*this).check(plain.ok(), allAre(1), allAre(3)); });
}
RULE(EnumerateClaim) {
  Term x = scalar(f16);
  // With no work for the solver, only running each value decides it.
  auto isProved = [&](Term a, Term b) {
    Prover prover(normal, sharedSolver(),
                  {.solverWork = 1, .enumerationWork = 1'000'000'000});
    return prover.refines(normalize(a), normalize(b), {});
  };
  Term twice = x * 2 * 3, rare = realLike(x, 1027);
  crediting([&] {
    EXPECT_TRUE(isProved(twice, x * 6));
    EXPECT_FALSE(isProved(twice, select(eq(x + x, rare + rare), x, x * 6)));
  });
  EXPECT_TRUE(Claims(*this).areAlwaysEqual(twice, x * 6));
}
RULE(IntegerIdentity) {
  Tensor x = tensor(i2, {2}), y = tensor(i2, {2});
  Term m = index(0, 2), n = index(0, 2);
  auto sum = [&](Term count, function_ref<Term(Term)> term) {
    return b.fold(count, plain.constant(i2, 0),
                  [&](Term sum, Indices i) { return sum + term(i[0]); });
  };
  Term ofX = sum(m, [&](Term i) { return x(i); }),
       ofY = sum(n, [&](Term j) { return y(j); });
  crediting([&] {
    Claims(*this).check(
        sum(m,
            [&](Term i) {
              return sum(n, [&](Term j) { return x(i) * y(j) + x(i); });
            }),
        ofX * (ofY + fromIndex(n, i2)), ofX * (ofY + 1));
  });
}
TEST_F(Rules, AProductIsTakenByTheCasesOfAChoiceInIt) {
  Term p = scalar(i1), x = scalar(i4), z = scalar(i4), w = scalar(i4);
  Claims(*this).check((select(p, x, z) - z) * w,
                      select(p, (x - z) * w, like(x, 0)),
                      select(p, (x - z) * w, w));
}
RULE(GeneralizeClaim) {
  Term x = scalar(i4), y = scalar(i4), detail = x * y;
  crediting([&] {
    Claims(*this).check(detail, disguised(detail, y), disguised(y, detail));
  });
}
RULE(SolveClaim) {
  Term x = scalar(i4), y = scalar(i4);
  Claims claims(*this, statusOf([&] { require((x < y) & (y < 3)); }));
  crediting([&] { claims.check(yes, x < 2, x < 1); });
}

/// Folds `element` of each index, with a step whose order matters.
Term foldOf(Builder &b, Indices bounds, function_ref<Term(Indices)> element) {
  return b.fold(bounds, b.constant(i2, 1), [&](Term acc, Indices i) {
    return (acc * 2 + 1) ^ (acc >> 1) ^ element(i);
  });
}
Term sumOf(Builder &b, Indices bounds, function_ref<Term(Indices)> element) {
  return b.fold(bounds, b.constant(i2, 0),
                [&](Term acc, Indices i) { return acc + element(i); });
}

RULE(ReplaceEquals) {
  Tensor x = tensor(i2, {3});
  Term y = scalar(i2), n = index(0, 3);
  Term one = foldOf(b, n, [&](Indices i) { return x(i); }),
       other = foldOf(b, n, [&](Indices i) { return disguised(x(i), y); });
  crediting([&] { Claims(*this).check(one * y, other * y, other + y); });
}
RULE(SplitCases) {
  Tensor x = tensor(i2, {3});
  Term n = index(0, 3), m = index(0, 3);
  auto upTo = [&](Term bound) {
    return foldOf(b, bound, [&](Indices i) { return x(i); });
  };
  crediting([&] {
    Claims(*this).check(upTo(min(n, m)), select(n < m, upTo(n), upTo(m)),
                        select(n < m, upTo(m), upTo(n)));
  });
}
RULE(SplitLanes) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 3), zero = like(x(b.index(0)), 0);
  Tensor whole = b.tensor({b.index(3)}, [&](Term j) {
    return b.fold({n, b.index(2)}, zero,
                  [&](Term acc, Term, Term k) { return acc * acc - x(j + k); });
  });
  // Each lane has its own copy of the unrolled window.
  auto unrolled = [&](int64_t last) {
    return b.tensor({b.index(3)}, [&](Term j) {
      return b.fold({n}, zero, [&](Term acc, Term) {
        auto window = [&](int64_t first) {
          Term half = acc * acc - x(b.index(first));
          return half * half - x(b.index(first + 1));
        };
        return select(eq(j, 0), window(0),
                      select(eq(j, 1), window(1), window(last)));
      });
    });
  };
  auto isProved = [&](int64_t last) {
    return Claims(*this).makeProver()->refines(
        normalize(whole.data), normalize(unrolled(last).data), whole.shape);
  };
  crediting([&] {
    EXPECT_TRUE(isProved(2));
    EXPECT_FALSE(isProved(1));
  });
  Term j = index(0, 2);
  EXPECT_TRUE(Claims(*this).areAlwaysEqual(whole(j), unrolled(2)(j)));
}
RULE(SplitRange) {
  constexpr int64_t numPieces = 40;
  Term x = scalar(i8);
  Shape shape{b.index(2 * numPieces)};
  Tensor joined = b.tensor(shape, [&](Indices i) {
    Term value = x;
    for (int64_t k = numPieces; k > 0; --k)
      value = select(i[0] < 2 * k, x ^ like(x, k), value);
    return value;
  });
  auto inserted = [&](int64_t skipped) {
    return b.tensor(shape, [&](Indices i) {
      Term value = x;
      for (int64_t k = 1; k <= numPieces; ++k)
        if (k != skipped)
          value = select((i[0] >= 2 * k - 2) & (i[0] < 2 * k), x ^ like(x, k),
                         value);
      return value;
    });
  };
  auto isProved = [&](int64_t skipped) {
    return Claims(*this).makeProver()->refines(
        normalize(joined.data), normalize(inserted(skipped).data), shape);
  };
  crediting([&] {
    EXPECT_TRUE(isProved(0));
    for (int64_t skipped :
         {int64_t(1), numPieces / 2, numPieces / 2 + 1, numPieces})
      EXPECT_FALSE(isProved(skipped));
  });
  Term i = index(0, 2 * numPieces - 1);
  EXPECT_TRUE(Claims(*this).areAlwaysEqual(joined(i), inserted(0)(i)));
}
RULE(CompareMembers) {
  Term x = scalar(i2), y = scalar(i2), p = index(0, 1) > 0;
  auto padded = [&](int64_t padding) {
    return max(max(select(p, x, like(x, padding)), y), 0);
  };
  crediting([&] {
    Claims(*this).check(select(p, max(max(y, 0), x), max(y, 0)), padded(-1),
                        padded(1));
  });
}
RULE(ProveForAll) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 3);
  auto allBelow = [&](Term bound, int64_t limit) {
    return statusOf(
        [&] { b.forAll(bound, [&](Indices i) { require(x(i) < limit); }); });
  };
  crediting([&] {
    Claims(*this, allBelow(n, 0))
        .check(plain.ok(), allBelow(n, 1), allBelow(n + 1, 1));
  });
}
RULE(UnrollLoop) {
  Tensor x = tensor(i2, {3});
  auto at = [&](int64_t i) { return x(b.index(i)); };
  Term n = index(2, 3);
  crediting([&] {
    Claims(*this).check(sumOf(b, n, [&](Indices i) { return x(i); }),
                        at(0) + at(1) + select(n > 2, at(2), like(at(2), 0)),
                        at(0) + at(1) + at(2));
  });
}
RULE(CheckEveryState) {
  Tensor x = tensor(i2, {3});
  auto always = [&](function_ref<Term(Term, Term)> condition) {
    return statusOf([&] {
      b.fold(x.shape, b.constant(i2, 0), [&](Term acc, Indices i) {
        require(condition(acc, x(i)));
        return mix(acc, x(i));
      });
    });
  };
  crediting([&] {
    Claims(*this).check(
        plain.ok(),
        always([](Term acc, Term y) { return eq(disguised(acc, y), acc); }),
        always([](Term acc, Term y) { return ne(acc & y, -1); }));
  });
}
RULE(MatchInLockStep) {
  Tensor x = tensor(i2, {3});
  Term y = scalar(i2), n = index(0, 2);
  auto hidden = [&](Indices i) { return disguised(x(i), y); };
  crediting([&] {
    Claims(*this).check(foldOf(b, n, [&](Indices i) { return x(i); }),
                        foldOf(b, n, hidden), foldOf(b, n + 1, hidden));
  });
}
RULE(MatchReordered) {
  Tensor x = tensor(i2, {2, 2});
  Term m = index(0, 2), n = index(0, 2);
  auto plain = [&](Indices i) { return x(i); };
  auto swapped = [&](Indices i) { return x(i[1], i[0]); };
  crediting([&] {
    Claims(*this).check(sumOf(b, {m, n}, plain), sumOf(b, {n, m}, swapped),
                        sumOf(b, {m, n}, swapped));
  });
  EXPECT_FALSE(Claims(*this).areProvedEqual(foldOf(b, {m, n}, plain),
                                            foldOf(b, {n, m}, swapped)));
}
RULE(MatchReversed) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 3);
  auto plain = [&](Indices i) { return x(i); };
  auto backward = [&](Indices i) { return x(n - 1 - i[0]); };
  crediting([&] {
    Claims(*this).check(sumOf(b, n, plain), sumOf(b, n, backward),
                        sumOf(b, n, [&](Indices i) { return x(n - i[0]); }));
  });
  EXPECT_FALSE(Claims(*this).areProvedEqual(foldOf(b, n, plain),
                                            foldOf(b, n, backward)));
}
RULE(MatchRegrouped) {
  Tensor x = tensor(i2, {2, 2});
  Term four = b.index(4);
  crediting([&] {
    Claims(*this).check(
        foldOf(b, x.shape, [&](Indices i) { return x(i); }),
        foldOf(b, four, [&](Indices i) { return x(i[0] / 2, i[0] % 2); }),
        foldOf(b, four, [&](Indices i) { return x(i[0] % 2, i[0] / 2); }));
  });
}
RULE(MatchAfterFirstStep) {
  Tensor x = tensor(i2, {3});
  Term n = index(0, 2);
  auto greatest = [&](Term bound, int64_t start) {
    return b.fold(bound, b.constant(i8, start), [&](Term acc, Indices i) {
      return max(acc, resize(x(i), i8));
    });
  };
  crediting([&] {
    Claims(*this).check(greatest(n + 1, -128), greatest(n + 1, -2),
                        greatest(n + 1, -1));
  });
  EXPECT_FALSE(
      Claims(*this).areProvedEqual(greatest(n, -128), greatest(n, -2)));
}
RULE(NarrowByFacts) {
  Tensor x = tensor(i2, {3});
  Term n = index(0, 3), m = index(0, 3);
  auto upTo = [&](Term bound) {
    return foldOf(b, bound, [&](Indices i) { return x(i); });
  };
  Claims claims(*this, statusOf([&] { require(n <= m); }));
  crediting([&] {
    Term narrowed =
        claims.makeProver()->proof.narrow(normalize(upTo(min(n, m))).value);
    EXPECT_EQ(narrowed, normalize(upTo(n)).value);
  });
  claims.check(upTo(n), upTo(min(n, m)), upTo(max(n, m)));
}

/// Loops over `x`, with a step whose order matters.
struct Steps {
  Term one(Term acc, Term i) const { return (acc * 2 + 1) ^ (acc >> 1) ^ x(i); }
  Term from(Term first, Term count, Term start) const {
    return b.fold(count, start,
                  [&](Term acc, Indices i) { return one(acc, first + i[0]); });
  }
  /// Unrolled by 2.
  Term pairs(Term count, Term start) const {
    return b.fold(count, start, [&](Term acc, Indices t) {
      return one(one(acc, t[0] * 2), t[0] * 2 + 1);
    });
  }

  Builder &b;
  Tensor x;
};

RULE(InductionStep) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 2), start = scalar(i2);
  Term inOrder =
      b.fold(n * 2, start, [&](Term acc, Indices i) { return max(acc, x(i)); });
  auto swapped = [&](int64_t gap) {
    return b.fold(n, start, [&](Term acc, Indices t) {
      return max(max(acc, x(t[0] * 2 + gap)), disguised(x(t[0] * 2), start));
    });
  };
  crediting([&] { Claims(*this).check(inOrder, swapped(1), swapped(0)); });
}
RULE(Induction) {
  Steps steps{b, tensor(i2, {4})};
  Term n = index(0, 4), size = index(1, 3), start = scalar(i2);
  auto tiles = [&](Term count) {
    return b.fold(count, start, [&](Term acc, Indices t) {
      return steps.from(t[0] * size, min(size, n - t[0] * size), acc);
    });
  };
  crediting([&] {
    Claims(*this).check(steps.from(b.index(0), n, start),
                        tiles(ceilDiv(n, size)), tiles(n / size));
  });
}
RULE(CutFold) {
  Steps steps{b, tensor(i2, {5})};
  Term n = index(0, 5), start = scalar(i2), most = steps.pairs(n / 2, start);
  crediting([&] {
    Claims(*this).check(steps.from(b.index(0), n, start),
                        select(eq(n % 2, 1), steps.one(most, n - 1), most),
                        most);
  });
}
RULE(RegroupReductions) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 2), start = scalar(i2);
  auto greatest = [&](Term count, int64_t stride, int64_t first, Term init) {
    return b.fold(count, init, [&](Term acc, Indices i) {
      return max(acc, x(i[0] * stride + first));
    });
  };
  auto halves = [&](int64_t init) {
    return max(greatest(n, 2, 0, start), greatest(n, 2, 1, like(start, init)));
  };
  crediting([&] {
    Claims(*this).check(greatest(n * 2, 1, 0, start), halves(-2), halves(-1));
  });
}
TEST_F(Rules, AnUnrolledLoopPassesTheChecksOfItsStretch) {
  Steps steps{b, tensor(i2, {4})};
  Term n = index(0, 2), start = scalar(i2);
  auto checked = [&](Term acc, Term i) {
    require(ne(acc, steps.x(i)));
    return steps.one(acc, i);
  };
  auto pairsFrom = [&](Term init) {
    return statusOf([&] {
      b.fold(n, init, [&](Term acc, Indices t) {
        return checked(checked(acc, t[0] * 2), t[0] * 2 + 1);
      });
    });
  };
  Term known = statusOf([&] {
    b.fold(n * 2, start,
           [&](Term acc, Indices i) { return checked(acc, i[0]); });
  });
  Claims(*this, known)
      .check(plain.ok(), pairsFrom(start), pairsFrom(start + 1));
}
RULE(MatchMaps) {
  Tensor x = tensor(i2, {2, 2});
  Term y = scalar(i2), i = index(0, 1);
  auto rows = [&](function_ref<Term(Term, Term)> element) {
    return b.tensor(b.index(2), [&](Indices row) {
      return foldOf(b, b.index(2),
                    [&](Indices k) { return element(row[0], k[0]); });
    })(i);
  };
  crediting([&] {
    Claims(*this).check(
        rows([&](Term r, Term k) { return x(r, k); }),
        rows([&](Term r, Term k) { return disguised(x(r, k), y); }),
        rows([&](Term r, Term k) { return disguised(x(k, r), y); }));
  });
}
RULE(MatchOpaque) {
  Term x = scalar(i4), y = scalar(i4);
  auto call = [&](uint64_t name, Term operand) {
    return plain.build(Op::Opaque, i8, operand, name);
  };
  Claims claims(*this);
  EXPECT_TRUE(isValid(eq(x, disguised(x, y))));
  crediting([&] {
    EXPECT_TRUE(claims.areProvedEqual(call(0, x), call(0, disguised(x, y))));
  });
  EXPECT_FALSE(claims.areProvedEqual(call(0, x), call(1, x)));
  EXPECT_FALSE(claims.areProvedEqual(call(0, x), call(0, y)));
  EXPECT_FALSE(claims.areProvedEqual(call(0, x), call(0, poisonIf(y < 0, x))));
}

TEST_F(Rules, PoisonMayBecomeAValueButNotTheReverse) {
  Term x = scalar(i4), maybe = poisonIf(x < 0, x);
  EXPECT_TRUE(Claims(*this).areProvedEqual(maybe, abs(x)));
  EXPECT_FALSE(Claims(*this).areProvedEqual(x, maybe));
}

TEST_F(Rules, AWhileLoopEndsOnlyInStepWithOneThatDoes) {
  Term x = scalar(i4), y = scalar(i4);
  auto ends = [&](function_ref<Term(Term)> step) {
    return statusOf([&] {
      b.iterate(x, [&](ArrayRef<Term> state) {
        return std::pair(ne(state[0], 0), Terms{step(state[0])});
      });
    });
  };
  Term known = ends([&](Term state) { return state + y; });
  EXPECT_TRUE(
      Claims(*this, known).areProvedEqual(plain.ok(), ends([&](Term state) {
                                            return disguised(state, y) + y;
                                          })));
  EXPECT_FALSE(
      Claims(*this, known).areProvedEqual(plain.ok(), ends([&](Term state) {
                                            return state + y * 2;
                                          })));
  EXPECT_FALSE(Claims(*this).areProvedEqual(plain.ok(), known));
}

TEST_F(Rules, AScopeForgetsItsFacts) {
  Term x = scalar(i4), small = normalize(x < 2).value,
       claim = normalize(x < 3).value;
  auto prover = Claims(*this).makeProver();
  {
    Facts::Scope given(prover->proof.facts, small);
    EXPECT_TRUE(prover->prove(claim));
    Facts::Scope aside(prover->proof.facts);
    EXPECT_FALSE(prover->prove(claim));
  }
  EXPECT_FALSE(prover->prove(claim));
}

TEST_F(Rules, TheFirstContradictionIsFound) {
  Tensor x = tensor(i8, {100});
  Term n = index(0, 100);
  auto all = [&](Term bound, function_ref<Term(Term)> condition) {
    return normalize(statusOf([&] {
             b.forAll(bound, [&](Indices i) { require(condition(x(i))); });
           }))
        .value;
  };
  auto isLow = [](Term y) { return y < 8; };
  auto isHigh = [](Term y) { return y > 7; };
  Term low = all(x.shape[0], isLow),
       odd = all(x.shape[0], [](Term y) { return eq(y & 1, 1); });
  auto prover = Claims(*this).makeProver();
  EXPECT_EQ(findContradiction(prover->proof, prover->scalars,
                              {odd, low, all(x.shape[0], isHigh), odd}),
            2);
  EXPECT_EQ(findContradiction(prover->proof, prover->scalars, {odd, low}),
            std::nullopt);
  // No index need be below `n`.
  EXPECT_EQ(
      findContradiction(prover->proof, prover->scalars, {low, all(n, isHigh)}),
      std::nullopt);
}

} // namespace

// Each rule for maps and loops: that it fires, and is right on every input of a
// small case. LoopTest.cpp tries larger ones, with mistakes, on samples.

#include "test/support/Rules.h"
#include "validator/normal/loops/Reduction.h"

using namespace tosatv;

namespace {

// Maps.

RULE(ReadOfConstant) {
  Term p = scalar(i1), x = scalar(i2), i = index(1, 2);
  Term table = plain.table(tables.copy(i2, 3, {0, 1, 2}));
  checkAll(read(select(p, splat(x, 1), table), i - i + 1),
           select(p, x, like(x, 1)));
}
RULE(ReadOfSelect) {
  Tensor s = tensor(i2, {2}), t = tensor(i2, {2});
  Term p = scalar(i1), i = index(0, 1);
  checkAll(read(select(p, s.data, t.data), i), select(p, s(i), t(i)));
}
RULE(ReadOfMap) {
  Tensor x = tensor(i2, {3});
  Term i = index(0, 2);
  Tensor reversed =
      b.tensor(x.shape, [&](Indices e) { return x(-e[0] + 2) + 1; });
  checkAll(reversed(i), x(-i + 2) + 1);
}
RULE(RenameVariables) {
  Tensor x = tensor(i2, {2, 2});
  // The inner fold must not capture the index of the outer one.
  auto nest = [&] {
    return b.fold(b.index(2), b.constant(i2, 0), [&](Term outer, Indices i) {
      return mix(outer, b.fold(b.index(2), outer, [&](Term inner, Indices j) {
        return mix(inner, x(j[0], i[0]));
      }));
    });
  };
  checkAll(nest(), nest());
}
RULE(EmptyDomain) {
  Term n = index(-2, 0), x = scalar(i2);
  checkAll(statusOf([&] { b.forAll(n, [&](Indices) { require(x < 0); }); }),
           plain.ok());
}
RULE(DropUnusedDimension) {
  Term n = index(0, 3), x = scalar(i2);
  checkAll(statusOf([&] {
             b.forAll({n, b.index(2)}, [&](Indices) { require(x < 0); });
           }),
           statusOf([&] { require((n <= 0) | (x < 0)); }));
}
RULE(UniformMap) {
  Tensor x = tensor(i2, {3});
  checkAll(b.tensor(x.shape, [&](Indices i) { return x(i) - x(i); }),
           b.tensor(x.shape, [&](Indices) { return b.constant(i2, 0); }));
}
RULE(IdentityMap) {
  Tensor x = tensor(i2, {2, 2});
  checkAll(b.tensor(x.shape, [&](Indices i) { return x(i); }), x);
}
RULE(NameFold) {
  Tensor x = tensor(i2, {2, 2});
  auto rows = [&](Term i) {
    return b.fold(b.index(2), b.constant(i2, 0),
                  [&](Term acc, Indices k) { return mix(acc, x(i, k[0])); });
  };
  Tensor plain = b.tensor(b.index(2), [&](Indices i) { return rows(i[0]); });
  checkAll(b.tensor(x.shape, [&](Indices i) { return rows(i[0]) ^ x(i); }),
           b.tensor(x.shape, [&](Indices i) { return plain(i[0]) ^ x(i); }));
}
RULE(NameLargeMap) {
  Tensor x = tensor(i4, {2});
  Tensor large = b.tensor(x.shape, [&](Indices i) {
    Term value = x(i);
    for (int step = 0; step < 40; ++step)
      value = (value >> 1) ^ (value * 3 + x(i));
    return value;
  });
  checkAll(large, large);
}
RULE(SelectSettlesStart) {
  Tensor x = tensor(i2, {2});
  Term i = index(0, 3), y = scalar(i2), z = scalar(i2);
  auto from = [&](Term start) {
    return b.fold(x.shape, start,
                  [&](Term acc, Indices k) { return mix(acc, x(k)); });
  };
  checkAll(select(i < 1, from(select(i < 2, y, z)), z),
           select(i < 1, from(y), z));
}
TEST_F(Rules, AFoldIsNeverNegativeZeroOnlyIfItsStartIsNot) {
  Term x = scalar(f8), n = index(0, 2);
  auto sums = [&](double start) {
    return b.tensor(b.index(2), [&](Indices i) {
      return b.fold(n, realLike(x, start), [&](Term acc, Indices k) {
        return acc + select(k[0] < i[0], -x, x);
      });
    });
  };
  auto plusZero = [&](const Tensor &t) {
    return b.tensor(t.shape, [&](Indices i) { return t(i) + 0; });
  };
  checkAll(plusZero(sums(0.0)), sums(0.0));
  EXPECT_TRUE(alwaysAgreesWithNormalForm(plusZero(sums(-0.0))));
}

// Loops.

RULE(SliceLoop) {
  Tensor x = tensor(i2, {3});
  Term zero = b.constant(i2, 0);
  checkAll(b.fold(x.shape, {zero, zero},
                  [&](ArrayRef<Term> acc, Indices i) {
                    return Terms{acc[0] + acc[1], mix(acc[1], x(i))};
                  })[1],
           b.fold(x.shape, zero,
                  [&](Term acc, Indices i) { return mix(acc, x(i)); }));
}
RULE(LoopNeverRuns) {
  Term x = scalar(i2), n = index(-2, 0);
  checkAll(b.fold(n, x, [&](Term acc, Indices) { return mix(acc, x); }), x);
  checkAll(b.iterate(x,
                     [&](ArrayRef<Term> acc) {
                       return std::pair(n > 0, Terms{acc[0] + 1});
                     })[0],
           x);
}
RULE(LoopRunsOnce) {
  Term x = scalar(i2), y = scalar(i2), n = index(-1, 1);
  checkAll(b.fold(n, x, [&](Term acc, Indices) { return mix(acc, y); }),
           select(n > 0, mix(x, y), x));
}
RULE(SettleAfterFirst) {
  Tensor x = tensor(i2, {2, 2});
  Term n = index(0, 2), start = scalar(i2), flag = no;
  Shape bounds{n, b.index(2)};
  checkAll(
      b.fold(bounds, {start, flag},
             [&](ArrayRef<Term> state, Indices i) {
               return Terms{select(state[1], mix(state[0], x(i)), x(i)), yes};
             })[0],
      b.fold(bounds, start, [&](Term acc, Indices i) {
        Term first = x(b.index(0), b.index(0));
        return select(eq(i[0], 0) & eq(i[1], 0),
                      select(flag, mix(start, first), first), mix(acc, x(i)));
      }));
}
RULE(MergeTwins) {
  Tensor x = tensor(i2, {3});
  Term start = scalar(i2);
  auto twins = [&](int64_t skew) {
    return b.fold(x.shape, {start, start}, [&](ArrayRef<Term> acc, Indices i) {
      return Terms{mix(acc[1], x(i)), mix(acc[0], x(i) + skew)};
    })[0];
  };
  checkAll(twins(0), b.fold(x.shape, start, [&](Term acc, Indices i) {
    return mix(acc, x(i));
  }));
  EXPECT_TRUE(alwaysAgreesWithNormalForm({twins(1), {}}));
}
RULE(SolveCounter) {
  Term m = index(-1, 2), n = index(-1, 2), start = scalar(i2), c = scalar(i2);
  Terms last = b.fold({m, n}, {start, start}, [&](ArrayRef<Term> acc, Indices) {
    return Terms{mix(acc[0], acc[1]), acc[1] + c};
  });
  checkAll(last[0], b.fold({m, n}, start, [&](Term acc, Indices i) {
    return mix(acc, start + c * fromIndex(i[0] * n + i[1], i2));
  }));
  checkAll(last[1], start + c * fromIndex(max(m, 0) * max(n, 0), i2));
}
RULE(RecomputeDelayed) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 3), zero = b.constant(i2, 0);
  auto pipelined = [&](Term loaded) {
    return b.fold(n, {zero, loaded}, [&](ArrayRef<Term> acc, Indices i) {
      return Terms{mix(acc[0], acc[1]), x(i[0] + 1)};
    })[0];
  };
  checkAll(pipelined(x(b.index(0))), b.fold(n, zero, [&](Term acc, Indices i) {
    return mix(acc, x(i));
  }));
  EXPECT_TRUE(alwaysAgreesWithNormalForm({pipelined(x(b.index(3))), {}}));
}
RULE(CountWhileLoop) {
  Term first = scalar(i4), limit = scalar(i4), zero = b.constant(i2, 0);
  auto counting = [&](int64_t stride, function_ref<Term(Term)> goesOn) {
    return b.iterate({zero, first}, [&](ArrayRef<Term> acc) {
      return std::pair(goesOn(acc[1]),
                       Terms{mix(acc[0], resize(acc[1], i2)), acc[1] + stride});
    })[0];
  };
  checkAll(
      counting(1, [&](Term i) { return i < limit; }),
      b.fold(toIndex(limit) - toIndex(first), zero, [&](Term acc, Indices k) {
        return mix(acc, resize(first + fromIndex(k[0], i4), i2));
      }));
  // Each of these ends, though its counter may wrap first.
  for (Term last :
       {counting(-1, [&](Term i) { return i > limit; }),
        counting(1, [&](Term i) { return ult(i + 3, limit); }),
        counting(-1, [&](Term i) { return ult(limit, i); }),
        counting(3, [&](Term i) { return i < limit; }),
        counting(-3, [&](Term i) { return ne(i, limit); }),
        counting(2, [&](Term i) { return i <= 3; }),
        counting(3, [&](Term i) { return i <= 5; }),
        counting(1, [&](Term i) { return (i < limit) & ne(i & 3, 2); })})
    EXPECT_TRUE(alwaysAgreesWithNormalForm({last, {}}));
}
RULE(DropInvariants) {
  Tensor x = tensor(i2, {3});
  Term zero = b.constant(i2, 0);
  checkAll(b.fold(x.shape, {zero, no},
                  [&](ArrayRef<Term> acc, Indices i) {
                    return Terms{select(acc[1], zero, mix(acc[0], x(i))),
                                 acc[1] & (x(i) < 0)};
                  })[0],
           b.fold(x.shape, zero,
                  [&](Term acc, Indices i) { return mix(acc, x(i)); }));
}
RULE(CheckHoldsInRange) {
  Tensor x = tensor(i2, {3});
  auto sumsBelow = [&](int64_t limit) {
    return statusOf([&] {
      b.fold(x.shape, b.constant(i8, 0), [&](Term acc, Indices i) {
        require(acc < limit);
        return acc + resize(x(i), i8);
      });
    });
  };
  checkAll(sumsBelow(4), plain.ok());
  EXPECT_TRUE(alwaysAgreesWithNormalForm({sumsBelow(2), {}}));
}
RULE(CheckWithoutState) {
  Tensor x = tensor(i2, {3});
  checkAll(statusOf([&] {
             b.fold(x.shape, b.constant(i2, 0), [&](Term acc, Indices i) {
               require(x(i) + acc - acc < 1);
               return mix(acc, x(i));
             });
           }),
           statusOf([&] {
             b.forAll(x.shape, [&](Indices i) { require(x(i) < 1); });
           }));
}
RULE(ElementByElement) {
  Tensor x = tensor(i2, {2}), y = tensor(i2, {2});
  Term n = index(0, 2);
  Term loop = b.fold(n, y.data, [&](Term state, Indices k) {
    return b
        .tensor(y.shape, [&](Indices e) { return mix(read(state, e), x(k)); })
        .data;
  });
  checkAll({loop, y.shape}, b.tensor(y.shape, [&](Indices e) {
    return b.fold(n, y(e), [&](Term acc, Indices k) { return mix(acc, x(k)); });
  }));
}
TEST_F(Rules, ALoopKeepsTheSizesThatItsBranchChooses) {
  Tensor start = tensor(i2, {3});
  Term isShort = scalar(i1), n = index(0, 2);
  Term loop = b.fold(n, start.data, [&](Term state, Indices) {
    auto step = [&](int64_t size) {
      return b
          .tensor(b.index(size),
                  [&](Indices e) {
                    return read(state, e) + fromIndex(min(e[0], 1), i2);
                  })
          .data;
    };
    return select(isShort, step(2), step(3));
  });
  EXPECT_TRUE(alwaysAgreesWithNormalForm(
      {loop, {select(isShort, b.index(2), b.index(3))}}));
}

/// Folds `x` from `start`, at the indices below `bound` where `guard` holds.
Term guarded(Builder &b, const Tensor &x, Term bound, Term start,
             function_ref<Term(Term)> guard) {
  return b.fold(bound, start, [&](Term acc, Indices i) {
    Term next = (acc * 3) ^ x(i);
    return guard ? select(guard(i[0]), next, acc) : next;
  });
}

RULE(HoistGuard) {
  Tensor x = tensor(i2, {3});
  Term p = scalar(i1), start = scalar(i2);
  checkAll(guarded(b, x, x.shape[0], start, [&](Term) { return p; }),
           select(p, guarded(b, x, x.shape[0], start, nullptr), start));
}
RULE(OnlyIteration) {
  Tensor x = tensor(i2, {3});
  Term e = index(-1, 7), start = scalar(i2);
  checkAll(guarded(b, x, x.shape[0], start,
                   [&](Term i) { return inBounds(e - i * 2, b.index(2)); }),
           select(inBounds(e / 2, x.shape[0]), (start * 3) ^ x(e / 2), start));
}
TEST_F(Rules, AnUnrolledBodyChangesEachElementOnce) {
  Tensor x = tensor(i2, {4});
  auto update = [&](Term old, Term at) {
    return b
        .tensor(x.shape,
                [&](Indices e) {
                  return select(eq(e[0], at), mix(read(old, at), x(at)),
                                read(old, e));
                })
        .data;
  };
  auto unrolled = [&](int64_t stride) {
    return Tensor{b.fold(b.index(2), x.data,
                         [&](Term old, Indices t) {
                           return update(update(old, t[0] * stride),
                                         t[0] * stride + 1);
                         }),
                  x.shape};
  };
  EXPECT_FALSE(normal.loopDepth(normalize(unrolled(2).data).value));
  EXPECT_TRUE(alwaysAgreesWithNormalForm(unrolled(2)));
  EXPECT_TRUE(alwaysAgreesWithNormalForm(unrolled(1)));
}
TEST_F(Rules, OnlyOneTileOfAnySizeHoldsAnElement) {
  Tensor x = tensor(i2, {3});
  Term e = index(-1, 7), size = index(-1, 3), start = scalar(i2);
  Term loop = guarded(b, x, x.shape[0], start,
                      [&](Term i) { return inBounds(e - i * size, size); });
  EXPECT_FALSE(normal.loopDepth(normalize(loop).value));
  EXPECT_TRUE(alwaysAgreesWithNormalForm({loop, {}}));
}
RULE(SplitDimension) {
  Tensor x = tensor(i2, {4});
  Term row = index(0, 1), start = scalar(i2);
  checkAll(
      guarded(b, x, x.shape[0], start, [&](Term k) { return eq(k / 2, row); }),
      b.fold(b.index(2), start, [&](Term acc, Indices j) {
        return (acc * 3) ^ x(row * 2 + j[0]);
      }));
}
RULE(TightenBound) {
  Tensor x = tensor(i2, {4});
  Term start = scalar(i2);
  checkAll(guarded(b, x, x.shape[0], start, [&](Term i) { return i < 3; }),
           guarded(b, x, b.index(3), start, nullptr));
}
RULE(KeepLastIteration) {
  Tensor x = tensor(i2, {3});
  Term n = index(0, 3), start = scalar(i2);
  checkAll(b.fold(n, start, [&](Term, Indices i) { return x(i); }),
           select(n > 0, x(n - 1), start));
}
RULE(IdempotentStep) {
  Term n = index(0, 3), p = scalar(i1), start = scalar(i1);
  checkAll(b.fold(n, start, [&](Term acc, Indices) { return acc | p; }),
           select(n > 0, start | p, start));
  Term x = scalar(i8), least = scalar(i8);
  checkAll(b.fold(n, least,
                  [&](Term acc, Indices) { return apply(Op::Max, acc, x); }),
           select(n > 0, apply(Op::Max, least, x), least));
}
RULE(SkipNeutral) {
  Tensor flags = tensor(i1, {2});
  Term x = scalar(f8), zero = like(x, 0);
  for (Op op : {Op::Add, Op::Min, Op::Max})
    checkAll(b.fold(flags.shape, zero,
                    [&](Term acc, Indices i) {
                      return apply(op, acc, select(flags(i), x, zero));
                    }),
             b.fold(flags.shape, zero, [&](Term acc, Indices i) {
               return select(flags(i), apply(op, acc, x), acc);
             }));
}
RULE(IgnoreZeroSigns) {
  Term x = scalar(f8), n = index(0, 2);
  auto sum = [&](double start, Term element) {
    return b.fold(n, realLike(x, start),
                  [&](Term acc, Indices) { return acc + element; });
  };
  checkAll(sum(0.0, (x + 0) * 3), sum(0.0, x * 3));
  EXPECT_TRUE(alwaysAgreesWithNormalForm({sum(-0.0, (x + 0) * 3), {}}));
}
RULE(StartSumAtZero) {
  Tensor x = tensor(i2, {3});
  Term start = scalar(i2);
  auto sum = [&](Term from) {
    return b.fold(x.shape, from,
                  [&](Term acc, Indices i) { return acc + x(i); });
  };
  checkAll(sum(start), start + sum(like(start, 0)));
}
RULE(MergeNest) {
  Tensor x = tensor(i2, {2, 2});
  Term n = index(0, 2), zero = b.constant(i2, 0);
  checkAll(b.fold(n, zero,
                  [&](Term outer, Indices i) {
                    return b.fold(b.index(2), outer, [&](Term acc, Indices j) {
                      return mix(acc, x(i[0], j[0]));
                    });
                  }),
           b.fold({n, b.index(2)}, zero,
                  [&](Term acc, Indices i) { return mix(acc, x(i)); }));
}
RULE(MergeSums) {
  Tensor x = tensor(i2, {2, 2});
  Term zero = b.constant(i2, 0);
  checkAll(
      b.fold(b.index(2), zero,
             [&](Term outer, Indices i) {
               return outer +
                      b.fold(b.index(2), zero, [&](Term acc, Indices j) {
                        return acc + x(i[0], j[0]);
                      });
             }),
      b.fold(x.shape, zero, [&](Term acc, Indices i) { return acc + x(i); }));
}
TEST_F(Rules, EachCombinerMergesPartialResults) {
  Tensor x = tensor(i2, {3});
  Term start = scalar(i2), partial = scalar(i2), n = index(0, 3);
  for (Combiner combine :
       {Combiner{Op::Mul}, Combiner{Op::Xor}, Combiner{Op::Or},
        Combiner{Op::Max}, Combiner{Op::Min, true}})
    for (Term init : {combine.neutral(start), partial}) {
      Term lanes = b.fold(min(n, 2), start, [&](Term outer, Indices lane) {
        return combine(
            outer,
            b.fold((n - lane[0] + 1) / 2, init, [&](Term acc, Indices i) {
              return combine(acc, x(lane[0] + i[0] * 2));
            }));
      });
      EXPECT_TRUE(alwaysAgreesWithNormalForm({lanes, {}}));
      if (init.isConst())
        EXPECT_EQ(normal.loopDepth(normalize(lanes).value), 1U);
    }
}
RULE(MergeTiles) {
  Tensor x = tensor(i2, {5});
  Term zero = b.constant(i2, 0);
  checkAll(b.fold(b.index(3), zero,
                  [&](Term outer, Indices i) {
                    return b.fold(min(-i[0] * 2 + 5, 2), outer,
                                  [&](Term acc, Indices j) {
                                    return mix(acc, x(i[0] * 2 + j[0]));
                                  });
                  }),
           b.fold(x.shape, zero,
                  [&](Term acc, Indices i) { return mix(acc, x(i)); }));
}
RULE(MergeDimensions) {
  Tensor x = tensor(i2, {4});
  Term n = index(0, 2), zero = b.constant(i2, 0);
  checkAll(
      b.fold({n, b.index(2)}, zero,
             [&](Term acc, Indices i) { return mix(acc, x(i[0] * 2 + i[1])); }),
      b.fold(n * 2, zero, [&](Term acc, Indices i) { return mix(acc, x(i)); }));
}
RULE(MergePeeled) {
  Tensor x = tensor(i2, {4});
  Term head = index(0, 2), tail = index(0, 2), zero = b.constant(i2, 0);
  auto part = [&](Term first, Term count, Term start) {
    return b.fold(count, start, [&](Term acc, Indices i) {
      return mix(acc, x(first + i[0]));
    });
  };
  checkAll(part(head, tail, part(b.index(0), head, zero)),
           part(b.index(0), head + tail, zero));
}

// Widening.

class Widening : public Rules {
protected:
  bool haveOneForm(Term from, Term to) {
    return normalize(from).value == normalize(to).value;
  }

  Tensor x = tensor(i2, {2});
  Term zero = b.constant(i2, 0);
  /// Its elements are folds, so it gets a name.
  Tensor named = b.tensor(b.index(4), [&](Indices i) {
    return b.fold(b.index(2), fromIndex(i[0], i2),
                  [&](Term acc, Indices k) { return mix(acc, x(k)); });
  });
};

TEST_F(Widening, KeepsABroadcastWhereReadsPastTheEndCancel) {
  Term size = index(1, 3), last = -size + 5;
  auto difference = [&](Indices i) { return named(last) - named(last - i[0]); };
  auto guarded = [&](Indices i) {
    return select(eq(size, 1), zero, difference(i));
  };
  EXPECT_FALSE(haveOneForm(b.tensor(size, guarded).data,
                           b.tensor(size, difference).data));
}

TEST_F(Widening, KeepsAPeeledLoopWhereReadsPastTheEndCancel) {
  auto differences = [&](int64_t count) {
    return b.fold(b.index(count), zero, [&](Term acc, Indices i) {
      return mix(acc, named(i) - named(i[0] + (-i[0] + 6) / 4));
    });
  };
  EXPECT_FALSE(
      haveOneForm(b.fold(b.index(2), differences(4),
                         [&](Term acc, Indices) { return mix(acc, zero); }),
                  differences(6)));
}

TEST_F(Widening, DropsABroadcastOfANamedMap) {
  Term size = index(0, 4);
  checkAll(b.tensor(size,
                    [&](Indices i) {
                      return select(eq(size, 1), named(b.index(0)), named(i));
                    }),
           b.tensor(size, [&](Indices i) { return named(i); }));
}

} // namespace

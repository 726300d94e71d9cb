// The rules for maps and loops, checked at every element of random nests.

#include "test/support/Harness.h"

using namespace tosatv;

namespace {

/// With `isOff`, a nest gets small mistakes, to which a rule must not be blind.
class Nests : public Harness {
public:
  Nests(uint64_t seed, bool isOff)
      : Harness(seed), element(seed % 2 ? i8 : f16), isOff(isOff) {}

  int64_t slip() {
    return isOff && between(0, 3) == 0 ? pick(std::array{-1, 1}) : 0;
  }
  /// A read that stays in bounds, whatever mistake its index holds.
  Term at(const Tensor &tensor, Terms index) {
    for (auto [i, size] : llvm::zip_equal(index, tensor.shape))
      i = isOff ? max(min(i, size - 1), 0) : i;
    return tensor(index);
  }
  /// A size of at most `limit` that is sometimes dynamic.
  Term size(int64_t limit) {
    return isOff && between(0, 2) == 0 ? index(0, limit)
                                       : b.index(between(1, limit));
  }
  Term combine(Term acc, Term x) {
    return element.isFloat() || isSum ? acc + x : acc * 3 + x;
  }

  /// The loop `state = body(state, i)` for i below `bound`.
  Tensor loop(Term bound, const Tensor &init,
              function_ref<Tensor(const Tensor &, Term)> body) {
    return {b.fold(bound, init.data,
                   [&](Term state, Indices i) {
                     return body({state, init.shape}, i[0]).data;
                   }),
            init.shape};
  }
  bool haveOneForm(const Tensor &x, const Tensor &y) {
    return normalize(x.data).value == normalize(y.data).value;
  }

  Sort element;
  bool isOff, isSum = between(0, 1) != 0;
};

class Loops : public testing::TestWithParam<bool> {
protected:
  /// `build` gives a nest and the closed form that it has when it is not off.
  static void
  checkEach(function_ref<std::pair<Tensor, Tensor>(Nests &)> build) {
    for (uint64_t seed = 0; seed < (GetParam() ? 400 : 60); ++seed) {
      Nests nests(seed, GetParam());
      auto [nest, closed] = build(nests);
      ASSERT_TRUE(nests.agreesWithNormalForm(nest, 3)) << "seed " << seed;
      ASSERT_TRUE(GetParam() || nests.haveOneForm(nest, closed))
          << "seed " << seed << ": "
          << toString(nests.normalize(nest.data).value) << "\nis not\n"
          << toString(nests.normalize(closed.data).value);
    }
  }
};

/// y[i] combined with each x[i, k].
Tensor reduceRows(Nests &n, const Tensor &x, const Tensor &y, Term columns) {
  return n.b.tensor(y.shape, [&](Indices i) {
    return n.b.fold(columns, y(i), [&](Term acc, Indices k) {
      return n.combine(acc, x(i[0], k[0]));
    });
  });
}

TEST_P(Loops, ABroadcastFromASizeToItselfIsNone) {
  checkEach([](Nests &n) {
    Tensor x = n.tensor(n.element, {5});
    Term size = n.index(1, 5), isOne = eq(size, 1 + n.slip());
    auto map = [&](bool broadcasts) {
      return n.b.tensor(size, [&](Indices i) {
        return select(isOne & n.b.boolean(broadcasts), x(n.b.index(0)) + 1,
                      x(i) + 1);
      });
    };
    return std::pair(map(true), map(false));
  });
}

TEST_P(Loops, OfStoresBecomeAMapOfFolds) {
  checkEach([](Nests &n) {
    Tensor x = n.tensor(n.element, {5, 6}), y = n.tensor(n.element, {5});
    Term rows = n.isOff ? n.size(5) : y.shape[0], columns = n.size(6);
    int64_t loadSlip = n.slip(), storeSlip = n.slip(), stride = 1 + n.slip();
    auto store = [&](const Tensor &state, Term i, Term k) {
      Term value = n.combine(n.at(state, {i * stride + loadSlip}), x(i, k));
      return n.b.tensor(state.shape, [&](Indices e) {
        return select(eq(e[0], i * stride + k * storeSlip), value, state(e));
      });
    };
    bool rowsFirst = n.between(0, 1) != 0;
    Tensor nest =
        n.loop(rowsFirst ? rows : columns, y, [&](const Tensor &outer, Term p) {
          return n.loop(rowsFirst ? columns : rows, outer,
                        [&](const Tensor &inner, Term q) {
                          return rowsFirst ? store(inner, p, q)
                                           : store(inner, q, p);
                        });
        });
    return std::pair(nest, reduceRows(n, x, y, columns));
  });
}

TEST_P(Loops, OverTilesBecomeTheWholeRange) {
  checkEach([](Nests &n) {
    Tensor x = n.tensor(n.element, {11, 13}), y = n.tensor(n.element, {11});
    Term columns = n.isOff ? n.size(13) : n.b.index(n.between(11, 13));
    int64_t height = n.between(2, 5), width = n.between(2, 5);
    std::array slips{n.slip(), n.slip(), n.slip(), n.slip(), n.slip()};
    Tensor nest = n.loop(
        ceilDiv(y.shape[0], n.b.index(height)) + slips[0], y,
        [&](const Tensor &outer, Term p) {
          return n.loop(
              ceilDiv(columns, n.b.index(width)) + slips[1], outer,
              [&](const Tensor &state, Term q) {
                Term top = p * height, left = q * (width + slips[2]);
                return n.b.tensor(y.shape, [&](Indices e) {
                  Term tile = n.b.fold(
                      min(columns - q * width, width + slips[3]), state(e),
                      [&](Term acc, Indices k) {
                        return n.combine(acc, n.at(x, {e[0], left + k[0]}));
                      });
                  return select(inBounds(e[0] - top, min(y.shape[0] - top,
                                                         height + slips[4])),
                                tile, state(e));
                });
              });
        });
    return std::pair(nest, reduceRows(n, x, y, columns));
  });
}

TEST_P(Loops, ThatArePeeledJoinUp) {
  checkEach([](Nests &n) {
    n.isSum = false;
    Tensor x = n.tensor(n.element, {1, 12}), y = n.tensor(n.element, {1});
    Term head = n.size(5) + 1, tail = n.size(5) + 1;
    int64_t gap = n.slip();
    Tensor nest = n.b.tensor({}, [&](Indices) {
      Term zero = n.b.index(0);
      Term first = n.b.fold(head, y(zero), [&](Term acc, Indices k) {
        return n.combine(acc, x(zero, k[0]));
      });
      return n.b.fold(tail, first, [&](Term acc, Indices k) {
        return n.combine(acc, n.at(x, {zero, head + k[0] + gap}));
      });
    });
    Tensor whole = reduceRows(n, x, y, head + tail);
    return std::pair(
        nest, n.b.tensor({}, [&](Indices) { return whole(n.b.index(0)); }));
  });
}

TEST_P(Loops, WithPeeledTilesJoinUp) {
  checkEach([](Nests &n) {
    n.isSum = false;
    Tensor x = n.tensor(n.element, {8, 7}), y = n.tensor(n.element, {8});
    auto piece = [&](const Tensor &state, Term top, int64_t height,
                     int64_t left, int64_t width) {
      Term last = n.b.index(height + n.slip());
      return n.b.tensor(y.shape, [&](Indices e) {
        Term tile =
            n.b.fold(n.b.index(width), state(e), [&](Term acc, Indices k) {
              return n.combine(acc, x(e[0], k[0] + left));
            });
        return select(inBounds(e[0] - top, last), tile, state(e));
      });
    };
    auto rows = [&](const Tensor &state, Term top, int64_t height) {
      return piece(piece(state, top, height, 0, 4), top, height, 4, 3);
    };
    Tensor most = n.loop(n.b.index(2), y, [&](const Tensor &state, Term p) {
      return rows(state, p * 3, 3);
    });
    return std::pair(rows(most, n.b.index(6 + n.slip()), 2),
                     reduceRows(n, x, y, x.shape[1]));
  });
}

TEST_P(Loops, OverPaddingSkipIt) {
  checkEach([](Nests &n) {
    Tensor x = n.tensor(n.element, {6});
    Op op = n.pick(std::array{Op::Add, Op::Max, Op::Min});
    Term init = n.b.constant(n.element, op == Op::Add ? 0 : n.between(-3, 3));
    Term padding = init + n.slip();
    if (n.isOff && n.between(0, 1))
      init = -init;
    auto window = [&](bool skips) {
      return n.b.tensor(x.shape, [&](Indices i) {
        return n.b.fold(n.b.index(3), init, [&](Term acc, Indices k) {
          // Products with 0 make zeros of either sign, which only some sums
          // keep.
          Term from = i[0] + k[0] - 1, isReal = inBounds(from, x.shape[0]),
               value = n.isOff && n.isSum ? x(from) * 0 : x(from);
          return skips ? select(isReal, apply(op, acc, value), acc)
                       : apply(op, acc, select(isReal, value, padding));
        }) + 0;
      });
    };
    return std::pair(window(false), window(true));
  });
}

TEST_P(Loops, ThatSumFromZeroIgnoreTheSignsOfZeros) {
  checkEach([](Nests &n) {
    Tensor x = n.tensor(f16, {8, 2});
    Term init = n.b.real(f16, n.slip() ? -0.0 : 0.0);
    auto sum = [&](bool addsZero) {
      return n.b.tensor(x.shape[0], [&](Indices i) {
        return n.b.fold(x.shape[1], init, [&](Term acc, Indices k) {
          Term zero = x(i[0], k[0]) * 0;
          return acc + (addsZero ? zero + 0 : zero) * 3;
        });
      });
    };
    return std::pair(sum(true), sum(false));
  });
}

TEST_P(Loops, OfSumsAreOneSum) {
  checkEach([](Nests &n) {
    Tensor x = n.tensor(n.isOff ? n.element : i8, {2, 20}),
           y = n.tensor(x.element(), {2});
    int64_t stride = 4 + n.slip(), start = n.slip();
    Tensor parts = n.b.tensor(n.b.indices({2, 5}), [&](Indices i) {
      return n.b.fold(n.b.index(4), n.b.constant(x.element(), start),
                      [&](Term acc, Indices k) {
                        return acc + n.at(x, {i[0], i[1] * stride + k[0]});
                      });
    });
    n.isSum = true;
    return std::pair(reduceRows(n, parts, y, n.b.index(5)),
                     reduceRows(n, x, y, n.b.index(20)));
  });
}

TEST(Folds, WithRandomGuardsKeepTheirValue) {
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    Nests n(seed, /*isOff=*/true);
    Tensor x = n.tensor(n.element, {7, 7}), flags = n.tensor(i1, {7});
    Terms bounds{n.size(5), n.size(4)};
    Term start =
        seed % 5 == 0 ? n.plain.poison(n.element) : n.scalar(n.element);
    Tensor nest = n.b.tensor(n.b.index(6), [&](Indices e) {
      return n.b.fold(
          bounds, {start, n.b.boolean(seed % 3 == 0)},
          [&](ArrayRef<Term> acc, Indices k) {
            auto mix = [&] {
              return e[0] * n.between(0, 1) + k[0] * n.between(-2, 1) +
                     k[1] * n.between(-1, 1) + n.between(-2, 2);
            };
            Term guard = n.b.boolean(true);
            for (int64_t count = n.between(0, 3); count-- > 0;) {
              Term sum = mix();
              guard =
                  guard &
                  n.pick(std::array{eq(sum, 0), sum < 0,
                                    inBounds(sum, n.b.index(n.between(1, 3))),
                                    n.at(flags, {sum})});
            }
            Term value = n.at(x, {mix(), mix()});
            Term next = n.pick(std::array{value, n.combine(acc[0], value),
                                          max(acc[0], value),
                                          select(acc[1], value, acc[0])});
            Term flag =
                n.pick(std::array{acc[1], ~acc[1], acc[1] | guard,
                                  select(guard, value < acc[0], acc[1])});
            return Terms{select(guard, next, acc[0]), flag};
          })[seed % 7 == 0];
    });
    ASSERT_TRUE(n.agreesWithNormalForm(nest, 4)) << "seed " << seed;
  }
}

TEST(Folds, PassTheirChecksExactlyWhenTheirNormalFormHolds) {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Nests n(seed, /*isOff=*/true);
    Tensor x = n.tensor(i8, {6});
    Term limit = n.b.constant(i32, n.between(0, 900)), outer = n.size(4),
         inner = n.size(6) + n.slip();
    std::vector<Term> checks = n.b.collectChecks([&] {
      n.b.forAll(outer, [&](Indices i) {
        n.b.fold(inner, like(limit, 0), [&](Term sum, Indices k) {
          Term holds =
              n.pick(std::array{sum < limit, k[0] + i[0] < n.between(0, 8),
                                n.at(x, {k[0]}) < 100});
          n.b.check(n.plain.build(Op::Require, Sort::status(), holds, 1));
          return sum + resize(n.at(x, {k[0] + i[0]}), i32, /*isUnsigned=*/true);
        });
      });
    });
    for (Term check : checks)
      for (int trial = 0; trial < 4; ++trial) {
        Inputs inputs = n.randomInputs();
        Evaluator evaluator(inputs, 1'000'000'000);
        ASSERT_EQ(evaluator.scalar(check).bits == 0,
                  evaluator.scalar(n.normalize(check).value).bits == 1)
            << "seed " << seed;
      }
  }
}

TEST(Maps, ThatAreNamedForTheirSizeKeepTheirValue) {
  Harness h;
  Tensor x = h.tensor(i32, {9});
  for (int step = 0; step < 300; ++step)
    x = h.b.tensor(x.shape, [&](Indices i) {
      return (x(i) >> 1) ^ (x((i[0] + step) % 9) * 5);
    });
  EXPECT_TRUE(h.agreesWithNormalForm(x, 2));
  EXPECT_TRUE(llvm::any_of(postOrder(h.normalize(x.data).value),
                           [](Term term) { return term.is(Op::Named); }));
}

INSTANTIATE_TEST_SUITE_P(Nest, Loops, testing::Bool(), [](const auto &info) {
  return info.param ? "Off" : "Right";
});

} // namespace

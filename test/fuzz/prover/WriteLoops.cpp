// Random loops and branches, and the ways to spell a loop.

#include "test/fuzz/prover/Writer.h"

namespace fuzz {

Items Writer::branch(const Item &condition, const Items &like,
                     const std::function<Items()> &then,
                     const std::function<Items()> &otherwise) {
  Items results = defineAll(
      like, fmt::format("scf.if {} -> ({}) {{", condition, typesOf(like)));
  yield("scf.yield", then());
  line("else {{");
  yield("scf.yield", otherwise());
  return results;
}

static std::string bindings(const Items &variables, const Items &values) {
  std::string list;
  for (size_t i = 0; i < values.size(); ++i)
    list += fmt::format("{}{} = {}", i ? ", " : "", variables[i], values[i]);
  return list;
}

/// `range` holds the start, the end and the step.
Items Writer::plainLoop(const Items &range, const Items &inits,
                        const Body &body) {
  Item counter = fresh(range[0]);
  Items state;
  for (const Item &init : inits)
    state.push_back(fresh(init));
  std::string carried = fmt::format("iter_args({}) -> ({})",
                                    bindings(state, inits), typesOf(inits));
  Items results = defineAll(
      inits, fmt::format("scf.for {} = {} to {} step {} {} : {} {{", counter,
                         range[0], range[1], range[2],
                         inits.empty() ? "" : carried, counter.element));
  yield("scf.yield", body({counter}, state));
  return results;
}

Items Writer::whileLoop(const Item &end, const Items &inits, const Body &body) {
  Items first = inits, tested, state;
  // The counter is the index, or counts down the iterations that are left.
  bool falls = style.percent(25);
  first.push_back(falls ? end : index(0));
  for (const Item &init : first) {
    tested.push_back(fresh(init));
    state.push_back(fresh(init));
  }
  Items results =
      defineAll(first, fmt::format("scf.while ({0}) : ({1}) -> ({1}) {{",
                                   bindings(tested, first), typesOf(first)));
  Item test = falls ? compare(style.pick({"sgt", "sgt", "ne", "ugt"}),
                              tested.back(), index(0))
                    : compare(style.pick({"slt", "slt", "ne", "ult"}),
                              tested.back(), end);
  yield("scf.condition(" + test.name + ")", tested);
  std::string arguments;
  for (const Item &item : state)
    arguments += fmt::format("{}{}: {}", arguments.empty() ? "" : ", ", item,
                             item.type());
  line("do {{\n^bb0({}):", arguments);
  Item counter = state.back();
  state.pop_back();
  Items next = body({falls ? arith("subi", end, counter) : counter}, state);
  next.push_back(arith(falls ? "subi" : "addi", counter, index(1)));
  yield("scf.yield", next);
  results.pop_back();
  return results;
}

/// The same iterations in other groups. Some are wrong where `end` is not
/// positive, as after a pass that checks nothing.
Items Writer::regroupedLoop(const Item &end, const Items &inits,
                            const Body &body) {
  Item zero = index(0), one = index(1);
  auto unlessEmpty = [&](const std::function<Items()> &run) {
    return style.percent(25) ? run()
                             : branch(compare("sgt", end, zero), inits, run,
                                      [&] { return inits; });
  };
  auto carrying = [&](const Item &extra, auto &&makeLoop) {
    Items wider = inits;
    wider.push_back(extra);
    Items results = makeLoop(wider);
    results.pop_back();
    return results;
  };
  switch (style.below(6)) {
  case 0: { // Unrolled, with a remainder.
    int64_t factor = style.between(2, 3);
    Item whole = arith("subi", end, arith("remsi", end, index(factor)));
    Items state =
        plainLoop({zero, whole, index(factor)}, inits, [&](auto &i, Items now) {
          for (int64_t k = 0; k < factor; ++k)
            now = body({arith("addi", i[0], index(k))}, now);
          return now;
        });
    return plainLoop({whole, end, one}, state, body);
  }
  case 1: // The first iteration peeled.
    return unlessEmpty(
        [&] { return plainLoop({one, end, one}, body({zero}, inits), body); });
  case 2: // The last.
    return unlessEmpty([&] {
      Item last = arith("subi", end, one);
      return body({last}, plainLoop({zero, last, one}, inits, body));
    });
  case 3: { // Tiles whose size depends on the length.
    Item tile = arith("addi", arith("divsi", end, index(3)), one);
    return plainLoop({zero, end, tile}, inits, [&](auto &t, auto &outer) {
      return plainLoop(
          {t[0], arith("minsi", arith("addi", t[0], tile), end), one}, outer,
          body);
    });
  }
  default: { // The index carried: counted, or made one iteration ahead.
    bool isCounted = style.percent(50);
    return carrying(zero, [&](const Items &wider) {
      return plainLoop({zero, end, one}, wider, [&](auto &i, Items state) {
        Item carried = state.back();
        state.pop_back();
        state = body({carried}, state);
        state.push_back(arith("addi", isCounted ? carried : i[0], one));
        return state;
      });
    });
  }
  }
}

/// Runs `body` for each index below `size`.
Items Writer::loop(const Size &size, const Items &inits, const Body &body) {
  Item zero = index(0), one = index(1), end = valueOf(size),
       tile = index(style.between(2, 4));
  auto at = [&](Item i, const Items &state) {
    i.below = size.name;
    return body({i}, state);
  };
  auto plain = [&](const Items &i, const Items &state) {
    return at(i[0], state);
  };
  auto guarded = [&](const Item &i, const Items &state) {
    return branch(
        compare("slt", i, end), state, [&] { return at(i, state); },
        [&] { return state; });
  };
  switch (spelling(14)) {
  case 1: // Tiles, of which the last is shorter.
  case 2:
    return plainLoop({zero, end, tile}, inits, [&](auto &t, auto &outer) {
      Item length = arith("minsi", arith("subi", end, t[0]), tile);
      return plainLoop({zero, length, one}, outer, [&](auto &j, auto &state) {
        return at(arith("addi", t[0], j[0]), state);
      });
    });
  case 3: // Whole tiles under a guard.
    return plainLoop({zero, end, tile}, inits, [&](auto &t, auto &outer) {
      return plainLoop({zero, tile, one}, outer, [&](auto &j, auto &state) {
        return guarded(arith("addi", t[0], j[0]), state);
      });
    });
  case 4: // Two pieces.
  case 5: {
    Item middle = style.percent(50)
                      ? arith("minsi", end, tile)
                      : arith("subi", end, arith("remsi", end, tile));
    return plainLoop({middle, end, one},
                     plainLoop({zero, middle, one}, inits, plain), plain);
  }
  case 6: // Too long, under a guard.
    return plainLoop(
        {zero, arith("addi", end, tile), one}, inits,
        [&](auto &i, auto &state) { return guarded(i[0], state); });
  case 7: // Shifted.
    return plainLoop({tile, arith("addi", end, tile), one}, inits,
                     [&](auto &i, auto &state) {
                       return at(arith("subi", i[0], tile), state);
                     });
  case 8: // Backwards, which is right only if the order does not matter.
    return plainLoop({zero, end, one}, inits, [&](auto &i, auto &state) {
      return at(arith("subi", arith("subi", end, one), i[0]), state);
    });
  case 9:
    return whileLoop(end, inits, plain);
  case 10:
  case 11:
  case 12:
  case 13:
    return regroupedLoop(end, inits, plain);
  default:
    return plainLoop({zero, end, one}, inits, plain);
  }
}

Items Writer::nest(const Shape &shape, const Items &inits, const Body &body,
                   const Items &outer) {
  if (outer.size() == shape.size())
    return body(outer, inits);
  if (outer.empty() && shape.size() == 2 && shape[1].known &&
      spelling(3) == 1) {
    Item width = valueOf(shape[1]);
    return loop({arith("muli", valueOf(shape[0]), width).name}, inits,
                [&](auto &k, auto &state) {
                  Items at{arith("divsi", k[0], width),
                           arith("remsi", k[0], width)};
                  at[0].below = shape[0].name;
                  at[1].below = shape[1].name;
                  return body(at, state);
                });
  }
  return loop(shape[outer.size()], inits, [&](auto &i, auto &state) {
    Items indices = outer;
    indices.push_back(i[0]);
    return nest(shape, state, body, indices);
  });
}

Size Writer::anySize() {
  if (random.percent(15))
    return fixed(random.pick({0, 1, 2, 3, 4, 4, 6, 8}));
  if (random.percent(12))
    return {arith("maxsi", leaf("index"), index(0)).name};
  return random.pick(
      find([](const Item &item) { return !item.shape.empty(); })->shape);
}

/// The next value of something that a loop carries.
Item Writer::update(const Item &old, int depth) {
  int64_t choice = random.below(15);
  if (choice < 2 && depth >= 0)
    return branch(
        guard(), {old}, [&] { return Items{update(old, depth - 1)}; },
        [&] { return Items{random.percent(80) ? old : update(old, -1)}; })[0];
  if (choice < 4 && depth > 0)
    return anyLoop({old}, depth - 1)[0];
  if (old.kind != Item::Scalar)
    return updateArray(old, depth);
  Item element = scalar(old.element, random.below(2));
  switch (choice) {
  case 4:
    return element;
  case 5:
  case 6: {
    Items parts{guard(), random.percent(70) ? combine(old, element) : element};
    return select(parts[0], parts[1], old);
  }
  case 7:
  case 8: {
    // The constant may or may not be neutral.
    Items parts{guard(), random.percent(50) ? constant(old.element, 0)
                                            : anyConstant(old.element)};
    return combine(old, select(parts[0], element, parts[1]));
  }
  case 9:
    return combine(combine(old, anyConstant(old.element)), element);
  case 10: {
    // Invariant if it starts at the constant.
    Item start = anyConstant(old.element);
    return select(compare(old.element == "f32" ? "oeq" : "eq", old, start),
                  start, element);
  }
  default:
    return combine(old, element);
  }
}

Items Writer::anyLoop(const Items &inits, int depth) {
  Items carried, buffers;
  for (const Item &init : inits)
    (init.kind <= Item::Tensor ? carried : buffers).push_back(init);
  Body body = repeatable([&](auto &, const Items &state) {
    Items next;
    for (const Item &old : state)
      next.push_back(update(old, depth));
    for (const Item &buffer : buffers)
      for (int64_t n = random.between(1, 2); n > 0; --n)
        updateArray(buffer, depth);
    return next;
  });

  if (random.percent(10)) {
    std::string type = random.pick({"i8", "index", "index"});
    return plainLoop(
        {leaf(type), leaf(type), constant(type, random.between(1, 3))}, carried,
        body);
  }
  // A bound that may be negative.
  if (random.percent(8))
    return nest({{arith("remsi", leaf("index"), index(8)).name}}, carried,
                body);
  if (random.percent(5))
    return whileLoop(valueOf(anySize()), carried, body);
  if (!inits.back().shape.empty() && random.percent(70))
    return nest(inits.back().shape, carried, body);
  return nest(random.percent(20) ? Shape{anySize(), anySize()}
                                 : Shape{anySize()},
              carried, body);
}

/// Fills a buffer and reduces a value.
Items Writer::parallelLoop() {
  Size size = anySize();
  Item init = anyConstant(mainType);
  std::string op = mainType == "f32"
                       ? "addf"
                       : random.pick({"addi", "addi", "maxsi", "xori"});
  Item buffer = allocate({"", mainType, Item::Buffer, {size}});
  Body body = repeatable([&](const Items &at, auto &) {
    write(scalar(mainType, 1), buffer, at);
    return Items{scalar(mainType, 1)};
  });
  if (spelling(1))
    return {buffer, loop(size, {init}, [&](auto &at, auto &state) {
              return Items{arith(op, state[0], body(at, {})[0])};
            })[0]};

  Item i = fresh(scalarOf("index")), a = fresh(init), b = fresh(init);
  i.below = size.name;
  Item total = define(
      init, "scf.parallel ({}) = ({}) to ({}) step ({}) init ({}) -> {} {{", i,
      index(0), size.name, index(1), init, mainType);
  line("scf.reduce({0} : {1}) {{\n^bb0({2}: {1}, {3}: {1}):", body({i}, {})[0],
       mainType, a, b);
  yield("scf.reduce.return",
        {define(a, "arith.{} {}, {} : {}", op, a, b, mainType)});
  line("}}");
  return {buffer, total};
}

} // namespace fuzz

// Random scalars, conditions and indices.

#include "test/fuzz/prover/Writer.h"

namespace fuzz {

Item Writer::arith(Text op, const Item &a, const Item &b) {
  if ((op == "minsi" || op == "maxsi") && spelling(4) == 1)
    return select(compare(op == "minsi" ? "slt" : "sge", a, b), a, b);
  bool swaps = (op.starts_with("add") || op.starts_with("mul")) && spelling(1);
  return define(a, "arith.{} {}, {} : {}", op, swaps ? b : a, swaps ? a : b,
                a.element);
}

Item Writer::compare(Text predicate, const Item &a, const Item &b) {
  return define(scalarOf("i1"), "arith.cmp{} {}, {}, {} : {}",
                a.element == "f32" ? "f" : "i", predicate, a, b, a.element);
}

Item Writer::select(const Item &condition, const Item &a, const Item &b) {
  if (spelling(4) == 1)
    return branch(
        condition, {a}, [&] { return Items{a}; }, [&] { return Items{b}; })[0];
  return define(a, "arith.select {}, {}, {} : {}", condition, a, b, a.type());
}

Item Writer::convert(const Item &value, Text type) {
  Text from = value.element;
  if (from == type)
    return value;
  bool hasIndex = from == "index" || type == "index";
  if (hasIndex && (from == "f32" || type == "f32"))
    return convert(convert(value, "i32"), type);
  const char *op =
      from == "f32"   ? "fptosi"
      : type == "f32" ? random.pick({"sitofp", "uitofp"})
      : hasIndex ? random.pick({"index_cast", "index_cast", "index_castui"})
      : from == "i32" || type == "i1" ? "trunci"
                                      : random.pick({"extsi", "extui"});
  return define(scalarOf(type), "arith.{} {} : {} to {}", op, value, from,
                type);
}

std::string Writer::anyType() {
  return random.percent(60)
             ? mainType
             : random.pick({"i1", "i8", "i32", "index", "index"});
}

Item Writer::anyConstant(Text type) {
  if (type == "f32" && random.percent(40)) {
    // -0.0, 0.5 and the infinities.
    std::string bits = random.pick(
        {"0x80000000", "0x80000000", "0x3F000000", "0x7F800000", "0xFF800000"});
    constants["%f" + bits] = bits + " : f32";
    return scalarOf(type, "%f" + bits);
  }
  return constant(type, random.percent(88)
                            ? random.pick({0, 0, 1, 1, 2, 2, 3, 4, -1})
                            : random.pick({7, 8, 31, 64, 127, -128, -2}));
}

Item Writer::leaf(Text type) {
  std::optional<Item> found = find([&](const Item &item) {
    return item.kind == Item::Scalar && item.element == type;
  });
  return found && random.percent(85) ? *found : anyConstant(type);
}

Item Writer::combine(const Item &a, const Item &b) {
  if (a.element == "f32")
    return arith(random.pick({"addf", "addf", "addf", "subf", "mulf",
                              "maximumf", "minimumf"}),
                 a, b);
  if (a.element == "i1")
    return arith(random.pick({"andi", "ori", "xori"}), a, b);
  if (random.percent(8)) {
    const char *op = random.pick({"addi", "subi", "muli"});
    return define(a, "arith.{} {}, {} overflow<{}> : {}", op, a, b,
                  random.pick({"nsw", "nuw"}), a.element);
  }
  return arith(random.percent(60)
                   ? random.pick({"addi", "addi", "addi", "subi"})
                   : random.pick({"muli", "minsi", "maxsi", "minui", "maxui",
                                  "andi", "ori", "xori"}),
               a, b);
}

Item Writer::affine() {
  Items operands{leaf("index"), leaf("index")};
  auto expression = [&] {
    int64_t scale = random.pick({1, 1, 2, 3, 4, -1}),
            other = random.pick({0, 0, 1, 1, -1, 2});
    std::string sum = fmt::format("s0 * {} + s1 * {} + {}", scale, other,
                                  random.between(-2, 3));
    const char *op = random.pick({"floordiv", "ceildiv", "mod"});
    return random.percent(50)
               ? sum
               : fmt::format("({}) {} {}", sum, op, random.between(2, 4));
  };
  std::string op = random.pick({"apply", "apply", "apply", "min", "max"}),
              results = expression();
  if (op != "apply")
    results += ", " + expression();
  return define(operands[0], "affine.{} affine_map<()[s0, s1] -> ({})>()[{}]",
                op, results, namesOf(operands));
}

Item Writer::scalar(Text type, int depth) {
  if (depth <= 0)
    return random.percent(45) ? readAny(type) : leaf(type);
  switch (random.below(12)) {
  case 0:
  case 1:
    return readAny(type);
  case 2:
    return convert(scalar(anyType(), depth - 1), type);
  case 3:
    return convert(random.percent(50) ? affine() : leaf("index"), type);
  case 4: {
    Items parts{guard(), scalar(type, depth - 1), scalar(type, 0)};
    return select(parts[0], parts[1], parts[2]);
  }
  case 5:
  case 6: {
    if (type == "i1")
      return guard();
    Items parts{scalar(type, depth - 1),
                random.percent(85)
                    ? constant(type, random.pick({1, 2, 2, 3, 4, 4, 7, -1, -3}))
                    : leaf(type)};
    return arith(type == "f32"
                     ? "divf"
                     : random.pick({"divsi", "divui", "remsi", "remui",
                                    "floordivsi", "ceildivsi", "ceildivui",
                                    "shli", "shrsi", "shrui", "muli"}),
                 parts[0], parts[1]);
  }
  case 7:
    if (depth > 1)
      return anyLoop({anyConstant(type)}, 0)[0];
    [[fallthrough]];
  default:
    Items parts{scalar(type, depth - 1), scalar(type, 0)};
    return combine(parts[0], parts[1]);
  }
}

/// Mostly about indices, since the loop rules look for those.
Item Writer::guard() {
  if (random.percent(12))
    return leaf("i1");
  if (random.percent(15)) {
    Items parts{guard(), guard()};
    return arith(random.pick({"andi", "andi", "ori"}), parts[0], parts[1]);
  }
  std::string type = random.percent(75) ? "index" : anyType();
  Items sides{type != "index"      ? scalar(type, 0)
              : random.percent(30) ? affine()
                                   : leaf(type),
              random.percent(60) ? anyConstant(type) : leaf(type)};
  return compare(type == "f32"
                     ? random.pick({"olt", "oge", "oeq", "une", "ugt"})
                     : random.pick({"eq", "eq", "ne", "slt", "slt", "sle",
                                    "sgt", "sge", "ult", "uge"}),
                 sides[0], sides[1]);
}

/// An index that is nearly always below `size`, if that is not 0.
Item Writer::position(const Size &size) {
  auto last = [&] { return arith("subi", valueOf(size), index(1)); };
  std::optional<Item> own =
      find([&](const Item &item) { return item.below == size.name; });
  if (own && random.percent(80))
    return *own;
  if (own && random.percent(50))
    return random.percent(50) ? arith("subi", last(), *own)
                              : arith("divui", *own, index(2));
  if (random.percent(20))
    return index(random.below(std::max<int64_t>(size.known.value_or(2), 1)));
  Item any = random.percent(25)   ? affine()
             : random.percent(12) ? readAny("index")
                                  : leaf("index");
  if (random.percent(15))
    return any;
  if (random.percent(50))
    return arith("remui", any, valueOf(size));
  Item natural = arith("maxsi", any, index(0));
  return arith("minsi", natural, last());
}

Items Writer::positions(const Shape &shape) {
  Items at;
  for (const Size &size : shape)
    at.push_back(position(size));
  return at;
}

Item Writer::read(const Item &array, const Items &at) {
  return define(scalarOf(array.element), "{} {}[{}] : {}",
                array.kind == Item::Tensor ? "tensor.extract" : "memref.load",
                array, namesOf(at), array.type());
}

Item Writer::readAny(Text type) {
  Item array = *find([](const Item &item) { return !item.shape.empty(); });
  // Most floats would convert to poison.
  if (array.element == "f32" && type != "f32" && random.percent(90))
    return leaf(type);
  if (array.shape.size() > 1 || random.percent(85))
    return convert(read(array, positions(array.shape)), type);

  // A read with padding around it.
  Items parts{leaf("index"), index(random.between(-2, 2)),
              anyConstant(array.element)};
  Item at = arith("addi", parts[0], parts[1]);
  Items sides{compare("sge", at, index(0)),
              compare("slt", at, valueOf(array.shape[0]))};
  return convert(branch(
                     arith("andi", sides[0], sides[1]), {parts[2]},
                     [&] { return Items{read(array, {at})}; },
                     [&] { return Items{parts[2]}; })[0],
                 type);
}

} // namespace fuzz

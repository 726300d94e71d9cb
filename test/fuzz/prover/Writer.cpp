// Names, scopes, and the frame of a function.

#include "test/fuzz/prover/Writer.h"

#include <utility>

namespace fuzz {

std::string Item::type() const {
  if (kind == Scalar)
    return element;
  std::string sizes, strides;
  for (const Size &size : shape) {
    sizes += size.known ? size.mixed() + "x" : "?x";
    strides += strides.empty() ? "?" : ", ?";
  }
  return fmt::format(
      "{}<{}{}{}>", kind == Tensor ? "tensor" : "memref", sizes, element,
      kind == View ? ", strided<[" + strides + "], offset: ?>" : "");
}

std::string namesOf(const Items &items) {
  std::string list;
  for (const Item &item : items)
    list += (list.empty() ? "" : ", ") + item.name;
  return list;
}

std::string typesOf(const Items &items) {
  std::string list;
  for (const Item &item : items)
    list += (list.empty() ? "" : ", ") + item.type();
  return list;
}

Item Writer::fresh(Item like) {
  like.name = fmt::format("%v{}", numNames++);
  like.below.clear();
  return like;
}

Items Writer::defineAll(Items like, Text op) {
  for (Item &item : like)
    item = fresh(item);
  line("{}{}{}", namesOf(like), like.empty() ? "" : " = ", op);
  return like;
}

void Writer::yield(Text op, const Items &values) {
  line("{} {} {} {}\n}}", op, namesOf(values), values.empty() ? "" : ":",
       typesOf(values));
}

Item Writer::constant(Text type, int64_t value) {
  if (type == "i1")
    value &= 1;
  std::string name = fmt::format("%c{}_{}", value, type);
  constants[name] =
      fmt::format("{}{} : {}", value, type == "f32" ? ".0" : "", type);
  return scalarOf(type, name);
}

std::optional<Item>
Writer::find(const std::function<bool(const Item &)> &fits) {
  std::vector<const Item *> found;
  for (const Item &item : scope)
    if (fits(item))
      found.push_back(&item);
  if (found.empty())
    return std::nullopt;
  int64_t one = random.below(found.size());
  return *found[std::max(one, random.below(found.size()))];
}

int64_t Writer::spelling(int others) {
  return style.percent(restyled) ? style.between(1, others) : 0;
}

Writer::Body Writer::repeatable(const Body &body) {
  return [=, this, seed = random.next(), outer = scope](const Items &indices,
                                                        const Items &state) {
    Random suspended = std::exchange(random, Random(seed));
    Items around = std::exchange(scope, outer);
    scope.insert(scope.end(), state.begin(), state.end());
    scope.insert(scope.end(), indices.begin(), indices.end());
    Items next = body(indices, state);
    scope = around;
    random = suspended;
    return next;
  };
}

std::string Writer::function(bool isAfter) {
  mainType = random.pick({"i8", "i8", "i32", "i32", "index", "f32"});
  bool hasBuffers = random.percent(20);
  Shape dynamicSizes;
  for (int64_t n = random.between(1, 3); n > 0; --n) {
    Item array =
        fresh({"", random.percent(85) ? mainType : anyType(),
               hasBuffers && random.percent(70) ? Item::Buffer : Item::Tensor});
    array.shape.resize(random.pick({1, 1, 1, 2}));
    for (Size &size : array.shape)
      if (random.percent(45))
        size = fixed(random.pick({1, 2, 3, 4, 4, 5, 6}));
    array = measure(array);
    for (const Size &size : array.shape)
      if (!size.known)
        dynamicSizes.push_back(size);
    scope.push_back(array);
  }
  for (Text type : {mainType, std::string("index"), std::string("i1")})
    if (random.percent(60))
      scope.push_back(fresh(scalarOf(type)));
  std::string arguments;
  for (const Item &argument : scope)
    arguments += fmt::format("{}{}: {}", arguments.empty() ? "" : ", ",
                             argument, argument.type());

  Items results;
  for (int n = random.pick({1, 1, 1, 2, 2, 3}); n > 0; --n)
    for (const Item &made : statement()) {
      scope.push_back(made);
      if (made.kind == Item::Buffer || made.kind == Item::View)
        results.push_back(
            tabulate(made.shape, made.element,
                     [&](auto &at, auto &) { return Items{read(made, at)}; }));
      else if (n == 1 || random.percent(60))
        results.push_back(made);
    }
  if (!dynamicSizes.empty() && random.percent(20)) {
    Item size = valueOf(random.pick(dynamicSizes)),
         least = index(random.between(1, 4));
    results.push_back(isAfter ? arith("minsi", size, least) : least);
  }
  yield("return", results);

  std::string head =
      fmt::format("func.func @f({}) -> ({}) {{\n", arguments, typesOf(results));
  for (const auto &[name, value] : constants)
    head += fmt::format("{} = arith.constant {}\n", name, value);
  return head + text;
}

} // namespace fuzz

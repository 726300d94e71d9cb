// Writes a random function as text.
//
// `random` decides what the function computes, and `style` how that is spelled:
// a loop may come out plain, tiled, split or as a while loop. So two writers
// that differ only in their style give twins. For that to hold, code that is
// chosen by `style` must neither draw from `random` nor add to `scope`.
#pragma once

#include "test/fuzz/prover/Random.h"

#include <fmt/format.h>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace fuzz {

/// An index value that is the size of a dimension, or the bound of a loop.
struct Size {
  std::string name;
  std::optional<int64_t> known = std::nullopt;

  bool operator==(const Size &) const = default;
  std::string mixed() const { return known ? std::to_string(*known) : name; }
};
using Shape = std::vector<Size>;

/// An SSA value, and what the writer knows of it.
struct Item {
  enum Kind : uint8_t { Scalar, Tensor, Buffer, View };

  std::string name = {}, element = {};
  Kind kind = Scalar;
  Shape shape = {};
  /// The name of a size that this index is below.
  std::string below = {};
  /// If set, the condition that picks this tensor's size from `branchSizes`.
  std::string branch = {};
  Shape branchSizes = {};

  std::string type() const;
};
using Items = std::vector<Item>;

std::string namesOf(const Items &items);
std::string typesOf(const Items &items);

class Writer {
public:
  /// `restyled` is how often, in percent, a thing is not spelled plainly.
  Writer(uint64_t seed, uint64_t styleSeed, int restyled)
      : random(seed), style(styleSeed), restyled(restyled) {}

  /// `isAfter` adds claims about sizes, which hold only if the checks say so.
  std::string function(bool isAfter);

private:
  using Text = const std::string &;
  /// From the indices and the carried values to the next ones.
  using Body = std::function<Items(const Items &, const Items &)>;

  // Writer.cpp
  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args &&...args) {
    text += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }
  template <typename... Args>
  Item define(Item like, fmt::format_string<Args...> format, Args &&...args) {
    return defineAll({std::move(like)},
                     fmt::format(format, std::forward<Args>(args)...))[0];
  }
  Items defineAll(Items like, Text op);
  Item fresh(Item like);
  /// Ends a region.
  void yield(Text op, const Items &values);
  Item constant(Text type, int64_t value);
  Item index(int64_t value) { return constant("index", value); }
  Size fixed(int64_t value) { return {index(value).name, value}; }
  /// Prefers what was defined last.
  std::optional<Item> find(const std::function<bool(const Item &)> &fits);
  /// 0 for the plain spelling, or else one of `others`, counted from 1.
  int64_t spelling(int others);
  /// A body that sees its arguments in scope, and is the same at each call.
  Body repeatable(const Body &body);

  // WriteScalars.cpp
  static Item scalarOf(Text type, Text name = "") { return {name, type}; }
  static Item valueOf(const Size &size) { return {size.name, "index"}; }
  Item arith(Text op, const Item &a, const Item &b);
  Item compare(Text predicate, const Item &a, const Item &b);
  Item select(const Item &condition, const Item &a, const Item &b);
  Item convert(const Item &value, Text type);
  std::string anyType();
  Item anyConstant(Text type);
  Item leaf(Text type);
  Item scalar(Text type, int depth);
  Item combine(const Item &a, const Item &b);
  Item affine();
  Item guard();
  Item position(const Size &size);
  Items positions(const Shape &shape);
  Item read(const Item &array, const Items &at);
  Item readAny(Text type);

  // WriteLoops.cpp
  Items branch(const Item &condition, const Items &like,
               const std::function<Items()> &then,
               const std::function<Items()> &otherwise);
  Items plainLoop(const Items &range, const Items &inits, const Body &body);
  Items whileLoop(const Item &end, const Items &inits, const Body &body);
  Items regroupedLoop(const Item &end, const Items &inits, const Body &body);
  Items loop(const Size &size, const Items &inits, const Body &body);
  Items nest(const Shape &shape, const Items &inits, const Body &body,
             const Items &outer = {});
  Size anySize();
  Item update(const Item &old, int depth);
  Items anyLoop(const Items &inits, int depth);
  Items parallelLoop();

  // WriteArrays.cpp
  Item anyArray(bool isTensor);
  Item measure(Item array);
  Item allocate(Item like);
  Item write(const Item &value, const Item &array, const Items &at);
  Items generic(const Items &ins, const Items &outs,
                const std::vector<std::string> &maps, const Shape &loops,
                Text iterators, const Body &body);
  Item tabulate(const Shape &shape, Text type, const Body &element);
  Item anyTable(const Shape &shape, Text type);
  std::pair<Item, std::string> window(const Item &array);
  Item slice(const Item &array);
  Item updateArray(const Item &old, int depth);
  Item ofTwoSizes();
  Item resizeInLoop();
  Item convolve();
  Item pad(const Item &tensor);
  Item reshape(const Item &tensor);
  Items reduce();
  Items scan();
  Items statement();

  // WriteBuffers.cpp
  Item viewByAddress(const Item &buffer);
  Item copyOf(const Item &buffer);
  void free(const Item &buffer);
  Items rotate();
  Items keepOne();
  Items bufferStatement();

  // WriteVectors.cpp
  /// How a transfer goes. The type of a vector is the `element` of an item.
  struct Lanes {
    Item like, padding;
    std::optional<Item> mask;
    size_t along;
    bool isInBounds;
  };
  Item transfer(const Item &array, const Items &at, const Lanes &lanes,
                const std::optional<Item> &value);
  Item changeLanes(const Item &vector, int64_t count);
  Items vectorLoop();

  Random random, style;
  int restyled;
  /// The type of most values.
  std::string mainType;
  std::string text;
  std::map<std::string, std::string> constants;
  Items scope;
  int numNames = 0;
};

} // namespace fuzz

template <> struct fmt::formatter<fuzz::Item> : formatter<string_view> {
  auto format(const fuzz::Item &item, format_context &context) const {
    return formatter<string_view>::format(item.name, context);
  }
};

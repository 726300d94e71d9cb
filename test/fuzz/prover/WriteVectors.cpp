// Random loops that take an array a few lanes at a time.

#include "test/fuzz/prover/Writer.h"

namespace fuzz {

/// A read without `value`, and else a write. It gives the vector or the array.
Item Writer::transfer(const Item &array, const Items &at, const Lanes &lanes,
                      const std::optional<Item> &value) {
  bool isRead = !value, isAround = lanes.mask && spelling(1);
  std::string op =
      fmt::format("vector.transfer_{} {}[{}]{}{} {{in_bounds = [{}], "
                  "permutation_map = affine_map<({}) -> (d{})>}} : {}, {}",
                  isRead ? "read" : "write " + value->name + ",", array,
                  namesOf(at), isRead ? ", " + lanes.padding.name : "",
                  lanes.mask && !isAround ? ", " + lanes.mask->name : "",
                  lanes.isInBounds, at.size() == 1 ? "d0" : "d0, d1",
                  lanes.along, isRead ? array.type() : lanes.like.type(),
                  isRead ? lanes.like.type() : array.type());
  Items results;
  if (isRead || array.kind == Item::Tensor)
    results.push_back(isRead ? lanes.like : array);
  if (isAround)
    op = fmt::format("vector.mask {} {{ {} }} : {} -> ({})", *lanes.mask, op,
                     lanes.mask->type(), typesOf(results));
  results = defineAll(results, op);
  return results.empty() ? array : results[0];
}

Item Writer::changeLanes(const Item &vector, int64_t count) {
  Text type = vector.element;
  std::string element =
      type.substr(type.find('x') + 1, type.size() - type.find('x') - 2);
  Item other = define(vector, "vector.broadcast {} : {} to {}", leaf(element),
                      element, type);
  switch (random.below(5)) {
  case 0:
    return vector;
  case 1: {
    std::string rows;
    for (int64_t k = 0; k < count; ++k)
      rows +=
          fmt::format("{}{}", k ? ", " : "", random.between(-1, 2 * count - 1));
    return define(vector, "vector.shuffle {0}, {1} [{2}] : {3}, {3}", vector,
                  other, rows, type);
  }
  case 2: {
    Item lane = define(scalarOf(element), "vector.extract {}[{}] : {} from {}",
                       vector, position(fixed(count)), element, type);
    lane = combine(lane, leaf(element));
    return define(vector, "vector.insert {}, {}[{}] : {} into {}", lane, vector,
                  random.below(count), element, type);
  }
  default:
    return define(vector, "arith.{} {}, {} : {}",
                  element == "f32"
                      ? random.pick({"addf", "mulf", "maximumf"})
                      : random.pick({"addi", "muli", "xori", "minsi"}),
                  vector, other, type);
  }
}

/// Updates an array in place or reduces it, along one dimension.
Items Writer::vectorLoop() {
  Item array = anyArray(/*isTensor=*/random.percent(65));
  int64_t count = random.between(1, 4),
          shift = random.pick({0, 0, 0, 0, 1, -1});
  size_t along = random.below(array.shape.size());
  Item size = valueOf(array.shape[along]);
  Size tiles{define({}, "affine.apply affine_map<()[s0] -> (s0 {} {})>()[{}]",
                    random.pick({"ceildiv", "ceildiv", "floordiv"}), count,
                    size)
                 .name};
  bool isMasked = random.percent(65),
       isInBounds = random.percent(isMasked ? 70 : 20),
       reduces = random.percent(40);
  Items inits{reduces ? leaf(array.element) : array};
  return loop(
      tiles, inits,
      repeatable([&](const Items &tile, const Items &state) -> Items {
        Items at = positions(array.shape);
        at[along] = arith("muli", tile[0], index(count));
        Lanes lanes{
            scalarOf(fmt::format("vector<{}x{}>", count, array.element)),
            leaf(array.element), std::nullopt, along, isInBounds};
        if (Item mask = scalarOf(fmt::format("vector<{}xi1>", count)); isMasked)
          lanes.mask =
              define(mask, "vector.create_mask {} : {}",
                     random.percent(85) ? arith("subi", size, at[along])
                                        : leaf("index"),
                     mask.type());
        Items from = at;
        from[along] = arith("addi", at[along], index(shift));
        Item vector = changeLanes(
            transfer(reduces || random.percent(50) ? array : state[0], from,
                     lanes, std::nullopt),
            count);
        if (!reduces)
          return {transfer(state[0], at, lanes, vector)};
        std::string op =
            fmt::format("vector.reduction <{}>, {}, {} : {} into {}",
                        array.element == "f32"
                            ? random.pick({"add", "maximumf"})
                            : random.pick({"add", "add", "maxsi", "xor"}),
                        vector, state[0], vector.type(), array.element);
        if (lanes.mask && random.percent(70))
          op = fmt::format("vector.mask {} {{ {} }} : {} -> {}", *lanes.mask,
                           op, lanes.mask->type(), array.element);
        return defineAll(state, op);
      }));
}

} // namespace fuzz

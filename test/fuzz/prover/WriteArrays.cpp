// Random statements over tensors and buffers.

#include "test/fuzz/prover/Writer.h"

namespace fuzz {

static std::string dynamicSizes(const Shape &shape) {
  Items sizes;
  for (const Size &size : shape)
    if (!size.known)
      sizes.push_back({size.name});
  return namesOf(sizes);
}

static std::string identityMap(size_t rank) {
  return rank == 1 ? "d0" : "d0, d1";
}

/// One that is in scope, or else a new one. Its rank is 1 or 2.
Item Writer::anyArray(bool isTensor) {
  std::optional<Item> found = find([&](const Item &item) {
    return !item.shape.empty() && (item.kind == Item::Tensor) == isTensor;
  });
  if (found && random.percent(85))
    return *found;
  Shape shape{anySize()};
  if (isTensor)
    return anyTable(shape, mainType);
  Item buffer = allocate({"", mainType, Item::Buffer, shape});
  nest(shape, {}, repeatable([&](const Items &at, auto &) {
         write(scalar(mainType, 0), buffer, at);
         return Items();
       }));
  return buffer;
}

/// Gives names to the dynamic sizes.
Item Writer::measure(Item array) {
  for (size_t d = 0; d < array.shape.size(); ++d)
    if (!array.shape[d].known)
      array.shape[d].name =
          define({}, "{}.dim {}, {} : {}",
                 array.kind == Item::Tensor ? "tensor" : "memref", array,
                 index(d), array.type())
              .name;
  return array;
}

Item Writer::allocate(Item like) {
  return define(like, "{}({}) : {}",
                like.kind == Item::Tensor ? "tensor.empty" : "memref.alloc",
                dynamicSizes(like.shape), like.type());
}

Item Writer::write(const Item &value, const Item &array, const Items &at) {
  if (array.kind == Item::Tensor)
    return define(array, "tensor.insert {} into {}[{}] : {}", value, array,
                  namesOf(at), array.type());
  line("memref.store {}, {}[{}] : {}", value, array, namesOf(at), array.type());
  return array;
}

/// `iterators` has a letter for each loop. The body gets all the elements.
Items Writer::generic(const Items &ins, const Items &outs,
                      const std::vector<std::string> &maps, const Shape &loops,
                      Text iterators, const Body &body) {
  std::string mapList, kinds, arguments;
  for (Text map : maps)
    mapList +=
        fmt::format("{}affine_map<({}) -> ({})>", mapList.empty() ? "" : ", ",
                    identityMap(loops.size()), map);
  for (char kind : iterators)
    kinds += fmt::format("{}\"{}\"", kinds.empty() ? "" : ", ",
                         kind == 'p' ? "parallel" : "reduction");
  Items elements, indices;
  for (const Items &operands : {ins, outs})
    for (const Item &operand : operands) {
      elements.push_back(fresh(scalarOf(operand.element)));
      arguments += fmt::format("{}{}: {}", arguments.empty() ? "" : ", ",
                               elements.back(), operand.element);
    }
  Items results = defineAll(
      outs,
      fmt::format(
          "linalg.generic {{indexing_maps = [{}], iterator_types = [{}]}} {} "
          "outs({} : {}) {{\n^bb0({}):",
          mapList, kinds,
          ins.empty() ? "" : "ins(" + namesOf(ins) + " : " + typesOf(ins) + ")",
          namesOf(outs), typesOf(outs), arguments));
  for (const Size &size : loops) {
    indices.push_back(
        define(scalarOf("index"), "linalg.index {} : index", indices.size()));
    indices.back().below = size.name;
  }
  yield("linalg.yield", body(indices, elements));
  line("-> ({})", typesOf(outs));
  return results;
}

/// The tensor whose elements `element` gives.
Item Writer::tabulate(const Shape &shape, Text type, const Body &element) {
  Item like{"", type, Item::Tensor, shape};
  int64_t way = shape.empty() ? 0 : spelling(4);
  if (way == 1 || way == 2)
    return nest(shape, {allocate(like)}, [&](auto &at, auto &state) {
      return Items{write(element(at, {})[0], state[0], at)};
    })[0];
  if (way == 3)
    return generic({}, {allocate(like)}, {identityMap(shape.size())}, shape,
                   std::string(shape.size(), 'p'),
                   [&](auto &at, auto &) { return element(at, {}); })[0];

  Items at;
  std::string arguments;
  for (const Size &size : shape) {
    at.push_back(fresh(scalarOf("index")));
    at.back().below = size.name;
    arguments += (arguments.empty() ? "" : ", ") + at.back().name + ": index";
  }
  if (way == 4 && shape.size() == 1) {
    Item shared = fresh(like),
         result = define(
             like, "scf.forall ({}) in ({}) shared_outs({} = {}) -> ({}) {{",
             at[0], shape[0].mixed(), shared, allocate(like), like.type());
    line("scf.forall.in_parallel {{\ntensor.parallel_insert_slice {} into "
         "{}[{}] [1] [1] : tensor<1x{}> into {}\n}}\n}}",
         define({}, "tensor.from_elements {} : tensor<1x{}>",
                element(at, {})[0], type),
         shared, at[0], type, like.type());
    return result;
  }
  Item result = define(
      like, "tensor.generate {} {{\n^bb0({}):", dynamicSizes(shape), arguments);
  yield("tensor.yield", element(at, {}));
  line(": {}", like.type());
  return result;
}

Item Writer::anyTable(const Shape &shape, Text type) {
  return tabulate(shape, type, repeatable([&](auto &, auto &) {
                    return Items{scalar(type, random.between(1, 2))};
                  }));
}

/// A part of `array`: its type, and the offsets, sizes and strides.
std::pair<Item, std::string> Writer::window(const Item &array) {
  Item part{"", array.element,
            array.kind == Item::Tensor ? Item::Tensor : Item::View};
  Items offsets, sizes, strides;
  for (const Size &size : array.shape) {
    int64_t stride = random.pick({1, 1, 1, 2});
    strides.push_back(index(stride));
    if (size.known > 0 && random.percent(60)) {
      int64_t offset = random.below(*size.known);
      offsets.push_back(index(offset));
      part.shape.push_back(
          fixed(random.between(1, (*size.known - offset - 1) / stride + 1)));
    } else {
      offsets.push_back(random.percent(30) ? index(0) : position(size));
      Item room =
          arith("ceildivsi", arith("subi", valueOf(size), offsets.back()),
                strides.back());
      if (random.percent(50))
        room = arith("minsi", room, index(random.between(1, 3)));
      part.shape.push_back({room.name});
    }
    sizes.push_back({part.shape.back().mixed()});
  }
  return {part, fmt::format("[{}] [{}] [{}]", namesOf(offsets), namesOf(sizes),
                            namesOf(strides))};
}

Item Writer::slice(const Item &array) {
  auto [part, where] = window(array);
  return define(part, "{} {}{} : {} to {}",
                array.kind == Item::Tensor ? "tensor.extract_slice"
                                           : "memref.subview",
                array, where, array.type(), part.type());
}

/// Gives a tensor of the same shape, or changes a buffer.
Item Writer::updateArray(const Item &old, int depth) {
  bool isTensor = old.kind == Item::Tensor;
  auto mapped = [&](const Shape &shape) {
    return tabulate(shape, old.element, repeatable([&](auto &at, auto &) {
                      Items parts{read(old, at),
                                  random.percent(50)
                                      ? convert(at[0], old.element)
                                      : scalar(old.element, 0)};
                      return Items{combine(parts[0], parts[1])};
                    }));
  };
  if (!old.branch.empty() && random.percent(70)) {
    auto arm = [&](size_t n) {
      Item sized = mapped({old.branchSizes[n]});
      return Items{define(old, "tensor.cast {} : {} to {}", sized, sized.type(),
                          old.type())};
    };
    return branch(
        scalarOf("i1", old.branch), {old}, [&] { return arm(0); },
        [&] { return arm(1); })[0];
  }
  int64_t choice = random.below(10);
  if (choice == 0 && isTensor)
    return mapped(old.shape);
  if (choice == 1 && isTensor) {
    auto [part, where] = window(old);
    part = anyTable(part.shape, old.element);
    return define(old, "tensor.insert_slice {} into {}{} : {} into {}", part,
                  old, where, part.type(), old.type());
  }
  if (choice == 0) {
    Item copy = copyOf(old);
    updateArray(copy, depth - 1);
    line("memref.copy {}, {} : {} to {}", copy, old, copy.type(), old.type());
    free(copy);
  } else if (choice == 1) {
    updateArray(slice(old), depth - 1);
  } else if (choice == 2 && !isTensor) {
    branch(
        guard(), {},
        [&] {
          updateArray(old, depth - 1);
          return Items();
        },
        [] { return Items(); });
  } else {
    Items at = positions(old.shape);
    return write(update(read(old, at), std::min(depth, 1)), old, at);
  }
  return old;
}

Item Writer::ofTwoSizes() {
  Item either{"", mainType, Item::Tensor, {Size()}},
      condition = random.percent(50) ? leaf("i1") : guard();
  Items arms;
  Shape sizes{fixed(random.between(1, 3)), fixed(random.between(2, 5))};
  if (random.percent(30))
    std::swap(sizes[0], sizes[1]);
  for (const Size &size : sizes) {
    Item sized{"", mainType, Item::Tensor, {size}};
    sized = random.percent(30) ? anyTable({size}, mainType)
                               : define(sized, "tensor.splat {} : {}",
                                        leaf(mainType), sized.type());
    arms.push_back(define(either, "tensor.cast {} : {} to {}", sized,
                          sized.type(), either.type()));
  }
  either = select(condition, arms[0], arms[1]);
  either = measure(either);
  either.branch = condition.name;
  either.branchSizes = sizes;
  return either;
}

/// A loop whose tensor may grow or shrink in each iteration.
Item Writer::resizeInLoop() {
  auto table = [&](const Item &size) {
    return anyTable({{arith("maxsi", size, index(0)).name}}, mainType);
  };
  Items inits{table(valueOf(anySize()))};
  Body body = repeatable([&](const Items &at, const Items &state) {
    // It replaces the entry that has the first iteration's size.
    Item old = scope[scope.size() - 2] = measure(state[0]);
    Item size = random.percent(70) ? valueOf(old.shape[0]) : at[0];
    return Items{table(arith("addi", size, index(random.between(-1, 1))))};
  });
  return measure(loop(anySize(), inits, body)[0]);
}

/// A Linalg op that reads its input, or writes its output, through a window.
Item Writer::convolve() {
  int64_t stride = random.between(1, 2), width = random.between(1, 3);
  Size count = anySize();
  // MLIR's verifier rejects a window over a static size of 0.
  if (count.known == 0)
    count = fixed(1);
  Size span =
      count.known
          ? fixed(*count.known * stride + width)
          : Size{arith("addi", arith("muli", valueOf(count), index(stride)),
                       index(width))
                     .name};
  Items tables{anyTable({fixed(width)}, mainType), anyTable({span}, mainType),
               anyTable({count}, mainType)};
  std::vector<std::string> maps{"d1", fmt::format("d0 * {} + d1", stride),
                                "d0"};
  bool scatters = random.percent(40);
  if (scatters) {
    std::swap(tables[1], tables[2]);
    std::swap(maps[1], maps[2]);
  }
  return generic({tables[0], tables[1]}, {tables[2]}, maps,
                 {count, fixed(width)}, scatters ? "rr" : "pr",
                 repeatable([&](auto &, const Items &x) {
                   return Items{combine(x[2], combine(x[0], x[1]))};
                 }))[0];
}

Item Writer::pad(const Item &tensor) {
  Item padded{"", tensor.element, Item::Tensor};
  Items lows, highs;
  for (const Size &size : tensor.shape) {
    int64_t low = random.below(3), high = random.below(3);
    lows.push_back({std::to_string(low)});
    highs.push_back({std::to_string(high)});
    padded.shape.push_back(
        size.known
            ? fixed(*size.known + low + high)
            : Size{arith("addi", valueOf(size), index(low + high)).name});
  }
  Item value = leaf(tensor.element);
  padded =
      define(padded, "tensor.pad {} low[{}] high[{}] {{\n^bb0({}):", tensor,
             namesOf(lows), namesOf(highs),
             lows.size() == 1 ? "%i: index" : "%i: index, %j: index");
  yield("tensor.yield", {value});
  line(": {} to {}", tensor.type(), padded.type());
  return padded;
}

/// From rank 1 to rank 2, or back.
Item Writer::reshape(const Item &tensor) {
  Item other{"", tensor.element, Item::Tensor};
  const Size &first = tensor.shape[0], &last = tensor.shape.back();
  if (tensor.shape.size() == 2) {
    other.shape = {
        first.known && last.known
            ? fixed(*first.known * *last.known)
            : Size{arith("muli", valueOf(first), valueOf(last)).name}};
    return define(other, "tensor.collapse_shape {} [[0, 1]] : {} into {}",
                  tensor, tensor.type(), other.type());
  }
  int64_t width = random.between(2, 3);
  while (first.known && *first.known % width != 0)
    --width;
  other.shape = {first.known
                     ? fixed(*first.known / width)
                     : Size{arith("divui", valueOf(first), index(width)).name},
                 fixed(width)};
  return define(other,
                "tensor.expand_shape {} [[0, 1]] output_shape [{}, {}] : {} "
                "into {}",
                tensor, other.shape[0].mixed(), width, tensor.type(),
                other.type());
}

/// A Linalg op, which reduces none, some or all of its input's dimensions.
Items Writer::reduce() {
  Items ins{anyArray(/*isTensor=*/true)};
  Shape loops = ins[0].shape, kept;
  std::vector<std::string> maps{identityMap(loops.size())};
  // Sizes that are not the same value make the run assume that they are equal.
  if (std::optional<Item> second = find([&](const Item &item) {
        return item.kind == Item::Tensor && item.shape.size() == 1 &&
               (item.shape[0] == loops[0] || !item.shape[0].known);
      })) {
    ins.push_back(*second);
    maps.emplace_back("d0");
  }
  std::string iterators, map;
  for (size_t d = 0; d < loops.size(); ++d) {
    iterators += random.pick({'p', 'r'});
    if (iterators.back() == 'p') {
      map += fmt::format("{}d{}", kept.empty() ? "" : ", ", d);
      kept.push_back(loops[d]);
    }
  }
  maps.push_back(map);
  Item init = leaf(mainType),
       out = allocate({"", mainType, Item::Tensor, kept});
  out = define(out, "linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}", init,
               mainType, out, out.type());
  return generic(ins, {out}, maps, loops, iterators,
                 repeatable([&](auto &, const Items &elements) {
                   Item next = update(elements.back(), 0);
                   return Items{combine(next, convert(elements[0], mainType))};
                 }));
}

/// A Linalg op with a running index as one output, which it reads a table by.
Items Writer::scan() {
  Size size = random.percent(70) ? fixed(random.between(2, 5)) : anySize();
  Item table = anyArray(/*isTensor=*/true),
       start = define({"", "index", Item::Tensor},
                      "arith.constant dense<{}> : tensor<index>",
                      random.pick({0, 0, 1}));
  return generic(
      {}, {start, allocate({"", mainType, Item::Tensor, {size}})}, {"", "d0"},
      {size}, "r", [&](auto &i, auto &running) {
        return repeatable([&](const Items &at, const Items &state) {
          Items where = positions(table.shape);
          where[0] =
              arith(random.pick({"subi", "subi", "addi"}), at[0], state[0]);
          Item jump = convert(read(table, where), "index");
          return Items{arith("addi", state[0], jump), scalar(mainType, 1)};
        })(i, {running[0]});
      });
}

Items Writer::statement() {
  switch (random.below(38)) {
  case 0:
    return {scalar(anyType(), 3)};
  case 1:
  case 2:
    return {anyTable(random.percent(30) ? Shape{anySize(), anySize()}
                                        : Shape{anySize()},
                     mainType)};
  case 3:
    return {slice(anyArray(random.percent(70)))};
  case 4:
    return {pad(anyArray(/*isTensor=*/true))};
  case 5:
    return {reshape(anyArray(/*isTensor=*/true))};
  case 6:
    return {updateArray(anyArray(random.percent(70)), 1)};
  case 7:
  case 8:
  case 9:
    return reduce();
  case 10:
    return scan();
  case 11:
    return parallelLoop();
  case 12:
    return {resizeInLoop()};
  case 13:
    return {convolve()};
  case 14:
  case 15: {
    Items inits{ofTwoSizes()};
    return loop(anySize(), inits, repeatable([&](auto &, const Items &state) {
                  return Items{update(state[0], 0)};
                }));
  }
  case 16:
  case 17:
  case 18: {
    Item buffer = anyArray(/*isTensor=*/false);
    anyLoop({buffer}, 1);
    return {buffer};
  }
  case 19:
  case 20:
  case 21:
  case 22:
  case 23:
    return bufferStatement();
  case 24:
  case 25:
  case 26:
  case 27:
  case 28:
    return vectorLoop();
  default:
    Items inits;
    for (int n = random.pick({1, 1, 1, 2, 2, 3}); n > 0; --n)
      inits.push_back(random.percent(30)   ? anyArray(/*isTensor=*/true)
                      : random.percent(50) ? anyConstant(anyType())
                                           : leaf(anyType()));
    return anyLoop(inits, 1);
  }
}

} // namespace fuzz

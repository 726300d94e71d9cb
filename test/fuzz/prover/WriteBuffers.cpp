// Random statements over addresses, aliases and lifetimes.

#include "test/fuzz/prover/Writer.h"

namespace fuzz {

/// A view of rank 1 that takes no notice of the rows of `buffer`.
Item Writer::viewByAddress(const Item &buffer) {
  Item view{"", buffer.element, Item::View, {fixed(random.between(1, 3))}},
      offset = random.percent(50) ? index(random.below(4))
                                  : position(buffer.shape[0]),
      stride = random.percent(70) ? index(random.pick({1, 1, 1, 2, 3, 0, -1}))
                                  : valueOf(buffer.shape.back());
  return define(view,
                "memref.reinterpret_cast {} to offset: [{}], sizes: [{}], "
                "strides: [{}] : {} to {}",
                buffer, offset, view.shape[0].mixed(), stride, buffer.type(),
                view.type());
}

Item Writer::copyOf(const Item &buffer) {
  Item copy = allocate({"", buffer.element, Item::Buffer, buffer.shape});
  line("memref.copy {}, {} : {} to {}", buffer, copy, buffer.type(),
       copy.type());
  return copy;
}

void Writer::free(const Item &buffer) {
  if (spelling(1))
    line("bufferization.dealloc ({} : {}) if ({})", buffer, buffer.type(),
         constant("i1", 1));
  else
    line("memref.dealloc {} : {}", buffer, buffer.type());
}

/// A loop that passes two buffers on, in one of several ways.
Items Writer::rotate() {
  Item first = copyOf(anyArray(/*isTensor=*/false)), second = copyOf(first);
  updateArray(second, 0);
  Items inits{first, random.percent(15) ? first : second};
  int64_t way = random.below(6);
  bool namesFirst = random.percent(20);
  Items last = loop(
      anySize(), inits, repeatable([&](auto &, const Items &state) -> Items {
        updateArray(random.pick(state), 0);
        if (namesFirst)
          updateArray(first, 0);
        if (way < 2)
          return {state[1], state[way == 0 ? 0 : 1]};
        if (way == 2)
          return {select(guard(), state[0], state[1]), state[0]};
        Item renewed = copyOf(state[0]);
        if (way == 3)
          free(state[0]);
        return way == 5 ? Items{state[1], renewed} : Items{renewed, state[1]};
      }));
  if (way != 3 && random.percent(50))
    last.push_back(first);
  return last;
}

/// Frees one of two buffers, unless it is the one that is kept.
Items Writer::keepOne() {
  Item first = copyOf(anyArray(/*isTensor=*/false)), second = copyOf(first),
       kept = select(guard(), first, second), frees = guard();
  updateArray(kept, 1);
  return {kept,
          define(scalarOf("i1"),
                 "bufferization.dealloc ({0}, {1} : {2}, {2}) if ({3}, {4}) "
                 "retain ({5} : {2})",
                 first, second, first.type(), frees, constant("i1", 1), kept)};
}

Items Writer::bufferStatement() {
  switch (random.below(7)) {
  case 0:
  case 1: {
    Item buffer = copyOf(anyArray(/*isTensor=*/false)),
         view = viewByAddress(buffer);
    updateArray(view, 1);
    return {buffer};
  }
  case 2: {
    Item first = copyOf(anyArray(/*isTensor=*/false)), second = copyOf(first);
    updateArray(select(guard(), first, second), 1);
    return {first, second};
  }
  case 3:
    return keepOne();
  case 4: {
    Item buffer = copyOf(anyArray(/*isTensor=*/false)),
         tensor{"", buffer.element, Item::Tensor, buffer.shape};
    updateArray(buffer, 0);
    tensor = define(tensor, "bufferization.to_tensor {} : {} to {}", buffer,
                    buffer.type(), tensor.type());
    Item element = read(tensor, positions(tensor.shape));
    updateArray(buffer, 0);
    return {element, buffer};
  }
  default:
    return rotate();
  }
}

} // namespace fuzz

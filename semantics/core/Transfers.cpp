// The DMA ops of the memref and affine dialects.
//
// A transfer is modelled as a copy at its start. That is one way for `before`
// to run. It is the only way for `after` if nothing touches memory until the
// wait.

#include "semantics/core/Affine.h"
#include "semantics/translate/memory/Addresses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using affine::AffineDmaStartOp;
using affine::AffineDmaWaitOp;

namespace tosatv {

static Terms tagIndexOf(Translator &b, auto op) {
  if constexpr (requires { op.getTagMap(); })
    return addressOf(b, op.getTagMap(), op.getTagIndices());
  else
    return b.indicesOf(op.getTagIndices());
}

template <typename Wait> static bool isAwaitedAtOnce(auto start) {
  Operation *next = start->getNextNode();
  while (next && isMemoryEffectFree(next))
    next = next->getNextNode();
  auto wait = dyn_cast_or_null<Wait>(next);
  if constexpr (requires { start.getTagMap(); })
    if (wait && wait.getTagMap() != start.getTagMap())
      return false;
  return wait && wait.getTagMemRef() == start.getTagMemRef() &&
         llvm::equal(wait.getTagIndices(), start.getTagIndices()) &&
         wait.getNumElements() == start.getNumElements();
}

template <typename Wait>
static void transfer(Translator &b, auto op, Indices from, Indices to) {
  Object source = b[op.getSrcMemRef()], target = b[op.getDstMemRef()];
  auto spaceOf = [&](Value memref) {
    Attribute space = cast<MemRefType>(memref.getType()).getMemorySpace();
    if (space && !isa<IntegerAttr>(space))
      b.unsupported("a memory space that is no number");
    return space ? cast<IntegerAttr>(space).getInt() : 0;
  };
  if (b.elementOf(op.getSrcMemRef()) != b.elementOf(op.getDstMemRef()))
    b.unsupported("a change of element type");
  Term count = b.indexOf(op.getNumElements());
  b.require(count >= 0, "a size must not be negative");
  Shape shape{count};
  Layout read{source.layout.addressOf(from), {b.index(1)}},
      written{target.layout.addressOf(to), {b.index(1)}};
  if (op.isStrided()) {
    Term run = b.indexOf(op.getNumElementsPerStride()),
         stride = b.indexOf(op.getStride());
    int64_t gain = spaceOf(op.getDstMemRef()) - spaceOf(op.getSrcMemRef());
    if (gain == 0 || !(run > 0).isTrue() || !(count % run).isValue(0))
      b.unsupported(
          "a stride within one memory space, or with runs that may be partial");
    // The stride is for the slower space, which has the lower number.
    shape = {count / run, run};
    read.strides = {gain > 0 ? stride : run, b.index(1)};
    written.strides = {gain > 0 ? run : stride, b.index(1)};
  }
  b.requireSufficient(inBounds(b.context, from, source.shape) &
                          inBounds(b.context, to, target.shape),
                      "a transfer must start in bounds");
  // A copy checks each other overlap.
  if (b.memory.mayOverlap(source, target))
    b.requireSufficient(ne(read.offset, written.offset),
                        "a transfer must not be onto itself");
  b.memory.copy(guessViewAt(b, source, shape, read),
                guessViewAt(b, target, shape, written));

  Sort tag = b.elementOf(op.getTagMemRef());
  std::string name;
  llvm::raw_string_ostream(name)
      << "the state of a tag of " << op.getTagMemRef().getType();
  b.memory.store(b[op.getTagMemRef()], tagIndexOf(b, op),
                 b.unknown(name, b.context.bits(tag, 0)));
  if (b.side == Side::After)
    b.requireSufficient(b.boolean(isAwaitedAtOnce<Wait>(op)),
                        "a transfer must end before memory is touched again");
}

/// A wait for a transfer that never started would not end.
template <typename Start, typename Wait>
static void wait(Translator &b, Wait op) {
  b.memory.load(b[op.getTagMemRef()], tagIndexOf(b, op));
  Operation *last = op->getPrevNode();
  while (last && isMemoryEffectFree(last))
    last = last->getPrevNode();
  auto start = dyn_cast_or_null<Start>(last);
  if (b.side == Side::After)
    b.requireSufficient(b.boolean(start && isAwaitedAtOnce<Wait>(start)),
                        "a wait must follow its transfer");
}

void addTransferOps(OpTable &ops) {
  StringRef limit = "in `after`, its wait comes next";
  ops.add("memref dialect",
          [](Translator &b, memref::DmaStartOp op) {
            transfer<memref::DmaWaitOp>(b, op, b.indicesOf(op.getSrcIndices()),
                                        b.indicesOf(op.getDstIndices()));
          })
      .limit = limit;
  ops.add("affine dialect",
          [](Translator &b, AffineDmaStartOp op) {
            transfer<AffineDmaWaitOp>(
                b, op, addressOf(b, op.getSrcMap(), op.getSrcIndices()),
                addressOf(b, op.getDstMap(), op.getDstIndices()));
          })
      .limit = limit;

  ops.add("memref dialect", wait<memref::DmaStartOp, memref::DmaWaitOp>);
  ops.add("affine dialect", wait<AffineDmaStartOp, AffineDmaWaitOp>);

  ops.reads<AffineDmaStartOp>({"src_map", "dst_map", "tag_map"});
  ops.reads<AffineDmaWaitOp>({"tag_map"});
}

} // namespace tosatv

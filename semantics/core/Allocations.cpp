// The ops of the memref dialect that make buffers and end their lives.

#include "semantics/core/Affine.h"
#include "semantics/core/Tensor.h"
#include "semantics/translate/Symbols.h"
#include "semantics/translate/memory/Addresses.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace tosatv {

static Object getGlobal(Translator &b, memref::GetGlobalOp op) {
  if (std::optional<Object> memref = b.memory.global(op.getName()))
    return *memref;
  auto global = lookUpSymbol<memref::GlobalOp>(op, op.getNameAttr().getAttr());
  ElementsAttr value = global.getConstantInitValue();
  if (!value)
    b.unsupported("a constant global without contents");
  Object memref = b.memory.allocate(b.constantTensor(value), Buffer::Constant,
                                    op.getType());
  b.memory.align(memref, global.getAlignment());
  return memref;
}

static Object allocateBlank(Translator &b, Sort element, Shape shape,
                            Buffer::Kind kind) {
  Term blank = splat(b.context.poison(element), shape.size());
  return b.memory.allocate({blank, std::move(shape)}, kind);
}

/// A buffer whose indices are the results of the layout's map, for a layout
/// that may put two elements at one address.
static Object allocateThroughMap(Translator &b, MemRefType type,
                                 const Shape &shape, const Terms &symbols,
                                 Buffer::Kind kind) {
  AffineMap map = type.getLayout().getAffineMap();
  IndexMap window;
  window.toSource = [=, &b](Indices i) {
    Terms operands(i), address;
    operands.append(symbols);
    b.collectChecks(
        [&] { address = applyAffineMap(b, map, operands, /*wraps=*/false); });
    return address;
  };
  window.fromSource = [=, &b, toSource = window.toSource](Indices element) {
    return searchSource(b, shape, toSource, element);
  };
  window.mayRepeat = b.boolean(true);
  Terms sizes = b.fold(
      shape, Terms(map.getNumResults(), b.index(0)),
      [&](ArrayRef<Term> old, Indices i) {
        Terms operands(i);
        operands.append(symbols);
        Terms next = applyAffineMap(b, map, operands, /*wraps=*/false);
        for (auto [size, sofar] : llvm::zip_equal(next, old)) {
          b.requireSufficient(size >= 0, "an address must not be negative");
          size = max(size + 1, sofar);
        }
        return next;
      });
  Object whole = allocateBlank(b, *sortOf(type.getElementType()), sizes, kind);
  b.memory.bufferOf(whole).isStrided = false;
  // Nothing may ask for the strides of a type that has none.
  return b.memory.view(whole, shape, Layout::rowMajor(b.context, shape),
                       window);
}

/// For a layout that is an offset plus a multiple of each index.
static Object allocateStrided(Translator &b, MemRefType type,
                              const Shape &shape, ArrayRef<Term> symbols,
                              Buffer::Kind kind) {
  auto addressOf = [&](std::optional<size_t> step) {
    Terms operands(shape.size(), b.index(0));
    if (step)
      operands[*step] = b.index(1);
    llvm::append_range(operands, symbols);
    return applyAffineMap(b, type.getLayout().getAffineMap(), operands,
                          /*wraps=*/false)[0];
  };
  Layout layout;
  if (isa<StridedLayoutAttr>(type.getLayout()))
    // Its symbols are the dynamic offset and strides, in that order.
    layout = b.memory.layoutOf(type, shape, [&](std::optional<size_t>) {
      return symbols.consume_front();
    });
  else
    layout = b.memory.layoutOf(type, shape, [&](std::optional<size_t> d) {
      return d ? addressOf(d) - addressOf({}) : addressOf({});
    });
  Term extent = layout.offset + 1;
  for (auto [size, stride] : llvm::zip_equal(shape, layout.strides))
    extent = extent + max(size - 1, 0) * max(stride, 0);
  extent = max(extent, 0);
  Object whole =
      allocateBlank(b, *sortOf(type.getElementType()), {extent}, kind);
  b.memory.bufferOf(whole).ownOffset = layout.offset;
  return viewAt(b, whole, shape, layout);
}

/// The bytes that a view takes, if its operands are constants.
static std::optional<std::pair<int64_t, int64_t>>
extentOf(memref::ViewOp view) {
  std::optional<int64_t> first = getConstantIntValue(view.getByteShift());
  std::optional<Sort> element = sortOf(view.getType().getElementType());
  if (!first || !element || !view.getType().hasStaticShape())
    return std::nullopt;
  return std::pair(*first, *first + view.getType().getNumElements() *
                                        bytesOf(*element));
}

static unsigned allocatePart(Translator &b, unsigned bytes, memref::ViewOp view,
                             Term shift, const Shape &shape) {
  Object memref =
      allocateBlank(b, b.elementOf(view), shape, b.memory[bytes].kind);
  Buffer &part = b.memory.bufferOf(memref);
  part.allocation = bytes;
  part.alive = b.memory[bytes].alive;
  part.frees = b.memory[bytes].frees;
  part.shift = shift;
  part.alignment = llvm::MinAlign(b.memory[bytes].alignment,
                                  shift.isConst() ? shift.value() : 1);
  return memref.targets()[0].buffer;
}

/// Bytes are hard to reason about. If only views reach them, and no two of
/// those overlap, each view gets a buffer of its own type.
static void splitIntoParts(Translator &b, Value allocated, unsigned bytes) {
  SmallVector<memref::ViewOp> views;
  for (Operation *user : allocated.getUsers())
    if (auto view = dyn_cast<memref::ViewOp>(user))
      views.push_back(view);
    else if (!isa<memref::DeallocOp>(user))
      return;
  if (views.size() == 1 && !extentOf(views[0]) &&
      views[0]->getBlock() == allocated.getParentBlock()) {
    b.memory[bytes].views.emplace_back(views[0], std::nullopt);
    return;
  }
  SmallVector<std::pair<int64_t, int64_t>> extents;
  for (memref::ViewOp view : views) {
    auto extent = extentOf(view);
    if (!extent)
      return;
    extents.push_back(*extent);
  }
  llvm::sort(extents);
  int64_t end = 0;
  for (auto [first, last] : extents)
    if (first < std::exchange(end, last))
      return;
  if (views.empty() || (b.memory[bytes].shape()[0] < end).isTrue())
    return;
  for (memref::ViewOp view : views)
    b.memory[bytes].views.emplace_back(
        view, allocatePart(b, bytes, view,
                           b.indexOf(getAsOpFoldResult(view.getByteShift())),
                           b.indices(view.getType().getShape())));
}

template <typename OpType>
static Object allocate(Translator &b, OpType op, Buffer::Kind kind) {
  MemRefType type = op.getType();
  Tensor blank = uninitialized(b, type, op.getDynamicSizes());
  Terms symbols = b.indicesOf(op.getSymbolOperands());
  if (!symbols.empty() || Memory::overlaps(type).value_or(true))
    return type.isStrided()
               ? allocateStrided(b, type, blank.shape, symbols, kind)
               : allocateThroughMap(b, type, blank.shape, symbols, kind);
  Object memref = b.memory.allocate(blank, kind, type);
  b.memory.align(memref, op.getAlignment());
  splitIntoParts(b, op, memref.targets()[0].buffer);
  return memref;
}

static Object view(Translator &b, memref::ViewOp op) {
  Object source = b[op.getSource()];
  Term shift = b.indexOf(op.getByteShift());
  Shape shape = b.shapeOf(op.getType(), op.getSizes());
  unsigned bytes = source.targets()[0].buffer;
  for (auto [own, part] : b.memory[bytes].views) {
    if (own != op)
      continue;
    Term end = shift + product(b.context, shape) * bytesOf(b.elementOf(op));
    b.requireSufficient((shift >= 0) & (end <= source.shape[0]),
                        "a view must stay in its buffer");
    return b.memory.whole(part ? *part
                               : allocatePart(b, bytes, op, shift, shape));
  }
  return viewOfBytes(b, source, shift, shape, b.elementOf(op));
}

/// Whether `later` may run after `op`, in one run of a region that has both.
static bool comesAfter(Operation *later, Operation *op) {
  Operation *outer = op->getParentRegion()->findAncestorOpInRegion(*later);
  if (!outer)
    return comesAfter(later, op->getParentOp());
  return outer->getBlock() == op->getBlock()
             ? op->isBeforeInBlock(outer)
             : op->getBlock()->isReachable(outer->getBlock());
}

/// Whether `op` may run again, and `user` with it, before `value` is defined
/// anew.
static bool repeatsWith(Operation *user, Operation *op, Value value) {
  for (; op->getBlock() != value.getParentBlock(); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (op->getBlock()->isReachable(op->getBlock()) && parent->isAncestor(user))
      return true;
    if (op->getParentRegion() == value.getParentRegion())
      break;
    if (isa<LoopLikeOpInterface, linalg::LinalgOp>(parent) &&
        parent->isAncestor(user))
      return true;
  }
  return false;
}

/// The new buffer may be the old one, which must not be used again either way.
static Object reallocate(Translator &b, memref::ReallocOp op) {
  Object source = b[op.getSource()];
  Tensor old = b.memory.load(source);
  Value size = op.getDynamicResultSize();
  Tensor blank =
      uninitialized(b, op.getType(), size ? ValueRange(size) : ValueRange());
  Object memref = b.memory.allocate(
      b.tensor(blank.shape,
               [&](Indices i) {
                 return select(i[0] < old.shape[0], old(i), blank(i));
               }),
      Buffer::Heap, op.getType());
  b.memory.align(memref, op.getAlignment());
  b.memory.bufferOf(memref).origin = std::make_shared<Object>(source);
  b.memory.free(source);
  // Memory follows an access, and can refute it.
  bool isNamed = llvm::any_of(op.getSource().getUsers(), [&](Operation *user) {
    return (!isa<MemoryEffectOpInterface>(user) || isMemoryEffectFree(user)) &&
           (comesAfter(user, op) || repeatsWith(user, op, op.getSource()));
  });
  b.requireSufficient(b.boolean(!isNamed),
                      "a memref must not be named after its reallocation");
  return memref;
}

void addAllocationOps(OpTable &ops) {
  using namespace memref;
  StringRef section = "memref dialect";
  ops.add(section, [](Translator &b, AllocOp op) {
    return allocate(b, op, Buffer::Heap);
  });
  ops.add(section, [](Translator &b, AllocaOp op) {
    return allocate(b, op, Buffer::Stack);
  });
  ops.add(section, [](Translator &b, AllocaScopeOp op) {
    return b.run(op.getBodyRegion(), {});
  });
  ops.addTerminators<AllocaScopeReturnOp>(section);
  ops.add(section, [](Translator &b, DeallocOp op) {
    b.memory.free(b[op.getMemref()]);
  });
  ops.add(section, getGlobal);
  ops.add(section, reallocate);
  ops.add(section, view).limit = "an element fills its bytes";

  ops.reads<AllocOp, AllocaOp, ReallocOp>({"alignment"});
  ops.reads<GetGlobalOp>({"name"});
}

} // namespace tosatv

// Where elements lie: strides, offsets and alignment. No value depends on them,
// but casts, collapses and aligned accesses make claims about them. A stride
// that a type leaves dynamic is an unknown, which the two sides share for an
// argument, so that what `before` claims of it is known in `after`.

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

/// Whether a layout puts two elements at one address, if that can be told.
static std::optional<bool> overlaps(MemRefType type) {
  AffineMap map = type.getLayout().getAffineMap();
  if (type.getLayout().isIdentity() || map.isPermutation())
    return false;
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (succeeded(type.getStridesAndOffset(strides, offset))) {
    SmallVector<std::pair<uint64_t, int64_t>> steps;
    bool isApart = true;
    for (auto [stride, size] : llvm::zip_equal(strides, type.getShape())) {
      if (size == 0 || size == 1)
        continue;
      if (stride == 0)
        return true;
      isApart &= ShapedType::isStatic(stride);
      steps.emplace_back(llvm::AbsoluteValue(stride), size);
    }
    // It is enough that each stride steps over all that smaller ones reach.
    llvm::sort(steps);
    uint64_t reach = 0;
    for (auto [stride, size] : steps) {
      isApart &= stride > reach;
      reach =
          ShapedType::isDynamic(size)
              ? UINT64_MAX
              : llvm::SaturatingMultiplyAdd<uint64_t>(stride, size - 1, reach);
    }
    if (isApart)
      return false;
    if (ShapedType::isStaticShape(strides))
      map = makeStridedLinearLayoutMap(strides, 0, type.getContext());
  }

  constexpr uint64_t maxListed = 1 << 14;
  uint64_t count = 1;
  for (int64_t size : type.getShape())
    count = llvm::SaturatingMultiply<uint64_t>(count, size);
  if (map.getNumSymbols() != 0 || count > maxListed)
    return std::nullopt;
  llvm::DenseSet<ArrayAttr> addresses;
  mlir::Builder builder(type.getContext());
  for (uint64_t position = 0; position < count; ++position) {
    SmallVector<Attribute> index, address;
    uint64_t rest = position;
    for (int64_t size : type.getShape()) {
      index.push_back(builder.getIndexAttr(rest % size));
      rest /= size;
    }
    if (failed(map.constantFold(index, address)))
      return std::nullopt;
    if (!addresses.insert(builder.getArrayAttr(address)).second)
      return true;
  }
  return false;
}

static uint64_t bytesOf(Sort element) {
  return llvm::PowerOf2Ceil(llvm::divideCeil(element.width, 8));
}

void Memory::layOut(Buffer &buffer, Type type) {
  const Shape &shape = buffer.contents.shape;
  buffer.alignment = std::max(bytesOf(buffer.contents.element()),
                              b.workspace.alignments.lookup(buffer.name));
  buffer.offset = b.index(0);
  for (size_t d = 0; d < shape.size(); ++d)
    buffer.strides.push_back(
        product(b.context, ArrayRef(shape).drop_front(d + 1)));
  auto ranked = dyn_cast_or_null<MemRefType>(type);
  if (!isa_and_nonnull<BaseMemRefType>(type) ||
      (ranked && ranked.getLayout().isIdentity()))
    return;

  // The strides of an argument or a tensor are not the function's to choose.
  bool isGiven = buffer.kind != Buffer::Heap && buffer.kind != Buffer::Stack;
  if (ranked && overlaps(ranked).value_or(!isGiven))
    b.unsupported("a layout that may put two elements at one address");

  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!ranked || failed(ranked.getStridesAndOffset(strides, offset))) {
    strides.assign(shape.size(), ShapedType::kDynamic);
    offset = ShapedType::kDynamic;
  }
  std::string name = buffer.name.empty() ? b.freshName() : buffer.name;
  Terms iteration = buffer.name.empty() ? b.iteration : Terms();
  auto valueOf = [&](int64_t known, const Twine &what, Term usual) {
    return ShapedType::isStatic(known)
               ? b.index(known)
               : b.unknown(what + " of " + name, usual, iteration);
  };
  buffer.offset = valueOf(offset, "the offset", buffer.offset);
  for (auto [d, stride] : llvm::enumerate(buffer.strides))
    stride = valueOf(strides[d], "stride " + Twine(d), stride);
}

static Term distanceOf(const Buffer &buffer, Indices element) {
  Term distance = like(buffer.offset, 0);
  for (auto [i, stride] : llvm::zip_equal(element, buffer.strides))
    if (!i.isValue(0))
      distance = distance + i * stride;
  return distance;
}

Term Memory::positionOf(const Object &memref, Indices index) {
  Term position;
  for (const Target &target : *memref.view) {
    const Buffer &buffer = buffers[target.buffer];
    Term here = buffer.offset + distanceOf(buffer, target.toBuffer(index));
    position = position ? select(target.when, here, position) : here;
  }
  return position;
}

Terms Memory::stridesOf(const Object &memref) {
  Terms origin(memref.rank(), b.index(0)), strides = origin;
  for (const Target &target : *memref.view)
    for (auto [d, stride] : llvm::enumerate(strides)) {
      Terms next = origin;
      next[d] = b.index(1);
      // Stepping first leaves out the unknown strides of the other dimensions.
      Terms step = target.toBuffer(next);
      for (auto [to, from] : llvm::zip_equal(step, target.toBuffer(origin)))
        to = to == from ? b.index(0) : to - from;
      stride =
          select(target.when, distanceOf(buffers[target.buffer], step), stride);
    }
  return strides;
}

void Memory::align(const Object &whole, std::optional<uint64_t> bytes) {
  Buffer &buffer = bufferOf(whole);
  if (bytes && buffer.offset.isValue(0))
    buffer.alignment = std::max(buffer.alignment, *bytes);
}

void Memory::requireAligned(const Object &memref, Indices index,
                            uint64_t bytes) {
  for (const Target &target : *memref.view) {
    Buffer &buffer = buffers[target.buffer];
    uint64_t size = bytesOf(buffer.contents.element());
    if (bytes <= size)
      continue;
    Term isMultiple = eq(distanceOf(buffer, target.toBuffer(index)) %
                             static_cast<int64_t>(bytes / size),
                         0);
    // What each run of `before` claims of an argument narrows the inputs.
    if (b.side == Side::Before && buffer.kind == Buffer::Caller &&
        buffer.alignment < bytes && b.isUnconditional() &&
        target.when.isTrue() && isMultiple.isTrue()) {
      buffer.alignment = b.workspace.alignments[buffer.name] = bytes;
      b.workspace.assumptions.insert(buffer.name +
                                     " is as aligned as `before` says");
    }
    b.requireSufficient(implies(target.when, buffer.alignment % bytes == 0
                                                 ? isMultiple
                                                 : b.boolean(false)),
                        "an address must be as aligned as its op says");
  }
}

} // namespace tosatv

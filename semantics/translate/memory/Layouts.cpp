// Where the elements of a buffer lie: strides, offsets and alignment. What the
// type of an argument leaves open, the caller chooses for both sides.

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

/// Whether each dimension can be read back from the results, as in a tiling.
static bool showsEachDimension(AffineMap map) {
  ArrayRef<AffineExpr> results = map.getResults();
  std::function<bool(AffineExpr)> isShown = [&](AffineExpr whole) {
    bool isSplit = false;
    map.walkExprs([&](AffineExpr expr) {
      auto part = dyn_cast<AffineBinaryOpExpr>(expr);
      isSplit =
          isSplit || (part && part.getKind() == AffineExprKind::FloorDiv &&
                      part.getLHS() == whole && isShown(part) &&
                      isShown(whole % part.getRHS()));
    });
    return isSplit || llvm::is_contained(results, whole);
  };
  return llvm::all_of(llvm::seq(map.getNumDims()), [&](unsigned d) {
    return isShown(getAffineDimExpr(d, map.getContext()));
  });
}

/// Only the dimensions of a strided type that have a static stride.
static MemRefType withStaticStrides(MemRefType type) {
  SmallVector<int64_t> all = type.getStridesAndOffset().first, sizes, strides;
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), all))
    if (ShapedType::isStatic(stride)) {
      sizes.push_back(size);
      strides.push_back(stride);
    }
  return MemRefType::get(sizes, type.getElementType(),
                         StridedLayoutAttr::get(type.getContext(), 0, strides));
}

std::optional<bool> Memory::overlaps(MemRefType type) {
  AffineMap map = type.getLayout().getAffineMap();
  if (type.getLayout().isIdentity() || showsEachDimension(map))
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
    // No choice of the dynamic strides parts what the static ones join.
    if (!ShapedType::isStaticShape(strides) &&
        overlaps(withStaticStrides(type)).value_or(false))
      return true;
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

Layout Memory::layoutOf(Type type, Indices shape,
                        function_ref<Term(std::optional<size_t>)> dynamic) {
  Layout layout = Layout::rowMajor(b.context, shape);
  auto ranked = dyn_cast_or_null<MemRefType>(type);
  if (!isa_and_nonnull<BaseMemRefType>(type) ||
      (ranked && ranked.getLayout().isIdentity()))
    return layout;
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (!ranked || failed(ranked.getStridesAndOffset(strides, offset))) {
    strides.assign(shape.size(), ShapedType::kDynamic);
    offset = ShapedType::kDynamic;
  }
  layout.offset =
      ShapedType::isStatic(offset) ? b.index(offset) : dynamic(std::nullopt);
  for (auto [d, stride] : llvm::enumerate(strides))
    layout.strides[d] =
        ShapedType::isStatic(stride) ? b.index(stride) : dynamic(d);
  return layout;
}

static Term partOf(const Layout &layout, std::optional<size_t> dimension) {
  return dimension ? layout.strides[*dimension] : layout.offset;
}

void Memory::adoptLayout(Object &memref, MemRefType type) {
  memref.layout = layoutOf(type, memref.shape, [&](std::optional<size_t> d) {
    return partOf(memref.layout, d);
  });
}

void Memory::layOut(Buffer &buffer, Type type) {
  buffer.alignment = std::max<uint64_t>(
      bytesOf(buffer.element()), b.workspace.alignments.lookup(buffer.name));
  auto ranked = dyn_cast_or_null<MemRefType>(type);
  // The strides of an argument or a tensor are not the function's to choose.
  bool isOwn = buffer.kind == Buffer::Heap || buffer.kind == Buffer::Stack;
  // Only dynamic strides leave a choice, unless a memref's caller vouches for
  // it.
  auto leavesChoice = [&] {
    if (!ranked.isStrided())
      return false;
    SmallVector<int64_t> strides = ranked.getStridesAndOffset().first;
    return !ShapedType::isStaticShape(strides) &&
           (ranked.hasStaticShape() ||
            llvm::count_if(strides, ShapedType::isStatic) <= 1);
  };
  bool isVouchedFor =
      buffer.kind == Buffer::Caller || buffer.kind == Buffer::Foreign;
  if (ranked &&
      overlaps(ranked).value_or(isOwn || !(isVouchedFor || leavesChoice())))
    b.unsupported("a layout that may put two elements at one address");
  buffer.isStrided = !ranked || ranked.isStrided();

  bool isArgument =
           buffer.kind == Buffer::Caller || buffer.kind == Buffer::Lent,
       isChosen = false;
  auto isGiven = [](Term size) {
    return size.isConst() || size.is(Op::Symbol);
  };
  std::string owner = buffer.name.empty() ? b.freshName() : buffer.name;
  Layout usual = Layout::rowMajor(b.context, buffer.shape());
  buffer.layout = layoutOf(type, buffer.shape(), [&](std::optional<size_t> d) {
    std::string part = d ? "stride " + std::to_string(*d) : "the offset";
    if (!buffer.isStrided) {
      llvm::raw_string_ostream(part) << " of " << ranked.getLayout();
      return b.unknown(part, partOf(usual, d), buffer.shape());
    }
    if (b.side == Side::After && buffer.kind == Buffer::Caller)
      return partOf(b.workspace.layouts.at(buffer.name), d);
    if (!isArgument || !b.workspace.isCompared ||
        !llvm::all_of(buffer.shape(), isGiven))
      return b.unknown(part + " of " + owner, partOf(usual, d),
                       buffer.name.empty() ? b.iteration : Terms());
    isChosen = true;
    return b.workspace.setting(part + " of " + owner,
                               IndexType::get(type.getContext()),
                               Sort::index());
  });
  buffer.ownOffset = buffer.layout.offset;
  // Whether static strides keep the elements apart may depend on the sizes.
  if (isChosen ||
      (isArgument && ranked && ranked.isStrided() && !overlaps(ranked) &&
       llvm::all_of(buffer.shape(), isGiven) && b.workspace.isCompared))
    b.workspace.givenLayouts.push_back({buffer.shape(), buffer.layout});
  if (buffer.kind == Buffer::Caller)
    b.workspace.layouts.try_emplace(buffer.name, buffer.layout);
}

void Memory::align(const Object &whole, std::optional<uint64_t> bytes) {
  Buffer &buffer = bufferOf(whole);
  if (bytes && buffer.layout.offset.isValue(0))
    buffer.alignment = std::max(buffer.alignment, *bytes);
}

void Memory::requireAligned(const Object &memref, Indices index,
                            uint64_t bytes) {
  for (const Target &target : memref.targets()) {
    Buffer &buffer = buffers[target.buffer];
    uint64_t size = bytesOf(buffer.element());
    if (bytes <= std::min(size, buffer.alignment))
      continue;
    Layout fromStart{b.index(0), buffer.layout.strides};
    Term isMultiple =
        eq(fromStart.addressOf(target.toBuffer(index)) %
               static_cast<int64_t>(std::max<uint64_t>(bytes / size, 1)),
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

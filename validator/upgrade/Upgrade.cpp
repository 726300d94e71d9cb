#include "validator/upgrade/Upgrade.h"

#include "validator/upgrade/OldOp.h"
#include "validator/upgrade/Respell.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

/// Gives an `expand_shape` the sizes of its result, which it used to infer.
static void addOutputShape(OldOp &old) {
  old.age.saw(18);
  Value source = old.operand(0);
  ShapedType type = old.resultType();
  auto groups =
      dyn_cast_or_null<ArrayAttr>(old.attributes.get("reassociation"));
  if (!groups || !type.hasRank() ||
      !isa<RankedTensorType, MemRefType>(source.getType()))
    throw NoUpgrade("it needs ranked types and a reassociation");
  for (auto [axis, group] : llvm::enumerate(groups)) {
    int64_t known = 1, unknown = 0;
    for (int64_t member : integersOf(group, "reassociation")) {
      if (member < 0 || member >= type.getRank())
        throw NoUpgrade("its reassociation is out of range");
      if (type.isDynamicDim(member))
        ++unknown;
      else if (llvm::MulOverflow(known, type.getDimSize(member), known))
        throw NoUpgrade("its result is too large");
    }
    if (unknown == 0)
      continue;
    if (unknown > 1 || known == 0)
      throw NoUpgrade("the sizes of its result cannot be inferred");
    auto &b = old.builder;
    Value size = isa<TensorType>(source.getType())
                     ? Value(tensor::DimOp::create(b, source, axis))
                     : Value(memref::DimOp::create(b, source, axis));
    old.operands.push_back(arith::DivSIOp::create(
        b, size, arith::ConstantIndexOp::create(b, known)));
  }
  old.attributes.set("static_output_shape",
                     old.builder.getDenseI64ArrayAttr(type.getShape()));
}

/// In generic form, a transposed matmul becomes a plain one with its own maps.
static void addIndexingMaps(OldOp &old) {
  old.age.saw(21);
  bool isFirst = old.name.ends_with("_a");
  unsigned batch = old.name.starts_with("linalg.batch") ? 1 : 0;
  unsigned m = batch, n = batch + 1, k = batch + 2;
  auto map = [&](unsigned row, unsigned column) {
    std::array<unsigned, 3> targets{0, row, column};
    return AffineMap::getMultiDimMapWithTargets(
        batch + 3, ArrayRef(targets).take_back(batch + 2),
        old.builder.getContext());
  };
  old.name = batch ? "linalg.batch_matmul" : "linalg.matmul";
  old.attributes.erase("linalg.memoized_indexing_maps");
  old.attributes.set("indexing_maps",
                     old.builder.getAffineMapArrayAttr(
                         {isFirst ? map(k, m) : map(m, k),
                          isFirst ? map(k, n) : map(n, k), map(m, n)}));
}

/// In generic form, an elementwise op has its region, and lacks only maps.
static void generalize(OldOp &old) {
  Builder &b = old.builder;
  auto rankOf = [](Value value) {
    auto type = dyn_cast<ShapedType>(value.getType());
    return type && type.hasRank() ? type.getRank() : 0;
  };
  auto numInputs = static_cast<int32_t>(old.operands.size()) - 1;
  int64_t rank = rankOf(old.operand(numInputs));
  SmallVector<AffineMap> maps;
  for (Value operand : old.operands)
    maps.push_back(b.getMultiDimIdentityMap(rank).getSliceMap(
        0, rankOf(operand) ? rank : 0));
  old.name = "linalg.generic";
  for (StringRef key : {"cast", "fun", "linalg.memoized_indexing_maps",
                        "operand_segment_sizes"})
    old.attributes.erase(key);
  old.attributes.set("indexing_maps", b.getAffineMapArrayAttr(maps));
  old.attributes.set("iterator_types",
                     b.getArrayAttr(SmallVector<Attribute>(
                         rank, b.getAttr<linalg::IteratorTypeAttr>(
                                   utils::IteratorType::parallel))));
  old.attributes.set("operandSegmentSizes",
                     b.getDenseI32ArrayAttr({numInputs, 1}));
}

ValueRange upgradeCoreOp(OldOp &old) {
  if (old.name.starts_with("linalg.elemwise_"))
    generalize(old);
  else if (old.name.starts_with("linalg."))
    addIndexingMaps(old);
  else if (!old.has("static_output_shape"))
    addOutputShape(old);
  return old.create(old.op->getResultTypes())->getResults();
}

/// A fill used to convert its value, as a signed number.
static void convertFillValue(Operation *op, Age &age) {
  Value value = op->getOperand(0), output = op->getOperand(1);
  Type from = value.getType(), to = getElementTypeOrSelf(output);
  if (from == to || !from.isSignlessIntOrFloat() ||
      !to.isSignlessIntOrFloat() || !isa<ShapedType>(output.getType()))
    return;
  age.saw(21);
  ImplicitLocOpBuilder b(op->getLoc(), op);
  value = convertScalarToDtype(b, b.getLoc(), value, to,
                               /*isUnsignedCast=*/false);
  auto fill = linalg::FillOp::create(b, op->getResultTypes(), value, output);
  fill->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  op->replaceAllUsesWith(fill);
  op->erase();
}

/// In generic form, the bounds had other names, and said what the operands are.
static void renameBounds(affine::AffineForOp op, Age &age) {
  auto lower = op->getAttrOfType<AffineMapAttr>("lower_bound"),
       upper = op->getAttrOfType<AffineMapAttr>("upper_bound");
  if (!lower || !upper || op.getProperties().lowerBoundMap)
    return;
  age.saw(17);
  op->removeAttr("lower_bound");
  op->removeAttr("upper_bound");
  op.setLowerBoundMapAttr(lower);
  op.setUpperBoundMapAttr(upper);
  auto first = static_cast<int32_t>(lower.getValue().getNumInputs()),
       second = static_cast<int32_t>(upper.getValue().getNumInputs());
  op.getProperties().operandSegmentSizes = {
      first, second,
      static_cast<int32_t>(op->getNumOperands()) - first - second};
}

/// A parallel loop had one `scf.reduce` for each result, and then a yield.
static void mergeReductions(Block &body, Age &age) {
  SmallVector<Operation *> parts;
  for (Operation &op : body)
    if (isa<scf::ReduceOp>(op) ||
        (isa<scf::YieldOp>(op) && op.getNumOperands() == 0))
      parts.push_back(&op);
  if (parts.empty() || (parts.size() == 1 && isa<scf::ReduceOp>(parts[0])))
    return;
  age.saw(17);
  OperationState merged(parts[0]->getLoc(), scf::ReduceOp::getOperationName());
  for (Operation *part : parts) {
    merged.addOperands(part->getOperands());
    for (NamedAttribute attribute : part->getAttrs())
      merged.attributes.set(attribute.getName(), attribute.getValue());
    for (Region &region : part->getRegions())
      merged.addRegion()->takeBody(region);
    part->erase();
  }
  body.push_back(Operation::create(merged));
}

/// Upgrades the ops that parse as they are, and only then fail to verify.
static void upgradeInPlace(Operation *op, Age &age) {
  if (isa<linalg::YieldOp>(op) && isa<tensor::PadOp>(op->getParentOp())) {
    age.saw(13);
    OpBuilder builder(op);
    builder.create(OperationState(op->getLoc(),
                                  tensor::YieldOp::getOperationName(),
                                  op->getOperands(), {}, op->getAttrs()));
    op->erase();
  } else if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    renameBounds(loop, age);
  } else if (isa<scf::ParallelOp>(op) && op->getNumRegions() == 1 &&
             op->getRegion(0).hasOneBlock()) {
    mergeReductions(op->getRegion(0).front(), age);
  } else if (isa<linalg::FillOp>(op) && op->getNumOperands() == 2) {
    convertFillValue(op, age);
  } else if (isa<linalg::MapOp>(op) && op->getNumRegions() == 1 &&
             op->getRegion(0).hasOneBlock() &&
             op->getRegion(0).getNumArguments() + 1 == op->getNumOperands()) {
    age.saw(21);
    op->getRegion(0).addArgument(getElementTypeOrSelf(op->getOperands().back()),
                                 op->getLoc());
  }
}

static bool isOldOp(Operation *op) {
  return op->getName().getStringRef().starts_with(oldOpPrefix);
}

/// Whether the op is a constant in the form that came with TOSA 1.0.
static bool showsTosa1(Operation *op) {
  Age ignored;
  if (!isOldOp(op))
    return false;
  OldOp old(op, ignored);
  return old.name.starts_with("tosa.const") && old.has("values");
}

constexpr StringLiteral looseKey = "tosa_tv.before_tosa_1";

static LogicalResult loosen(ModuleOp module, const Age &age) {
  Builder builder(module);
  module->setLoc(
      builder.getFusedLoc({module.getLoc()}, builder.getStringAttr(looseKey)));
  return keepLooseRules(module, age);
}

static bool isLoosened(ModuleOp module) {
  WalkResult search = module.getLoc()->walk([](Location place) {
    auto mark = dyn_cast<FusedLocWith<StringAttr>>(place);
    return mark && mark.getMetadata() == looseKey ? WalkResult::interrupt()
                                                  : WalkResult::advance();
  });
  return search.wasInterrupted();
}

LogicalResult upgradeOps(ModuleOp module, Age &age) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, linalg::LinalgDialect,
                    memref::MemRefDialect, tensor::TensorDialect,
                    tosa::TosaDialect>();
  std::vector<Operation *> ops;
  module.walk([&](Operation *op) { ops.push_back(op); });
  bool predatesTosa1 = llvm::none_of(ops, showsTosa1);

  for (Operation *op : ops) {
    if (!isOldOp(op)) {
      upgradeInPlace(op, age);
      continue;
    }
    OldOp old(op, age);
    std::string name = old.name;
    try {
      op->replaceAllUsesWith(name.starts_with("tosa.")
                                 ? upgradeTosaOp(old, predatesTosa1)
                                 : upgradeCoreOp(old));
    } catch (const NoUpgrade &problem) {
      return emitError(op->getLoc())
             << "cannot upgrade '" << name << "'"
             << (age.isOld() ? " from " + age.describe() : "") << ": "
             << problem.reason;
    }
    op->erase();
  }
  return predatesTosa1 && age.isAtMost(beforeTosa1) ? loosen(module, age)
                                                    : success();
}

/// Whether the op, as it stands, has a form that came with TOSA 1.0.
static bool changedInTosa1(Operation *op) {
  using namespace tosa;
  return isa<AvgPool2dOp, ConstOp, ConstShapeOp, Conv2DOp, Conv3DOp,
             DepthwiseConv2DOp, MatMulOp, NegateOp, PadOp, RescaleOp, ReshapeOp,
             ResizeOp, SliceOp, TransposeConv2DOp, TransposeOp>(op);
}

std::optional<Note> shareAge(ModuleOp one, ModuleOp other) {
  ModuleOp module = isLoosened(one) ? other : one;
  bool isOpen = isLoosened(one) != isLoosened(other);
  module.walk([&](Operation *op) { isOpen &= !changedInTosa1(op); });
  std::optional<Note> error;
  ScopedDiagnosticHandler keep(module.getContext(), [&](Diagnostic &problem) {
    error.emplace(problem.getLocation(), problem.str());
  });
  Age age;
  age.saw(beforeTosa1);
  return isOpen && failed(loosen(module, age)) ? error : std::nullopt;
}

/// Tells our mark from any other location's metadata.
constexpr StringLiteral markKey = "tosa_tv.upgraded";

void markUpgraded(ModuleOp module, StringRef file, Age age) {
  Builder builder(module);
  NamedAttribute mark(
      markKey, builder.getStringAttr(
                   "'" + file +
                   (age.isMain() ? "' was read as" : "' was upgraded from") +
                   " the syntax of " + age.describe()));
  module->setLoc(
      builder.getFusedLoc({module.getLoc()}, builder.getDictionaryAttr(mark)));
}

std::optional<std::string> describeUpgrade(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto place = dyn_cast<FusedLocWith<DictionaryAttr>>(op->getLoc()))
      if (auto mark = place.getMetadata().getAs<StringAttr>(markKey))
        return mark.str();
  return std::nullopt;
}

} // namespace tosatv

// Small edits that make a right rewrite wrong, or wrong only rarely.

#include "test/fuzz/prover/Pairs.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::arith;

namespace fuzz {
namespace {

/// One operand of one op. An edit gives false if it does not apply there.
struct Site {
  Random &random;
  OpOperand &use;
  Operation *op = use.getOwner();
  Value value = use.get();
  ImplicitLocOpBuilder b{op->getLoc(), op};

  bool isInteger() const { return value.getType().isIntOrIndex(); }
  Value number(Type type, int64_t n) {
    return ConstantOp::create(
        b, type.isInteger(1) ? b.getBoolAttr(n & 1)
           : type.isIntOrIndex()
               ? TypedAttr(b.getIntegerAttr(type, n))
               : TypedAttr(b.getFloatAttr(type, static_cast<double>(n))));
  }
  Value number(int64_t n) { return number(value.getType(), n); }
  Value binary(StringRef name, Value x, Value y) {
    return b
        .create(b.getLoc(), b.getStringAttr("arith." + name), {x, y},
                x.getType())
        ->getResult(0);
  }
  Value offByOne() {
    return binary(isInteger() ? "addi" : "addf", value,
                  number(random.pick({1, -1})));
  }
  bool replace(Value other) {
    if (other)
      use.set(other);
    return other && other != value;
  }

  /// Something of `type` that the op can see, or null.
  Value visible(Type type) {
    SmallVector<Value> found;
    for (Operation *at = op; !isa<ModuleOp>(at->getParentOp());
         at = at->getParentOp()) {
      llvm::append_range(found, at->getBlock()->getArguments());
      for (Operation *prior = at; (prior = prior->getPrevNode());)
        llvm::append_range(found, prior->getResults());
    }
    llvm::erase_if(found, [&](Value seen) { return seen.getType() != type; });
    return found.empty() ? Value() : random.pick(found);
  }
};

struct Edit {
  const char *name;
  int weight;
  bool (*apply)(Site &);
};

} // namespace

/// Changes nothing if the value's range is small enough, so a range that the
/// prover has wrong makes this a false proof.
static bool clamp(Site &s) {
  if (!s.isInteger() || s.value.getType().isInteger(1) ||
      s.value.getDefiningOp<ConstantOp>())
    return false;
  int64_t limit = s.random.percent(75) ? s.random.between(1, 4)
                                       : s.random.pick({5, 7, 15, 63, 126});
  switch (s.random.below(8)) {
  case 0:
    return s.replace(s.binary("maxsi", s.value, s.number(0)));
  case 1:
    return s.replace(s.binary("maxsi", s.value, s.number(2 - limit)));
  case 2:
    return s.replace(s.binary("remui", s.value, s.number(limit + 1)));
  case 3: {
    Value other = s.visible(s.value.getType());
    return other && s.replace(s.binary("minsi", s.value, other));
  }
  default:
    return s.replace(s.binary("minsi", s.value, s.number(limit)));
  }
}

/// Keeps a loop's index below a size that may be another one than its bound.
static bool clampIndex(Site &s) {
  if (!s.value.getType().isIndex() ||
      !(isa<BlockArgument>(s.value) ||
        s.value.getDefiningOp<linalg::IndexOp>()))
    return false;
  llvm::SetVector<int64_t> sizes;
  s.op->getParentOfType<ModuleOp>().walk([&](Operation *op) {
    for (Type type : op->getOperandTypes())
      if (auto shaped = dyn_cast<ShapedType>(type))
        sizes.insert_range(shaped.getShape());
  });
  sizes.remove(ShapedType::kDynamic);
  return !sizes.empty() &&
         s.replace(
             s.binary("minsi", s.value, s.number(s.random.pick(sizes) - 1)));
}

static bool wrongWhenEqual(Site &s, Value x, Value y) {
  Value isEqual = CmpIOp::create(s.b, CmpIPredicate::eq, x, y);
  return s.replace(SelectOp::create(s.b, isEqual, s.offByOne(), s.value));
}

static bool wrongAtOneIndex(Site &s) {
  Value index = s.visible(s.b.getIndexType());
  return s.value.getType().isIntOrIndexOrFloat() && index &&
         !index.getDefiningOp<ConstantOp>() &&
         wrongWhenEqual(s, index, s.number(index.getType(), s.random.below(7)));
}

static bool wrongAtTheEnd(Site &s) {
  auto loop = s.op->getParentOfType<scf::ForOp>();
  return s.value.getType().isIntOrIndexOrFloat() && loop &&
         wrongWhenEqual(
             s, s.binary("addi", loop.getInductionVar(), loop.getStep()),
             loop.getUpperBound());
}

static bool useSibling(Site &s) {
  for (StringRef family :
       {"addi subi ori", "andi ori xori", "minsi maxsi minui maxui",
        "divsi divui floordivsi ceildivsi ceildivui", "remsi remui",
        "shrsi shrui", "extsi extui", "index_cast index_castui",
        "sitofp uitofp", "addf subf", "minimumf maximumf"}) {
    SmallVector<StringRef> names(llvm::split(family, ' '));
    StringRef own = s.op->getName().stripDialect(),
              other = s.random.pick(names);
    if (!llvm::is_contained(names, own) || own == other)
      continue;
    s.op->replaceAllUsesWith(
        s.b.create(s.b.getLoc(), s.b.getStringAttr("arith." + other),
                   s.op->getOperands(), s.op->getResultTypes()));
    s.op->erase();
    return true;
  }
  return false;
}

static bool changePredicate(Site &s) {
  if (auto compare = dyn_cast<CmpIOp>(s.op))
    compare.setPredicate(static_cast<CmpIPredicate>(s.random.below(10)));
  if (auto compare = dyn_cast<CmpFOp>(s.op))
    compare.setPredicate(static_cast<CmpFPredicate>(s.random.between(1, 14)));
  return isa<CmpIOp, CmpFOp>(s.op);
}

static bool changeFlags(Site &s) {
  if (!isa<AddIOp, SubIOp, MulIOp, ShLIOp, TruncIOp>(s.op))
    return false;
  s.op->setAttr("overflowFlags",
                IntegerOverflowFlagsAttr::get(
                    s.b.getContext(),
                    static_cast<IntegerOverflowFlags>(s.random.below(3))));
  return true;
}

static bool shiftMap(Site &s) {
  if (!isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
          s.op))
    return false;
  AffineMap map = s.op->getAttrOfType<AffineMapAttr>("map").getValue();
  SmallVector<AffineExpr> results(map.getResults());
  AffineExpr &result = results[s.random.below(results.size())];
  result = result + s.random.pick({1, -1});
  s.op->setAttr("map", AffineMapAttr::get(
                           AffineMap::get(map.getNumDims(), map.getNumSymbols(),
                                          results, s.b.getContext())));
  return true;
}

static bool dropWrite(Site &s) {
  if (isa<tensor::InsertOp, tensor::InsertSliceOp>(s.op))
    s.op->getResult(0).replaceAllUsesWith(s.op->getOperand(1));
  else if (!isa<memref::StoreOp, memref::CopyOp>(s.op))
    return false;
  s.op->erase();
  return true;
}

static bool reorder(Site &s) {
  Operation *prior = s.op->getPrevNode();
  while (prior && isMemoryEffectFree(prior))
    prior = prior->getPrevNode();
  if (!prior || isMemoryEffectFree(s.op))
    return false;
  prior->moveAfter(s.op);
  return true;
}

static bool swapOperands(Site &s) {
  OpOperand &other = s.op->getOpOperand(s.random.below(s.op->getNumOperands()));
  if (other.get().getType() != s.value.getType() ||
      s.op->hasTrait<OpTrait::IsCommutative>() || !s.replace(other.get()))
    return false;
  other.set(s.value);
  return true;
}

constexpr std::array<Edit, 15> edits{{
    {"clamp a value", 6, clamp},
    {"clamp an index", 5, clampIndex},
    {"off by one", 3,
     [](Site &s) {
       return s.value.getType().isIntOrIndexOrFloat() &&
              s.replace(s.offByOne());
     }},
    {"another value", 2,
     [](Site &s) { return s.replace(s.visible(s.value.getType())); }},
    {"flip a zero", 1,
     [](Site &s) {
       return s.value.getType().isFloat() &&
              s.replace(s.binary("addf", s.value, s.number(0)));
     }},
    {"drop a guard", 2,
     [](Site &s) {
       return s.value.getType().isInteger(1) && s.replace(s.number(1));
     }},
    {"wrong at one size or index", 2, wrongAtOneIndex},
    {"wrong in the last iteration", 1, wrongAtTheEnd},
    {"a sibling op", 3, useSibling},
    {"another predicate", 2, changePredicate},
    {"other overflow flags", 1, changeFlags},
    {"shift an affine map", 1, shiftMap},
    {"drop a write", 1, dropWrite},
    {"reorder effects", 1, reorder},
    {"swap operands", 1, swapOperands},
}};

std::optional<StringRef> tryNearMiss(ModuleOp module, Random &random) {
  SmallVector<const Edit *> weighted;
  for (const Edit &edit : edits)
    weighted.append(edit.weight, &edit);
  SmallVector<OpOperand *> uses;
  module.walk([&](Operation *op) {
    if (!isa<tensor::DimOp, memref::DimOp>(op))
      llvm::append_range(uses, llvm::make_pointer_range(op->getOpOperands()));
  });
  const Edit *edit = random.pick(weighted);
  for (size_t tries = 0; tries < 2 * uses.size(); ++tries)
    if (Site site{random, *random.pick(uses)}; edit->apply(site))
      return edit->name;
  return std::nullopt;
}

} // namespace fuzz

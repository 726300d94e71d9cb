// The bufferization dialect, where tensors and memrefs share buffers.

#include "semantics/core/Tensor.h"
#include "semantics/translate/memory/Tenancy.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace tosatv {

/// The tensor that `tensor` comes from through views and updates.
static Value rootOf(Value tensor) {
  while (parentOf(tensor) != tensor)
    tensor = parentOf(tensor);
  return tensor;
}

static bool isArgument(Translator &b, Value tensor) {
  return isa<BlockArgument>(tensor) &&
         tensor.getParentBlock() == &b.program.function.front();
}

/// Whether bufferization gives `tensor` a new buffer.
static bool isFresh(Value tensor) {
  return isa_and_nonnull<AllocTensorOp, tensor::EmptyOp, tensor::FromElementsOp,
                         tensor::GenerateOp, tensor::SplatOp>(
      tensor.getDefiningOp());
}

/// Whether a slice among the tensors that `tensor` comes from is such.
static bool isSliced(Value tensor,
                     function_ref<bool(tensor::ExtractSliceOp)> isSuch) {
  return llvm::any_of(ancestorsOf(tensor), [&](Value ancestor) {
    auto slice = ancestor.getDefiningOp<tensor::ExtractSliceOp>();
    return slice ? isSuch(slice)
                 : bool(ancestor.getDefiningOp<tosa::SliceOp>());
  });
}

static bool movesElements(tensor::ExtractSliceOp slice) {
  return !slice.hasZeroOffset() || !slice.hasUnitStride();
}

static bool mayRepeatElements(tensor::ExtractSliceOp slice) {
  return llvm::any_of(slice.getMixedStrides(), [](OpFoldResult stride) {
    return getConstantIntValue(stride).value_or(0) == 0;
  });
}

/// `restrict` promises that no other such op reaches the same memory. Two views
/// of one buffer may well be apart.
static void requireRestricted(Translator &b, const Object &memref) {
  auto isRestricted = [](Operation *op) { return op->hasAttr("restrict"); };
  Operation *op = b.op();
  bool conflicts =
      llvm::any_of(b.memory.addGate(memref), [&](Operation *other) {
        return isa<ToTensorOp>(op) && isa<ToTensorOp>(other)
                   ? isRestricted(op) || isRestricted(other)
                   : isRestricted(op) && isRestricted(other);
      });
  b.requireSufficient(b.boolean(!conflicts),
                      "tensors must reach a restricted buffer through one op");
}

static Object toTensor(Translator &b, ToTensorOp op) {
  Object memref = b[op.getBuffer()];
  requireRestricted(b, memref);
  Tensor contents = b.memory.load(memref);
  // Whether an update takes place in the buffer is up to bufferization.
  if (op.getWritable() && mayBeUpdatedAfter(op.getResult(), op))
    b.memory.store(memref, b.unsettled(contents), b.doubt());
  // A loop's body is translated once, so no write in it would meet a tensor of
  // an earlier iteration.
  Operation *owner = op.getBuffer().getDefiningOp();
  bool isLocal = isa_and_nonnull<memref::AllocOp>(owner) &&
                 owner->getBlock() == op->getBlock();
  if (!isLocal && mayOutlastScope(op.getResult(), b.program.function))
    b.requireSufficient(b.boolean(false),
                        "a tensor must not outlast an iteration or a call that "
                        "may reuse its buffer");
  b.memory.addTenant(memref, {op.getResult(), op});
  Object tensor = contents;
  tensor.homes = {b.memory.makeHome(memref)};
  return tensor;
}

/// Whether nothing that uses `memref` can tell which buffer it is.
static bool isOnlyAccessed(Value memref) {
  return llvm::all_of(memref.getUsers(), [](Operation *user) {
    if (isa<ViewLikeOpInterface>(user))
      return isOnlyAccessed(user->getResult(0));
    return isa<memref::DimOp>(user) ||
           (!hasEffect<MemoryEffects::Free>(user) &&
            !isa<CloneOp, ToTensorOp>(user) &&
            isa<MemoryEffectOpInterface>(user) && !isMemoryEffectFree(user));
  });
}

static Object toBuffer(Translator &b, ToBufferOp op) {
  if (Value buffer = bufferBehind(op)) {
    // Canonicalization takes the same buffer, and bufferization a copy.
    auto origin = op.getTensor().getDefiningOp<ToTensorOp>();
    b.requireSufficient(
        b.boolean(!origin.getRestrict() || origin.getWritable() ||
                  !mayBeWritten(op)),
        "the buffer of a tensor that is not writable must not be written");
    bool isOnlyUse =
        origin->hasOneUse() && origin->getBlock() == op->getBlock();
    if (origin.getRestrict() && !op.getReadOnly() &&
        (!origin.getWritable() ||
         (!isOnlyUse && mayBeReadAfter(op.getTensor(), op, origin)))) {
      b.memory.addTenant(b[buffer], {});
      b.requireSufficient(b.boolean(isOnlyAccessed(op)),
                          "a buffer that may be a copy must only be read");
    }
    return b[buffer];
  }
  Value tensor = op.getTensor(), root = rootOf(tensor);
  // Bufferization does not see the later reads through the memref.
  b.requireSufficient(
      b.boolean(!mayShowUpdate(op)),
      "a tensor must not be updated while its buffer is still to be read");
  bool isLent = isArgument(b, tensor);
  Object memref = b.memory.allocate(
      b[tensor],
      op.getReadOnly() ? Buffer::Constant
      : isLent         ? Buffer::Lent
                       : Buffer::Borrowed,
      op.getType(),
      isLent ? "argument " +
                   std::to_string(cast<BlockArgument>(tensor).getArgNumber())
             : "");
  Buffer &buffer = b.memory.bufferOf(memref);
  buffer.homes = b[tensor].homes;
  buffer.mayBeArgument = isArgument(b, root);
  // A function that calls itself may pass on a tensor that it still needs.
  buffer.isReadOnly = buffer.mayBeArgument &&
                      (isReadOnly(b.workspace.before,
                                  cast<BlockArgument>(root).getArgNumber()) ||
                       Callee::isRecursive(b.program.function));
  if (!isFresh(root) && !buffer.mayBeArgument) {
    Operation *source = root.getDefiningOp();
    bool isComputed = source && ancestorsOf(root).size() == 1 &&
                      !isa<ToTensorOp, func::CallOp>(source);
    buffer.mayAlias =
        isComputed ? source->getName().getStringRef().str() : b.freshName();
  }
  // The buffer of a slice is a view, which the copy here does not show.
  if (isSliced(tensor, mayBePassedOn(op) ? movesElements : mayRepeatElements))
    buffer.mayAlias = b.freshName();
  b.memory.addTenant(memref, {root, op});
  return memref;
}

/// A clone may be its source under another name.
static Object clone(Translator &b, CloneOp op) {
  Object source = b[op.getInput()];
  // It is laid out like a borrowed buffer, by someone else.
  Object copy =
      b.memory.allocate(b.memory.load(source), Buffer::Borrowed, op.getType());
  Buffer &buffer = b.memory.bufferOf(copy);
  buffer.kind = Buffer::Heap;
  buffer.isFreeable = b.boolean(true);
  buffer.origin = std::make_shared<Object>(source);
  b.memory.addTenant(source, {});
  b.memory.addTenant(copy, {});
  return copy;
}

/// Frees each allocation for which a condition holds, unless it is retained.
/// Whoever retains it then owns it.
static Objects deallocate(Translator &b, DeallocOp op) {
  Objects memrefs = b[op.getMemrefs()], retained = b[op.getRetained()],
          owned(retained.size(), b.boolean(false));
  Terms conditions;
  for (const Object &condition : b[op.getConditions()])
    conditions.push_back(b.definite(condition.data, "a condition"));
  // All addresses are compared before any is freed.
  Terms freed;
  for (auto [number, memref, condition] :
       llvm::enumerate(memrefs, conditions)) {
    Term frees = condition;
    for (auto [kept, isOwned] : llvm::zip_equal(retained, owned)) {
      Term isSame = b.memory.isSameAllocation(memref, kept);
      frees = andAlso(frees, ~isSame);
      isOwned = orElse(isOwned.data, andAlso(condition, isSame));
    }
    for (size_t earlier = 0; earlier < number; ++earlier)
      frees = andAlso(
          frees, ~andAlso(conditions[earlier],
                          b.memory.isSameAllocation(memref, memrefs[earlier])));
    freed.push_back(frees);
  }
  for (auto [memref, condition, frees] :
       llvm::zip_equal(memrefs, conditions, freed)) {
    b.memory.freeAllocation(memref, frees);
    b.requireSufficient(implies(condition, b.memory.isAtOwnAddress(memref)),
                        "only an original memref may be deallocated");
  }
  return owned;
}

static void deallocTensor(Translator &b, DeallocTensorOp op) {
  Value root = rootOf(op.getTensor());
  if (isArgument(b, op.getTensor()))
    return b.require(b.boolean(false),
                     "the buffer of a tensor argument must not be freed");
  if (!isFresh(root))
    b.unsupported("a tensor that the function may not own");
  StringRef rule = "a tensor must not be used after it is freed";
  for (Operation *user : op.getTensor().getUsers())
    if (isa<tensor::ExtractOp, func::ReturnOp, DeallocTensorOp>(user) &&
        user->getBlock() == op->getBlock() && op->isBeforeInBlock(user))
      return b.require(b.boolean(false), rule);
  b.requireSufficient(b.boolean(!mayBeReadAfter(root, op)), rule);
}

static Objects materialize(Translator &b, MaterializeInDestinationOp op) {
  Object source = b[op.getSource()], dest = b[op.getDest()];
  b.requireSameShape(source.shape, dest.shape,
                     "the source and destination must have one shape");
  if (!dest.view)
    return {source};
  requireRestricted(b, dest);
  // A source that lives in the same buffer is copied from there.
  llvm::SetVector<Value> sources = ancestorsOf(op.getSource());
  for (const Target &target : dest.targets())
    for (auto [tensor, link] : b.memory[target.buffer].tenants)
      if (auto origin = dyn_cast_or_null<ToTensorOp>(link);
          origin && sources.contains(tensor))
        b.requireSufficient(
            b.boolean((origin.getBuffer() == op.getDest() ||
                       b[origin.getBuffer()].view == dest.view) &&
                      !isSliced(op.getSource(), movesElements)),
            "a copy's source and target must not overlap");
  b.memory.store(dest, source);
  return {};
}

void addBufferizationOps(OpTable &ops) {
  StringRef section = "bufferization dialect";
  ops.add(section, [](Translator &b, AllocTensorOp op) -> Tensor {
    return op.getCopy() ? b[op.getCopy()]
                        : uninitialized(b, op.getType(), op.getDynamicSizes());
  });
  ops.add(section, deallocTensor).limit = "a tensor that the function makes";
  ops.add(section, deallocate);
  ops.add(section, toTensor);
  ops.add(section, toBuffer).limit =
      "written only if no other buffer may be behind it";
  ops.add(section, clone);
  ops.add(section, materialize);

  ops.reads<ToBufferOp>({"read_only"});
  ops.reads<MaterializeInDestinationOp, ToTensorOp>({"restrict"});
  ops.reads<ToTensorOp>({"writable"});
  ops.waives<MaterializeInDestinationOp>(
      "writable", "the verifier asks for it on a memref, and only there");
  ops.waives<AllocTensorOp>("memory_space", "a tensor has no address");
}

} // namespace tosatv

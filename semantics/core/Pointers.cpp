// The address of a buffer, as an index.
//
// No run says what an address is, but only whether two are equal. So an address
// that is only ever compared with others is a constant that stands for its
// buffer. Any other is unknown.

#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using memref::ExtractAlignedPointerAsIndexOp;

namespace tosatv {

/// Adds to `addresses` where `use` takes an address, or a table of them. False
/// if it may do more than pass it on or compare it.
static bool follow(OpOperand &use, Block *block,
                   llvm::SetVector<Value> &addresses) {
  Operation *user = use.getOwner();
  if (auto test = dyn_cast<arith::CmpIOp>(user))
    return test.getPredicate() == arith::CmpIPredicate::eq ||
           test.getPredicate() == arith::CmpIPredicate::ne;
  if (auto store = dyn_cast<memref::StoreOp>(user)) {
    Operation *table = store.getMemRef().getDefiningOp();
    addresses.insert(store.getMemRef());
    return use.getOperandNumber() < 2 && table && table->getBlock() == block &&
           isa<memref::AllocOp, memref::AllocaOp>(table);
  }
  if (func::FuncOp callee = Callee::functionOf(user);
      callee && !callee.isExternal()) {
    addresses.insert(callee.getArgument(use.getOperandNumber()));
    return true;
  }
  if (isa<memref::LoadOp, memref::CastOp>(user))
    addresses.insert(user->getResult(0));
  return use.getOperandNumber() == 0 &&
         isa<memref::LoadOp, memref::CastOp, memref::DimOp, memref::DeallocOp>(
             user);
}

/// Whether the addresses that one run of `block` takes meet only each other.
static bool areOnlyCompared(Block *block) {
  llvm::SetVector<Value> addresses;
  addresses.insert_range(block->getOps<ExtractAlignedPointerAsIndexOp>());
  for (memref::AllocOp table : block->getOps<memref::AllocOp>())
    if (table.getType().getElementType().isIndex() &&
        llvm::is_contained(table.getType().getShape(), 0))
      addresses.insert(table);
  llvm::SetVector<Operation *> users;
  for (size_t next = 0; next < addresses.size(); ++next)
    for (OpOperand &use : addresses[next].getUses()) {
      if (!follow(use, block, addresses))
        return false;
      users.insert(use.getOwner());
    }

  auto isAddress = [&](Value value) { return addresses.contains(value); };
  return llvm::all_of(users, [&](Operation *user) {
    if (func::FuncOp callee = Callee::functionOf(user))
      return llvm::all_of_zip(callee.getArguments(), user->getOperands(),
                              [&](Value argument, Value operand) {
                                return isAddress(argument) ==
                                       isAddress(operand);
                              });
    return !isa<arith::CmpIOp, memref::StoreOp>(user) ||
           llvm::all_of(user->getOperands().take_front(2), isAddress);
  });
}

/// Whether an address that `block` has taken may be free for another buffer by
/// the time that it takes the next.
static bool mayReuseAddress(Block *block) {
  bool hasTaken = false, hasFreed = false, hasAllocated = false;
  for (Operation &op : *block) {
    if (isa<ExtractAlignedPointerAsIndexOp>(op)) {
      if (hasAllocated)
        return true;
      hasTaken = true;
    }
    std::optional effects = getEffectsRecursively(&op);
    auto may = [&](MemoryEffects::Effect *kind) {
      return !effects ||
             llvm::any_of(*effects,
                          [&](const MemoryEffects::EffectInstance &effect) {
                            return effect.getEffect() == kind;
                          });
    };
    hasFreed |= hasTaken && may(MemoryEffects::Free::get());
    hasAllocated |= hasFreed && may(MemoryEffects::Allocate::get());
  }
  return false;
}

static Term addressOf(Translator &b, ExtractAlignedPointerAsIndexOp op) {
  constexpr int64_t spacing = int64_t(1) << 44;
  bool isCompared =
      areOnlyCompared(op->getBlock()) && !mayReuseAddress(op->getBlock());
  Term address;
  for (Object memref = b[op.getSource()];
       const Target &target : memref.targets()) {
    const Buffer &buffer = b.memory[target.buffer];
    Term start = fromIndex(b.index((buffer.allocation + 1) * spacing));
    // A buffer that stands for a tensor may really be some other.
    bool isOwn = !llvm::is_contained(
                     {Buffer::Borrowed, Buffer::Constant, Buffer::Foreign},
                     buffer.kind) &&
                 !buffer.mayBeArgument && !buffer.origin;
    Term isUnique = isCompared && isOwn ? buffer.alive : b.boolean(false);
    if (buffer.kind == Buffer::Stack)
      for (Term size : buffer.shape())
        isUnique = andAlso(isUnique, size > 0);
    if (!isCompared &&
        (buffer.kind == Buffer::Caller || buffer.kind == Buffer::Global))
      start = b.unknown("the address of " + buffer.name, start);
    else
      start =
          merge(isUnique, start, b.unknown(b.freshName(), start, b.iteration));
    Term here = poisonIf(target.isPoison,
                         start + fromIndex(buffer.shift + target.base));
    address = address ? select(target.when, here, address) : here;
  }
  return address;
}

void addPointerOps(OpTable &ops) {
  ops.add("memref dialect", addressOf).limit =
      "known only where it is compared with other addresses";
}

} // namespace tosatv

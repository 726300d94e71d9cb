#include "semantics/translate/memory/Tenancy.h"

#include "semantics/translate/Translator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace tosatv {

/// Past this many calls, a tensor is taken to meet the worst.
constexpr unsigned maxCallDepth = 8;

static bool isView(Operation *op) {
  return isa<tensor::CastOp, tensor::BitcastOp, tensor::ExtractSliceOp,
             tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::ReshapeOp,
             tosa::IdentityOp, tosa::ReshapeOp, tosa::SliceOp,
             UnrealizedConversionCastOp>(op);
}

static bool runsRegionsOnce(Operation *op) {
  return isa<scf::IfOp, scf::IndexSwitchOp, tosa::IfOp>(op);
}

Value parentOf(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  if (auto update = dyn_cast_or_null<DestinationStyleOpInterface>(op);
      update && isa<TensorType>(tensor.getType()))
    return update.getTiedOpOperand(cast<OpResult>(tensor))->get();
  return op && isView(op) ? op->getOperand(0) : tensor;
}

Value bufferBehind(ToBufferOp op) {
  auto origin = op.getTensor().getDefiningOp<ToTensorOp>();
  if (!origin || op.getReadOnly())
    return {};
  // A layout that says more than the buffer's own may need a copy.
  auto type = dyn_cast<MemRefType>(op.getType());
  auto layout = type ? dyn_cast<StridedLayoutAttr>(type.getLayout()) : nullptr;
  bool claimsNothing = layout && ShapedType::isDynamic(layout.getOffset()) &&
                       llvm::all_of(layout.getStrides(), ShapedType::isDynamic);
  return claimsNothing || op.getType() == origin.getBuffer().getType()
             ? Value(origin.getBuffer())
             : Value();
}

/// Whether the op only takes elements from this operand.
static bool onlyReads(OpOperand &use) {
  Operation *op = use.getOwner();
  if (auto update = dyn_cast<DestinationStyleOpInterface>(op))
    return update.isDpsInput(&use);
  if (isa_and_nonnull<tosa::TosaDialect>(op->getDialect()))
    return !isView(op) && op->getNumRegions() == 0 && !isa<tosa::YieldOp>(op) &&
           !(isa<tosa::ScatterOp>(op) && use.getOperandNumber() == 0);
  if (auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(op))
    return &use == &insert.getSourceMutable();
  // An elementwise op is not here: its form in Linalg writes to an operand.
  return isa<tensor::ConcatOp, tensor::ExtractOp, tensor::GatherOp,
             AllocTensorOp>(op) ||
         op->getName().getStringRef() == "vector.gather";
}

llvm::SetVector<Value> ancestorsOf(Value tensor) {
  llvm::SetVector<Value> found;
  found.insert(tensor);
  auto addOperands = [&](Operation *op) {
    for (OpOperand &use : op->getOpOperands())
      if (isa<TensorType>(use.get().getType()) && !onlyReads(use))
        found.insert(use.get());
  };
  for (size_t next = 0; next < found.size(); ++next) {
    Value value = found[next];
    if (parentOf(value) != value) {
      found.insert(parentOf(value));
      continue;
    }
    Operation *source = isa<OpResult>(value)
                            ? value.getDefiningOp()
                            : value.getParentBlock()->getParentOp();
    if (isa<func::FuncOp>(source) && value.getParentBlock()->isEntryBlock())
      continue;
    addOperands(source);
    for (Region &region : source->getRegions())
      for (Block &block : region)
        addOperands(&block.back());
  }
  return found;
}

/// The uses of `tensor`, and of each tensor that may share its buffer.
static SmallVector<OpOperand *> usesOfBuffer(Value tensor) {
  llvm::SetVector<Value> sharers;
  sharers.insert(tensor);
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (isa<TensorType>(value.getType()))
        sharers.insert(value);
  };
  SmallVector<OpOperand *> uses;
  for (size_t next = 0; next < sharers.size(); ++next)
    for (OpOperand &use : sharers[next].getUses()) {
      Operation *op = use.getOwner();
      if (isa<tensor::DimOp, tensor::RankOp>(op) ||
          (isa<ToBufferOp>(op) && op->use_empty()))
        continue;
      uses.push_back(&use);
      if (onlyReads(use) || isa<func::ReturnOp>(op))
        continue;
      if (auto update = dyn_cast<DestinationStyleOpInterface>(op)) {
        add(update.getTiedOpResult(&use));
        continue;
      }
      if (op->hasTrait<OpTrait::IsTerminator>())
        op = op->getParentOp();
      add(op->getResults());
      for (Region &region : op->getRegions())
        for (Block &block : region)
          add(block.getArguments());
    }
  return uses;
}

/// Whether `user` takes `tensor` past the point where that is defined anew.
static bool carries(Operation *user, Value tensor) {
  Operation *parent = user->getParentOp();
  return user->hasTrait<OpTrait::IsTerminator>() && !runsRegionsOnce(parent) &&
         parent->isAncestor(tensor.getParentBlock()->getParentOp());
}

/// Whether `user` may run after `op`, before `tensor` is defined anew.
static bool mayFollow(Operation *user, Operation *op, Value tensor) {
  Operation *outer = op, *peer = nullptr;
  for (; !isa<func::FuncOp>(outer); outer = outer->getParentOp())
    if (peer = outer->getBlock()->findAncestorOpInBlock(*user); peer)
      break;
  if (!peer)
    return true;
  // These two are done with their operand before they touch memory.
  if (peer == outer
          ? user != op || !isa<MaterializeInDestinationOp, DeallocTensorOp>(op)
          : outer->isBeforeInBlock(peer))
    return true;
  for (Block *block = outer->getBlock(); block != tensor.getParentBlock();
       block = block->getParentOp()->getBlock()) {
    if (block->isReachable(block))
      return true;
    if (block->getParent()->isAncestor(tensor.getParentRegion()))
      return false;
    if (!runsRegionsOnce(block->getParentOp()))
      return true;
  }
  return false;
}

/// Whether a callee may make a memref of this operand that outlives the call.
static bool mayBeKeptByCallee(OpOperand &use, unsigned depth = 0) {
  auto call = dyn_cast<func::CallOp>(use.getOwner());
  func::FuncOp callee = call ? Callee::functionOf(call) : nullptr;
  if (!callee || callee.isExternal())
    return false;
  return depth == maxCallDepth ||
         llvm::any_of(usesOfBuffer(callee.getArgument(use.getOperandNumber())),
                      [&](OpOperand *inner) {
                        return mayBeKeptByCallee(*inner, depth + 1) ||
                               llvm::any_of(inner->getOwner()->getResults(),
                                            [](Value result) {
                                              return isa<BaseMemRefType>(
                                                         result.getType()) &&
                                                     mayBePassedOn(result);
                                            });
                      });
}

bool mayBeReadAfter(Value tensor, Operation *op, Operation *link) {
  // Here `tensor` is left from an earlier iteration or call.
  Operation *definition = tensor.getDefiningOp(),
            *peer = tensor.getParentBlock()->findAncestorOpInBlock(*op);
  bool isOld = definition && peer &&
               (peer == definition || peer->isBeforeInBlock(definition));
  return llvm::any_of(usesOfBuffer(tensor), [&](OpOperand *use) {
    Operation *user = use->getOwner();
    auto toBuffer = dyn_cast<ToBufferOp>(user);
    // A memref that is made of it may be read at any time.
    bool givesMemRef =
        llvm::any_of(user->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
    return (givesMemRef && user != link &&
            !(toBuffer && bufferBehind(toBuffer))) ||
           mayBeKeptByCallee(*use) || carries(user, tensor) ||
           (!isOld && mayFollow(user, op, tensor));
  });
}

bool mayOutlastScope(Value tensor, Operation *function) {
  return llvm::any_of(usesOfBuffer(tensor), [&](OpOperand *use) {
    Block *block = use->getOwner()->getBlock();
    return (block->getParentOp() != function || block->isReachable(block)) &&
           carries(use->getOwner(), tensor);
  });
}

static SmallVector<Operation *> updatesOf(Value tensor, unsigned depth = 0);

/// Whether the op of `use` may write to its buffer, or let others do so.
static bool mayUpdate(OpOperand &use, unsigned depth) {
  Operation *user = use.getOwner(), *parent = user->getParentOp();
  if (isa<func::ReturnOp>(user))
    // What the caller does with the result is among the call's own uses.
    return depth == 0 && !cast<func::FuncOp>(parent).symbolKnownUseEmpty(
                             parent->getParentOp());
  if (auto call = dyn_cast<func::CallOp>(user)) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        call, call.getCalleeAttr());
    return callee.isExternal() || depth == maxCallDepth ||
           !updatesOf(callee.getArgument(use.getOperandNumber()), depth + 1)
                .empty();
  }
  if (auto choice = dyn_cast<arith::SelectOp>(user))
    return isa<TensorType>(choice.getCondition().getType());
  return !onlyReads(use) && !isView(user) && !isa<ToBufferOp>(user) &&
         !(user->hasTrait<OpTrait::IsTerminator>() && runsRegionsOnce(parent));
}

static SmallVector<Operation *> updatesOf(Value tensor, unsigned depth) {
  SmallVector<Operation *> updates;
  for (OpOperand *use : usesOfBuffer(tensor))
    if (auto toBuffer = dyn_cast<ToBufferOp>(use->getOwner());
        mayUpdate(*use, depth) ||
        (toBuffer && depth > 0 && mayBeWritten(toBuffer)))
      updates.push_back(use->getOwner());
  return updates;
}

bool mayBeUpdatedAfter(Value tensor, Operation *op) {
  return llvm::any_of(updatesOf(tensor), [&](Operation *update) {
    return mayFollow(update, op, tensor);
  });
}

/// The ops that use `memref`, or a memref that one of them gives.
static llvm::SetVector<Operation *> usersOfMemRef(Value memref) {
  llvm::SetVector<Operation *> users;
  users.insert_range(memref.getUsers());
  for (size_t next = 0; next < users.size(); ++next)
    for (Value result : users[next]->getResults())
      if (isa<BaseMemRefType>(result.getType()))
        users.insert_range(result.getUsers());
  return users;
}

/// Whether the buffer may then be reached other than by the op's results.
static bool passesOn(Operation *user) {
  return user->hasTrait<OpTrait::IsTerminator>() ||
         isa<CallOpInterface, RegionBranchOpInterface, ToTensorOp>(user);
}

bool mayBePassedOn(Value memref) {
  return llvm::any_of(usersOfMemRef(memref), passesOn);
}

bool mayBeWritten(Value memref) {
  llvm::SetVector<Operation *> users = usersOfMemRef(memref);
  return llvm::any_of(users, [&](Operation *user) {
    return passesOn(user) ||
           llvm::any_of(user->getOperands(), [&](Value operand) {
             return (operand == memref ||
                     users.contains(operand.getDefiningOp())) &&
                    hasEffect<MemoryEffects::Write>(user, operand);
           });
  });
}

bool mayShowUpdate(ToBufferOp op) {
  llvm::SetVector<Operation *> users = usersOfMemRef(op);
  auto isSeen = [&](Operation *update) {
    return llvm::any_of(users, [&](Operation *user) {
      return passesOn(user) || mayFollow(user, update, op);
    });
  };
  // A caller may update its operand, and then read the memref that it gets.
  auto function = op->getParentOfType<func::FuncOp>();
  bool mayGoBack =
      llvm::any_of(function.getResultTypes(), llvm::IsaPred<BaseMemRefType>) &&
      llvm::any_of(users, passesOn) &&
      !function.symbolKnownUseEmpty(function->getParentOp());
  return llvm::any_of(ancestorsOf(op.getTensor()), [&](Value tensor) {
    return (mayGoBack && llvm::is_contained(function.getArguments(), tensor)) ||
           llvm::any_of(updatesOf(tensor), [&](Operation *update) {
             return mayFollow(update, op, tensor) && isSeen(update);
           });
  });
}

Term surelyReadsAll(Translator &b, OpOperand &use) {
  Operation *user = use.getOwner();
  auto structured = dyn_cast<linalg::LinalgOp>(user);
  if (!structured)
    return b.boolean(Callee::isPrint(user) ||
                     (user->hasTrait<OpTrait::Elementwise>() &&
                      !isa<arith::SelectOp>(user)));
  if (!structured.payloadUsesValueFromOperand(&use) ||
      !structured.getMatchingIndexingMap(&use).isProjectedPermutation())
    return b.boolean(false);
  Term runs = b.boolean(true);
  for (const Object &operand : b[user->getOperands()])
    for (Term size : operand.shape)
      runs = runs & (size > 0);
  return runs;
}

} // namespace tosatv

// The tensors that live in a buffer.
//
// A tensor is modelled as a copy of its buffer. That is right on each defined
// run, since a run is undefined if the buffer changes or is freed while the
// tensor is still to be read. A proof shows that from the IR, at each write. A
// replay checks it at each read, where it is sure, and so can refute.

#include "semantics/translate/Translator.h"
#include "semantics/translate/memory/Tenancy.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace tosatv {

constexpr StringLiteral keepsTensor =
    "a buffer must not change or be freed while its tensor is still to be read";

void Memory::addTenant(const Object &memref, Buffer::Tenant tenant) {
  for (const Target &target : memref.targets())
    buffers[target.buffer].tenants.push_back(tenant);
}

Home Memory::makeHome(const Object &memref) {
  auto changes = std::make_shared<History>(*bufferOf(memref).frees);
  changes->events.clear();
  for (const Target &target : memref.targets())
    buffers[target.buffer].watchers.push_back(changes);
  return {b.boolean(true), memref.view, changes};
}

SmallVector<Operation *> Memory::addGate(const Object &memref) {
  SmallVector<Operation *> others;
  for (const Target &target : memref.targets()) {
    llvm::erase(buffers[target.buffer].gates, b.op());
    llvm::append_range(others, buffers[target.buffer].gates);
    for (auto [number, buffer] : llvm::enumerate(buffers))
      if (mayBeOne(number, target.buffer))
        llvm::append_range(others, buffer.gates);
    buffers[target.buffer].gates.push_back(b.op());
  }
  return others;
}

void Memory::requireNoTenant(const Buffer &buffer, Term when, bool isWrite) {
  if (isWrite && buffer.kind == Buffer::Borrowed && !buffer.mayAlias.empty())
    b.unsupported("a write to the buffer of a tensor that others may share");
  for (auto [tensor, link] : buffer.tenants) {
    if (tensor ? mayBeReadAfter(tensor, b.op(), link) : link != nullptr)
      return b.requireSufficient(~when, keepsTensor);
    if (!tensor && isWrite)
      return b.requireSufficient(
          ~when, "neither a clone nor its source may be written");
  }
}

/// The current op writes or frees `buffer` where `when` holds.
void Memory::noteChange(Buffer &buffer, Term when, StringRef verb) {
  bool isWrite = verb != History::frees;
  requireNoTenant(buffer, when, isWrite);
  if (!isWrite)
    buffer.frees->events.insert({b.op(), verb});
  for (const std::shared_ptr<History> &watcher : buffer.watchers)
    watcher->events.insert({b.op(), verb});
}

void Memory::requireHolds(const Object &tensor, std::optional<Indices> index) {
  for (const Home &home : tensor.homes) {
    Object memref(tensor.shape);
    memref.view = home.view;
    auto check = [&](Indices i) {
      Term isHeld = same(element(memref, i), tensor(i));
      isHeld = select(isPoison(isHeld), b.boolean(true), isHeld);
      for (const Target &target : memref.targets())
        isHeld = isHeld & implies(target.when, buffers[target.buffer].alive);
      b.requireOf(home.changes, select(home.when, isHeld, b.boolean(true)),
                  keepsTensor);
    };
    if (home.changes->events.empty() && b.iteration.empty())
      continue;
    if (index)
      check(*index);
    else
      b.forAll(tensor.shape, check);
  }
}

void Memory::requireOperandsHeld(Operation *op) {
  if (b.side == Side::Before)
    return;
  for (OpOperand &use : op->getOpOperands()) {
    if (!isa<TensorType>(use.get().getType()))
      continue;
    Object tensor = b[use.get()];
    if (tensor.homes.empty())
      continue;
    b.when(~b.isProof(), [&] {
      if (auto extract = dyn_cast<tensor::ExtractOp>(op);
          extract && !namesCompound(op))
        requireHolds(tensor, b.indicesOf(extract.getIndices()));
      else
        b.when(surelyReadsAll(b, use), [&] { requireHolds(tensor); });
    });
  }
}

/// Whether each result is one of the tensors that the op was given.
static bool passesTensorsOn(Operation *op) {
  return isa<arith::SelectOp, func::CallOp, scf::ExecuteRegionOp, scf::IfOp,
             scf::IndexSwitchOp, tensor::CastOp>(op);
}

void Memory::placeResult(OpResult value, Object &tensor) {
  Operation *op = value.getOwner();
  if (!isa<bufferization::ToTensorOp>(op) && !passesTensorsOn(op))
    tensor.homes.clear();

  // The one update of a `writable` tensor may surely take place in its buffer.
  auto update = dyn_cast<DestinationStyleOpInterface>(op);
  auto origin = update && isa<TensorType>(value.getType())
                    ? parentOf(value).getDefiningOp<bufferization::ToTensorOp>()
                    : nullptr;
  if (b.side == Side::Before || !origin || !origin.getWritable() ||
      !origin->hasOneUse() || origin->getBlock() != op->getBlock())
    return;
  Term isInPlace = b.workspace.setting(
      "whether `writable` tensors are updated in place",
      IntegerType::get(op->getContext(), 1), Sort::boolean());
  b.branch(
      andAlso(~b.isProof(), isInPlace),
      [&] {
        store(b[origin.getBuffer()], tensor);
        return Objects();
      },
      [] { return Objects(); });
}

} // namespace tosatv

// The state of buffers as a list of terms, which a branch can merge and a loop
// can carry.

#include "semantics/translate/Translator.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

void Memory::escape(unsigned buffer) {
  if (!buffers[buffer].escaped)
    buffers[buffer].escaped = ++numEscapes;
}

SmallVector<unsigned> Memory::escapedFrom(size_t first) const {
  SmallVector<unsigned> escaped;
  for (size_t number = first; number < buffers.size(); ++number)
    if (buffers[number].escaped)
      escaped.push_back(number);
  llvm::sort(escaped, [&](unsigned x, unsigned y) {
    return buffers[x].escaped < buffers[y].escaped;
  });
  return escaped;
}

Memory::Footprint Memory::footprintOf(ArrayRef<Block *> blocks,
                                      ArrayRef<Object> extra) {
  Footprint footprint;
  auto &found = footprint.buffers;
  auto add = [&](const Object &object) {
    for (const Target &target : object.targets())
      found.insert(target.buffer);
  };
  llvm::for_each(extra, add);
  llvm::SmallPtrSet<Block *, 8> inside(llvm::from_range, blocks);
  SmallVector<Operation *> ops;
  for (Block *block : blocks)
    for (Operation &op : *block) {
      footprint.hasCalls |= b.outside.isReachedFrom(&op);
      op.walk([&](Operation *nested) {
        ops.push_back(nested);
        inside.insert(nested->getBlock());
      });
    }
  bool passesBuffers = false, usesSymbols = false;
  for (Operation *nested : ops) {
    for (Value operand : nested->getOperands())
      if (isa<BaseMemRefType>(operand.getType()) &&
          !inside.contains(operand.getParentBlock()) && b.isBound(operand))
        add(b[operand]);
    passesBuffers |=
        Callee::isCall(nested) && b.outside.mayKeepOperands(nested) &&
        llvm::any_of(nested->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
    footprint.mayFree |=
        isa<func::CallOp>(nested) || hasEffect<MemoryEffects::Free>(nested);
    usesSymbols |=
        isa<SymbolUserOpInterface, tosa::VariableReadOp, tosa::VariableWriteOp>(
            nested);
  }
  // A buffer that escapes late in one iteration is known early in the next.
  if (passesBuffers)
    for (unsigned number : found)
      escape(number);
  for (auto [number, buffer] : llvm::enumerate(buffers))
    if ((usesSymbols && buffer.kind == Buffer::Global) ||
        (footprint.hasCalls &&
         (buffer.escaped || buffer.kind == Buffer::Hidden)) ||
        found.contains(buffer.allocation))
      found.insert(number);
  return footprint;
}

SmallVector<unsigned> Memory::sourcesOf(const Buffer &buffer) const {
  llvm::SetVector<unsigned> sources;
  auto addSourcesOf = [&](const Buffer &heir) {
    for (const Target &target :
         heir.origin ? heir.origin->targets() : ArrayRef<Target>())
      sources.insert(target.buffer);
  };
  addSourcesOf(buffer);
  for (size_t next = 0; next < sources.size(); ++next)
    addSourcesOf(buffers[sources[next]]);
  return llvm::to_vector(sources);
}

void Memory::forgetBuffersFrom(size_t count) {
  for (size_t number = count; number < buffers.size(); ++number)
    if (!buffers[number].alive.isFalse())
      for (unsigned source : sourcesOf(buffers[number]))
        buffers[source].hasLostHeir = true;
  buffers.resize(count);
}

SmallVector<unsigned> Memory::allBuffers() const {
  return llvm::to_vector(llvm::seq<unsigned>(buffers.size()));
}

void Memory::forEachPart(ArrayRef<unsigned> which, bool withLifetimes,
                         function_ref<void(Term &)> visit) {
  for (unsigned number : which) {
    Buffer &buffer = buffers[number];
    visit(buffer.contents.data);
    if (withLifetimes)
      visit(buffer.alive);
    if (buffer.accesses) {
      visit(buffer.accesses->reads);
      visit(buffer.accesses->writes);
      visit(buffer.accesses->updates);
    }
  }
}

Terms Memory::save(ArrayRef<unsigned> which, bool withLifetimes) {
  Terms state;
  forEachPart(which, withLifetimes, [&](Term part) { state.push_back(part); });
  return state;
}

size_t Memory::restore(ArrayRef<unsigned> which, bool withLifetimes,
                       ArrayRef<Term> state) {
  size_t taken = 0;
  forEachPart(which, withLifetimes, [&](Term &part) { part = state[taken++]; });
  return taken;
}

} // namespace tosatv

// Data races. Each iteration is run alone, to find the elements that it reads
// and writes. There is no race if each element that an iteration touches is
// written last by that iteration, or by none.

#include "semantics/translate/Translator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

bool Memory::isComparingIterations() const {
  return llvm::any_of(buffers,
                      [](const Buffer &buffer) { return bool(buffer.writes); });
}

void Memory::requireNoRace(Indices bounds, ArrayRef<Object> shared,
                           function_ref<void(Indices)> body) {
  SmallVector<unsigned> watched = footprintOf(b.op(), shared).buffers;
  // The state of the buffers after one iteration alone. Without a race, what
  // it touches does not depend on the iterations before it.
  auto runAlone = [&](Indices iteration) {
    llvm::SaveAndRestore entry(buffers);
    for (unsigned number : watched)
      buffers[number].reads = buffers[number].writes =
          splat(b.boolean(false), buffers[number].contents.rank());
    b.collectChecks([&] { body(iteration); });
    return buffers;
  };

  for (unsigned number : watched) {
    Shape shape = buffers[number].contents.shape;
    bool isWritten = false;
    Tensor lastWriter = b.tensor(shape, [&](Indices e) {
      return b.fold(bounds, b.index(-1), [&](Term writer, Indices i) {
        Term writes = read(runAlone(i)[number].writes, e);
        isWritten = !writes.isFalse();
        return select(writes, flatten(b.context, i, bounds), writer);
      });
    });
    if (!isWritten)
      continue;
    b.forAll(bounds, [&](Indices i) {
      Buffer after = runAlone(i)[number];
      b.forAll(shape, [&](Indices e) {
        Term isOwn = eq(lastWriter(e), -1) |
                     eq(lastWriter(e), flatten(b.context, i, bounds));
        // Two checks, so that a read that is in doubt takes nothing away from
        // what is sure about the writes.
        StringRef rule = "parallel iterations must not race";
        Term writes = read(after.writes, e), reads = read(after.reads, e);
        b.require(implies(writes, isOwn), rule);
        if (!reads.isFalse())
          b.require(select(isOwn | writes, b.boolean(true), ~reads), rule);
      });
    });
  }
}

} // namespace tosatv

// Data races. Each iteration is run alone, to find the elements that it reads
// and writes. There is no race if each element that an iteration touches is
// written last by that iteration, or by none.
//
// Atomic updates never race with each other. If their order may show, they
// count as writes, and the loop is in doubt where those meet.

#include "semantics/translate/Translator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

bool Memory::isComparingIterations() const {
  return llvm::any_of(buffers, [](const Buffer &buffer) {
    return buffer.accesses.has_value();
  });
}

void Memory::requireNoRace(Indices bounds, ArrayRef<Object> shared,
                           function_ref<void(Indices)> body) {
  Footprint footprint = footprintOf(blocksOf(b.op()), shared);
  SmallVector<unsigned> watched;
  llvm::copy_if(
      footprint.buffers, std::back_inserter(watched),
      [&](unsigned number) { return buffers[number].kind != Buffer::Hidden; });
  // What one iteration alone touches of a buffer. Without a race, that does not
  // depend on the iterations before it.
  auto runAlone = [&](Indices iteration, unsigned wanted) {
    llvm::SaveAndRestore entry(buffers);
    llvm::SaveAndRestore outer(b.iteration);
    llvm::append_range(b.iteration, iteration);
    for (unsigned number : watched) {
      Term none = splat(b.boolean(false), buffers[number].contents.rank());
      buffers[number].accesses = {none, none, none};
    }
    b.collectChecks([&] { body(iteration); });
    return buffers[wanted].accesses.value_or(Buffer::Accesses());
  };
  auto orderShows = [](const Buffer::Accesses &own) {
    return own.updateKinds != 0 &&
           (own.hasPlain || !llvm::has_single_bit(own.updateKinds));
  };
  auto writesAt = [&](const Buffer::Accesses &own, Indices e) {
    return orderShows(own) ? read(own.writes, e) | read(own.updates, e)
                           : read(own.writes, e);
  };

  for (unsigned number : watched) {
    Shape shape = buffers[number].shape();
    bool isWritten = false;
    Tensor lastWriter = b.tensor(shape, [&](Indices e) {
      return b.fold(bounds, b.index(-1), [&](Term writer, Indices i) {
        Term writes = writesAt(runAlone(i, number), e);
        isWritten = !writes.isFalse();
        return select(writes, flatten(b.context, i, bounds), writer);
      });
    });
    if (!isWritten)
      continue;
    b.forAll(bounds, [&](Indices i) {
      Buffer::Accesses own = runAlone(i, number);
      auto require = [&](Term isApart) {
        b.require(orderShows(own) ? b.sufficient(isApart) : isApart,
                  "parallel iterations must not race");
      };
      b.forAll(shape, [&](Indices e) {
        Term isOwn = eq(lastWriter(e), -1) |
                     eq(lastWriter(e), flatten(b.context, i, bounds));
        // Two checks, so that a read that is in doubt takes nothing away from
        // what is sure about the writes.
        Term writes = writesAt(own, e), reads = read(own.reads, e);
        require(implies(writes, isOwn));
        if (!reads.isFalse())
          require(select(isOwn | writes, b.boolean(true), ~reads));
      });
    });
  }
}

} // namespace tosatv

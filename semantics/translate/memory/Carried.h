// Memrefs that a loop carries from one buffer to another.
#pragma once

#include "semantics/translate/Translator.h"

namespace tosatv {

class CarriedMemRefs {
public:
  /// Each form covers more loops than the last, and is harder to prove.
  enum Form : uint8_t {
    Apart,    ///< Each memref is all of a buffer that nothing else reaches.
    Whole,    ///< Each is all of some buffer.
    Addressed ///< Each has any layout.
  };

  /// `reached` are the earlier buffers that the memrefs may come to refer to.
  /// `named` are those that the loop reaches in other ways.
  CarriedMemRefs(Translator &b, Form form, ArrayRef<Object> inits,
                 ArrayRef<unsigned> reached, const Memory::Footprint &named);

  /// Every buffer whose state the loop must carry for them.
  SmallVector<unsigned> buffers() const;
  /// Moves their buffers to the slots, and gives the terms that describe them.
  Terms pack(ArrayRef<Object> memrefs);
  /// Undoes `pack` on memrefs that have their sizes, and takes its terms.
  void unpack(llvm::MutableArrayRef<Object> memrefs, ArrayRef<Term> &terms);
  /// After the loop, gives each earlier buffer its state back. `trips` is null
  /// if it is not known.
  void leave(llvm::MutableArrayRef<Object> memrefs, Term trips);

  /// False once `pack` has met a memref that the form does not cover.
  bool fits = true;

private:
  struct Slot {
    unsigned buffer;
    /// The number of the earlier buffer that it stands for, or `none`.
    Term identity;
    /// Its first identity, and the slot that each iteration moves into it.
    Term first = {};
    std::optional<size_t> source = {};
  };

  Term numbered(int64_t buffer) {
    return b.constant(Sort::integer(32), buffer);
  }
  Slot *slotOf(unsigned buffer);
  bool moves(unsigned buffer);
  bool canHold(const Object &memref, unsigned buffer);
  bool isPlain(unsigned number, bool isKnownToCalls);
  Term refersTo(const Object &memref, unsigned buffer);
  void giveBack(const Slot &slot, Term when);
  void followPermutation(Term trips);

  Translator &b;
  Form form;
  /// The number of the first buffer that the body allocates.
  size_t firstFresh;
  SmallVector<Slot> slots;
  /// The earlier buffers that move to slots, and those that stay in place.
  SmallVector<unsigned> moved, fixed;
};

} // namespace tosatv

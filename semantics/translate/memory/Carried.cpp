// A loop's body is translated once, so it cannot know which buffer a carried
// memref has. Each such memref therefore gets a *slot*: a buffer that stands
// for whichever one it has. The invariant is that between iterations, a buffer
// which only carried memrefs reach is in the slot of the first of them. So in
//
//   scf.for ... iter_args(%x = %a, %y = %b) { ...; scf.yield %y, %x }
//
// each iteration exchanges the contents of two slots, just as a loop on tensors
// would. A slot's *identity* says which earlier buffer it stands for. That
// buffer gets its state back when no memref has it any more, or the loop ends.
// A buffer that the body also names stays in place, and a memref then carries
// the number of its buffer.

#include "semantics/translate/memory/Carried.h"

#include "semantics/translate/memory/Addresses.h"

using namespace mlir;

namespace tosatv {

/// The identity of a buffer that the loop has allocated.
constexpr int64_t none = -1;

/// Whether a slot, which has only contents and a life, can stand for it.
bool CarriedMemRefs::isPlain(unsigned number, bool isKnownToCalls) {
  const Buffer &buffer = b.memory[number];
  // A slot for a buffer of the loop's own is on the heap.
  bool isOnOwnStack = buffer.kind == Buffer::Stack && number >= firstFresh &&
                      !buffer.alive.isFalse();
  // A slot forgets what a reallocation was made from, which a caller can tell
  // only of its own buffers.
  auto isArgument = [&](unsigned other) {
    return b.memory[other].kind == Buffer::Caller;
  };
  bool mayBeArgument =
      buffer.origin && (llvm::any_of(moved, isArgument) ||
                        llvm::any_of(b.memory.sourcesOf(buffer), isArgument));
  return llvm::is_contained(
             {Buffer::Heap, Buffer::Stack, Buffer::Caller, Buffer::Lent},
             buffer.kind) &&
         !isOnOwnStack && !mayBeArgument && buffer.isStrided &&
         buffer.layout == Layout::rowMajor(b.context, buffer.shape()) &&
         buffer.ownOffset.isValue(0) && buffer.allocation == number &&
         buffer.views.empty() && buffer.tenants.empty() &&
         buffer.homes.empty() && buffer.mayAlias.empty() &&
         !buffer.isReadOnly && !buffer.accesses &&
         !(isKnownToCalls && buffer.escaped);
}

CarriedMemRefs::CarriedMemRefs(Translator &b, Form form, ArrayRef<Object> inits,
                               ArrayRef<unsigned> reached,
                               const Memory::Footprint &named)
    : b(b), form(form), firstFresh(b.memory.size() + inits.size()) {
  // A memref from a call shows what becomes of the buffers that calls know.
  bool isWatched = named.hasCalls ||
                   llvm::any_of(b.memory.allBuffers(), [&](unsigned number) {
                     return b.memory[number].kind == Buffer::Foreign;
                   });
  for (unsigned number : reached)
    (form != Addressed && !named.buffers.contains(number) &&
             isPlain(number, isWatched)
         ? moved
         : fixed)
        .push_back(number);
  for (const Object &init : inits) {
    Shape shape = form == Addressed ? Shape{b.index(0)} : init.shape;
    Term lost = b.context.poison(init.view->front().element);
    Object slot =
        b.memory.allocate({splat(lost, shape.size()), shape}, Buffer::Heap);
    slots.push_back({slot.view->front().buffer, numbered(none)});
  }
}

SmallVector<unsigned> CarriedMemRefs::buffers() const {
  SmallVector<unsigned> all = moved;
  all.append(fixed);
  for (const Slot &slot : slots)
    all.push_back(slot.buffer);
  return all;
}

CarriedMemRefs::Slot *CarriedMemRefs::slotOf(unsigned buffer) {
  auto *slot = llvm::find_if(
      slots, [&](const Slot &one) { return one.buffer == buffer; });
  return slot == slots.end() ? nullptr : slot;
}

bool CarriedMemRefs::moves(unsigned buffer) {
  return buffer >= firstFresh || slotOf(buffer) ||
         llvm::is_contained(moved, buffer);
}

bool CarriedMemRefs::canHold(const Object &memref, unsigned buffer) {
  return b.memory[buffer].element() == memref.view->front().element &&
         (form == Addressed ||
          b.memory[buffer].contents.rank() == memref.rank());
}

Term CarriedMemRefs::refersTo(const Object &memref, unsigned buffer) {
  Term refers = b.boolean(false);
  for (const Target &target : memref.targets())
    if (target.buffer == buffer)
      refers = orElse(refers, target.when);
  return refers;
}

/// Where `when` holds, the buffer that `slot` stands for takes its state.
void CarriedMemRefs::giveBack(const Slot &slot, Term when) {
  const Buffer &from = b.memory[slot.buffer];
  for (unsigned number : moved) {
    Buffer &to = b.memory[number];
    Term isIt = andAlso(when, eq(slot.identity, numbered(number)));
    if (isNever(isIt) || to.contents.data.sort() != from.contents.data.sort())
      continue;
    to.contents = b.tensor(to.shape(), [&](Indices i) {
      return select(isIt, from.contents(i), to.contents(i));
    });
    to.alive = merge(isIt, from.alive, to.alive);
    to.frees->events.insert_range(from.frees->events);
  }
}

Terms CarriedMemRefs::pack(ArrayRef<Object> memrefs) {
  for (const Slot &slot : slots) {
    // A call would go on seeing the buffer that the slot has stood for.
    fits &= !b.memory[slot.buffer].escaped;
    Term isKept = b.boolean(false);
    for (const Object &memref : memrefs)
      isKept = orElse(isKept, refersTo(memref, slot.buffer));
    giveBack(slot, ~isKept);
  }

  // The slots change all at once.
  struct Next {
    Term which, identity, alive;
    Tensor contents;
  };
  SmallVector<Next> nexts;
  for (auto [memref, slot] : llvm::zip_equal(memrefs, slots)) {
    Buffer &own = b.memory[slot.buffer];
    Next next;
    for (const Target &target : memref.targets()) {
      Buffer &buffer = b.memory[target.buffer];
      fits &= canHold(memref, target.buffer) && target.isPoison.isFalse() &&
              target.base.isValue(0) && (form == Addressed || !target.window) &&
              (!moves(target.buffer) ? llvm::is_contained(fixed, target.buffer)
               : target.buffer < firstFresh && !slotOf(target.buffer)
                   ? !slot.first
                   : isPlain(target.buffer, /*isKnownToCalls=*/true));
      if (!fits)
        return {};

      Next here{numbered(target.buffer), numbered(none), b.boolean(true),
                own.contents};
      if (moves(target.buffer)) {
        Slot *source = slotOf(target.buffer);
        here = {numbered(slot.buffer),
                source                       ? source->identity
                : target.buffer < firstFresh ? numbered(target.buffer)
                                             : numbered(none),
                buffer.alive, buffer.contents};
        if (form == Addressed)
          here.contents =
              b.tensor({product(b.context, buffer.shape())}, [&](Term i) {
                return buffer.contents(unflatten(i, buffer.shape()));
              });
        for (auto [earlier, taken] : llvm::zip(memrefs, nexts))
          if (Term isShared = refersTo(earlier, target.buffer);
              !isNever(isShared & target.when)) {
            here.which = select(isShared, taken.which, here.which);
            here.identity = select(isShared, numbered(none), here.identity);
          }
        own.frees->events.insert_range(History(*buffer.frees).events);
      }
      Term when = next.which ? target.when : b.boolean(true);
      next = next.which ? next : here;
      next.which = merge(when, here.which, next.which);
      next.identity = merge(when, here.identity, next.identity);
      next.alive = merge(when, here.alive, next.alive);
      next.contents = merge(when, Object(here.contents), next.contents);
    }
    // The normal form of a loop takes a tensor's sizes from its step.
    next.contents =
        b.tensor(form == Addressed ? next.contents.shape : memref.shape,
                 [&](Indices i) { return next.contents(i); });
    fits &= form != Apart || next.which == numbered(slot.buffer);
    nexts.push_back(next);
  }

  Terms terms;
  for (auto [memref, slot, next] : llvm::zip_equal(memrefs, slots, nexts)) {
    Slot *source = slotOf(memref.view->front().buffer);
    if (!slot.first)
      slot.first = next.identity;
    else if (source && memref.view->size() == 1)
      slot.source = source - slots.begin();
    b.memory[slot.buffer].contents = next.contents;
    b.memory[slot.buffer].alive = next.alive;
    terms.push_back(next.identity);
    if (form != Apart)
      terms.push_back(next.which);
    if (form == Addressed) {
      terms.append({next.contents.shape[0], memref.layout.offset});
      terms.append(memref.layout.strides);
    }
  }
  return terms;
}

void CarriedMemRefs::unpack(MutableArrayRef<Object> memrefs,
                            ArrayRef<Term> &terms) {
  Terms whiches;
  for (auto [memref, slot] : llvm::zip_equal(memrefs, slots)) {
    Buffer &own = b.memory[slot.buffer];
    slot.identity = terms.consume_front();
    whiches.push_back(form == Apart ? numbered(slot.buffer)
                                    : terms.consume_front());
    own.contents.shape = memref.shape;
    if (form == Addressed) {
      own.contents.shape = {terms.consume_front()};
      memref.layout.offset = terms.consume_front();
      for (Term &stride : memref.layout.strides)
        stride = terms.consume_front();
    }
    own.layout = Layout::rowMajor(b.context, own.shape());
    own.isFreeable = b.boolean(true);
    for (unsigned number : moved)
      own.isFreeable = merge(eq(slot.identity, numbered(number)),
                             b.memory[number].isFreeable, own.isFreeable);
  }

  for (auto [place, memref, which] : llvm::enumerate(memrefs, whiches)) {
    SmallVector<unsigned> others = fixed;
    for (const Slot &slot : ArrayRef(slots).take_front(place))
      others.push_back(slot.buffer);
    auto memrefOf = [&](unsigned number) {
      Object whole = b.memory.whole(number);
      return form == Addressed ? viewAt(b, whole, memref.shape, memref.layout)
                               : whole;
    };
    Object next = memrefOf(slots[place].buffer);
    for (unsigned number : others)
      if (Term isIt = eq(which, numbered(number));
          !isIt.isFalse() && canHold(memref, number))
        next = merge(isIt, memrefOf(number), next);
    memref.view = next.view;
    memref.layout = next.layout;
  }
}

/// If each iteration only permutes the slots, the last identities are known.
void CarriedMemRefs::followPermutation(Term trips) {
  constexpr size_t maxPeriod = 12;
  if (!trips || form != Apart ||
      llvm::any_of(slots, [](const Slot &slot) { return !slot.source; }))
    return;
  SmallVector<Terms> rounds{llvm::map_to_vector<6>(
      slots, [](const Slot &slot) { return slot.first; })};
  while (rounds.size() <= maxPeriod) {
    Terms next = llvm::map_to_vector<6>(slots, [&](const Slot &slot) {
      return rounds.back()[slot.source.value_or(0)];
    });
    if (next != rounds.front()) {
      rounds.push_back(next);
      continue;
    }
    Term phase = trips % std::ssize(rounds);
    for (auto [place, slot] : llvm::enumerate(slots)) {
      slot.identity = slot.first;
      for (auto [round, identities] : llvm::enumerate(rounds))
        slot.identity = merge(eq(phase, static_cast<int64_t>(round)),
                              identities[place], slot.identity);
    }
    return;
  }
}

void CarriedMemRefs::leave(MutableArrayRef<Object> memrefs, Term trips) {
  followPermutation(trips);
  for (const Slot &slot : llvm::reverse(slots))
    giveBack(slot, b.boolean(true));
  for (Object &memref : memrefs) {
    View targets;
    for (Target target : memref.targets()) {
      SmallVector<Target> earlier;
      const Slot *slot = slotOf(target.buffer);
      for (unsigned number : slot ? ArrayRef(moved) : ArrayRef<unsigned>()) {
        if (!canHold(memref, number))
          continue;
        Term isIt = eq(slot->identity, numbered(number));
        earlier.push_back(target);
        earlier.back().buffer = number;
        earlier.back().when = andAlso(target.when, isIt);
        target.when = andAlso(target.when, ~isIt);
      }
      targets.push_back(target);
      targets.append(earlier);
    }
    llvm::erase_if(targets,
                   [](const Target &one) { return one.when.isFalse(); });
    memref.setTargets(std::move(targets));
  }
  for (const Slot &slot : slots)
    b.memory[slot.buffer].isFreeable = b.boolean(true);
}

} // namespace tosatv

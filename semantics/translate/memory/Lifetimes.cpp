// When a buffer's life ends, and what may not be done with it then.

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

void Memory::requireUsable(const Target &target, Term when) {
  if (!target.isPoison.isFalse())
    b.require(implies(target.when, ~target.isPoison),
              "a memref must not be poison");
  if (const Buffer &buffer = buffers[target.buffer]; !buffer.alive.isTrue())
    b.requireOf(buffer.frees, implies(when, buffer.alive),
                "a buffer must not be used after it is freed");
}

void Memory::freeAllocation(const Object &memref, Term when) {
  for (const Target &target : memref.targets()) {
    Term frees = andAlso(when, target.when);
    if (frees.isFalse())
      continue;
    unsigned allocation = buffers[target.buffer].allocation;
    const Buffer &first = buffers[allocation];
    Term isOwned = implies(frees, first.isFreeable);
    b.require(first.kind == Buffer::Borrowed || first.kind == Buffer::Foreign
                  ? b.sufficient(isOwned)
                  : isOwned,
              "only a heap buffer that the function owns may be freed");
    if (!target.isPoison.isFalse())
      b.require(~(frees & target.isPoison), "a memref must not be poison");
    b.requireOf(first.frees, implies(frees, first.alive),
                "a buffer must not be freed twice");

    for (Buffer &buffer : llvm::drop_begin(buffers, allocation)) {
      if (buffer.allocation != allocation)
        continue;
      noteChange(buffer, frees, History::frees);
      auto clear = [&](Term &tensor, Term element) {
        tensor = select(frees, splat(element, buffer.contents.rank()), tensor);
      };
      clear(buffer.contents.data, b.context.poison(buffer.element()));
      buffer.alive = select(frees, b.boolean(false), buffer.alive);
      if (buffer.accesses) {
        buffer.accesses->hasPlain = true;
        clear(buffer.accesses->writes, b.boolean(true));
      }
    }
    b.outside.spreadChange(allocation);
  }
}

static Term startsAtBuffer(const Target &target, Term offset, Term own) {
  if (!target.window || (offset == own && target.base.isValue(0)))
    return offset.context().boolean(true);
  return implies(target.when,
                 eq(target.base, 0) & (eq(offset, 0) | eq(offset, own)));
}

Term Memory::isAtOwnAddress(const Object &memref) {
  Term holds = b.boolean(true);
  for (const Target &target : memref.targets()) {
    const Buffer &buffer = buffers[target.buffer];
    holds = andAlso(holds, buffer.allocation == target.buffer
                               ? startsAtBuffer(target, memref.layout.offset,
                                                buffer.ownOffset)
                               : ~target.when);
  }
  return holds;
}

void Memory::free(const Object &memref) {
  freeAllocation(memref, b.boolean(true));
  Term offset = memref.layout.offset;
  StringRef rule = "a buffer must be freed through its own address";
  for (const Target &target : memref.targets())
    if (buffers[target.buffer].allocation != target.buffer)
      b.requireSufficient(~target.when, rule);
  for (const Target &target : memref.targets())
    b.require(startsAtBuffer(target, offset, buffers[target.buffer].ownOffset),
              rule);
}

void Memory::leaveFrame(size_t first) {
  for (size_t number = first; number < buffers.size(); ++number)
    if (Buffer &buffer = buffers[number];
        buffer.kind == Buffer::Stack && !buffer.alive.isFalse()) {
      noteChange(buffer, b.boolean(true), History::frees);
      buffer.alive = b.boolean(false);
      b.outside.spreadChange(number);
    }
}

Term Memory::isSameAllocation(const Object &x, const Object &y) {
  // A constant, or the buffer of a tensor, is modelled as a copy. It need not
  // be.
  auto mayBeOther = [](const Buffer &one, const Buffer &other) {
    return one.kind == Buffer::Borrowed ||
           (one.kind == Buffer::Constant &&
            (other.kind == Buffer::Constant || !one.mayAlias.empty() ||
             !one.homes.empty())) ||
           (one.kind == Buffer::Foreign && other.escaped) ||
           (one.kind == Buffer::Lent && one.name == other.name);
  };
  Term isSame = b.boolean(false);
  for (const Target &first : x.targets())
    for (const Target &second : y.targets()) {
      const Buffer &one = buffers[first.buffer],
                   &other = buffers[second.buffer];
      Term here = b.boolean(one.allocation == other.allocation);
      // A freed buffer may have left its address to another.
      Term isSure = mayBeOther(one, other) || mayBeOther(other, one)
                        ? b.boolean(false)
                        : andAlso(one.alive, other.alive);
      if (here.isFalse() && !isSure.isTrue())
        here = andAlso(~isSure, b.unknown(b.freshName(), here, b.iteration));
      isSame = orElse(isSame, andAlso(first.when & second.when, here));
    }
  return isSame;
}

} // namespace tosatv

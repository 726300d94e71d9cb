// Allocations, views, loads and stores.

#include "semantics/translate/memory/Memory.h"

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

using Accesses = Buffer::Accesses;

Object Memory::whole(size_t number) {
  const Buffer &buffer = buffers[number];
  Object memref(buffer.shape());
  memref.layout = buffer.layout;
  memref.setTargets({{.when = b.boolean(true),
                      .buffer = static_cast<unsigned>(number),
                      .element = buffer.element(),
                      .base = b.index(0),
                      .isPoison = b.boolean(false)}});
  return memref;
}

Object Memory::allocate(const Tensor &contents, Buffer::Kind kind, Type type,
                        StringRef name) {
  unsigned number = buffers.size();
  Buffer &buffer = buffers.emplace_back();
  buffer.kind = kind;
  buffer.name = name;
  buffer.allocation = number;
  buffer.shift = b.index(0);
  buffer.contents = contents;
  buffer.alive = b.boolean(true);
  buffer.isFreeable = b.boolean(kind == Buffer::Heap || kind == Buffer::Caller);
  buffer.frees = std::make_shared<History>(History{name.str(), b.op(), {}});
  layOut(buffer, type ? withScalarElements(type) : type);
  if (llvm::is_contained({Buffer::Global, Buffer::Caller, Buffer::Foreign},
                         kind))
    escape(number);
  return whole(number);
}

unsigned Memory::hide(Term state) {
  return allocate({state, {}}, Buffer::Hidden).targets()[0].buffer;
}

std::pair<Term, Terms> searchSource(Builder &b, Indices shape,
                                    function_ref<Terms(Indices)> toSource,
                                    Indices element) {
  Term last = b.fold(shape, b.index(-1), [&](Term found, Indices i) {
    return select(allEqual(b.context, toSource(i), element),
                  flatten(b.context, i, shape), found);
  });
  return {last >= 0, unflatten(last, shape)};
}

/// The window of a view of `shape` that looks at `outer` through `inner`.
static IndexMap compose(Builder &b, const IndexMap &outer,
                        const IndexMap &inner, const Shape &shape) {
  IndexMap both = outer;
  both.toSource = [=](Indices i) { return outer.toSource(inner.toSource(i)); };
  both.fromSource = [=, &b, toSource = both.toSource](Indices element) {
    auto [inOuter, middle] = outer.fromSource(element);
    auto [inInner, index] = inner.fromSource(middle);
    Term covered = inOuter & inInner;
    if (!outer.mayRepeat)
      return std::pair(covered, index);
    // `inner` may cover an index of `outer` other than the last.
    auto [isFound, found] = searchSource(b, shape, toSource, element);
    for (auto [i, other] : llvm::zip_equal(index, found))
      i = select(outer.mayRepeat, other, i);
    return std::pair(select(outer.mayRepeat, isFound, covered), index);
  };
  if (inner.mayRepeat)
    both.mayRepeat = outer.mayRepeat ? orElse(outer.mayRepeat, inner.mayRepeat)
                                     : inner.mayRepeat;
  if (outer.isInside)
    both.isInside = [=](Indices i) {
      return outer.isInside(inner.toSource(i));
    };
  return both;
}

Object Memory::view(const Object &source, Shape shape, Layout layout,
                    const IndexMap &window) {
  // Code that computes such a layout would overflow, which shows no fault in
  // it.
  if (b.side == Side::Before && b.workspace.isCompared)
    for (Term part :
         llvm::concat<const Term>(ArrayRef(layout.offset), layout.strides))
      if (!part.isConst())
        b.requireSufficient(b.isProof() |
                                between(part, -maxAddress, maxAddress),
                            "an offset or a stride must not be huge");
  View targets = *source.view;
  for (Target &target : targets)
    target.window =
        target.window ? compose(b, *target.window, window, shape) : window;
  Object memref(std::move(shape));
  memref.layout = std::move(layout);
  memref.setTargets(std::move(targets));
  return memref;
}

bool Memory::mayBeOne(unsigned x, unsigned y) const {
  return x != y && buffers[x].escaped && buffers[y].escaped &&
         (buffers[x].kind == Buffer::Foreign ||
          buffers[y].kind == Buffer::Foreign);
}

bool Memory::mayOverlap(const Object &x, const Object &y) const {
  return llvm::any_of(x.targets(), [&](const Target &first) {
    return llvm::any_of(y.targets(), [&](const Target &second) {
      return first.buffer == second.buffer ||
             mayBeOne(first.buffer, second.buffer);
    });
  });
}

Term Memory::mayOverlapItself(const Object &memref) {
  Term repeats = b.boolean(false);
  for (const Target &target : memref.targets())
    if (target.window && target.window->mayRepeat)
      repeats = orElse(repeats, andAlso(target.when, target.window->mayRepeat));
  return repeats;
}

//===----------------------------------------------------------------------===//
// Elements. In a buffer of bytes, a wider one is in little-endian order.
//===----------------------------------------------------------------------===//

/// How many bytes `element` of `buffer` lies past `first`.
static Term distanceOf(const Buffer &buffer, Indices first, Indices element) {
  return buffer.layout.addressOf(element) - buffer.layout.addressOf(first);
}

Term Memory::element(const Object &memref, Indices index) {
  Term value;
  for (const Target &target : memref.targets()) {
    const Buffer &buffer = buffers[target.buffer];
    Terms first = target.toBuffer(index);
    Term here = buffer.contents(first);
    if (target.element != buffer.element()) {
      Sort word = Sort::integer(target.element.width);
      Term position = flatten(b.context, first, buffer.shape());
      here = resize(here, word, /*isUnsigned=*/true);
      for (int64_t k = 1; k < bytesOf(word); ++k) {
        Term byte = buffer.contents(unflatten(position + k, buffer.shape()));
        here = here | resize(byte, word, /*isUnsigned=*/true) << 8 * k;
      }
      here = bitcast(here, target.element);
    }
    value = value ? select(target.when, here, value) : here;
  }
  return value;
}

/// What `element` of the buffer holds once `value` is stored at `index`.
Term Memory::newElement(const Target &target, Indices index, Term value,
                        Indices element) {
  const Buffer &buffer = buffers[target.buffer];
  if (target.element == buffer.element())
    return value;
  Sort word = Sort::integer(target.element.width);
  Term skipped = distanceOf(buffer, target.toBuffer(index), element);
  return resize(lshr(bitcast(value, word), fromIndex(skipped * 8, word)),
                buffer.element());
}

/// Whether an access covers `element` of the buffer, and with which index.
std::pair<Term, Terms> Memory::covers(const Target &target, Place place,
                                      Indices element) {
  const Buffer &buffer = buffers[target.buffer];
  if (!place)
    return target.window ? target.window->fromSource(element)
                         : std::pair(b.boolean(true), Terms(element));
  Terms first = target.toBuffer(*place);
  return {target.element == buffer.element()
              ? allEqual(b.context, element, first)
              : between(distanceOf(buffer, first, element), 0,
                        bytesOf(target.element) - 1),
          Terms(*place)};
}

Tensor Memory::gather(const Object &memref) {
  const Target &first = memref.view->front();
  if (memref.view->size() == 1 && !first.window)
    return {buffers[first.buffer].contents.data, memref.shape};
  return b.tensor(memref.shape, [&](Indices i) { return element(memref, i); });
}

/// Whether its allocation has more in it: other views, or gaps between strides.
bool Memory::hasNeighbours(unsigned number) const {
  const Buffer &buffer = buffers[number];
  return buffer.allocation != number ||
         ((buffer.kind == Buffer::Heap || buffer.kind == Buffer::Stack) &&
          buffer.layout != Layout::rowMajor(b.context, buffer.shape()));
}

/// For a view that may reach outside the elements of a buffer.
void Memory::noteReachOutside(unsigned number) {
  const Buffer &buffer = buffers[number];
  if (b.side == Side::After)
    return;
  bool isGiven = buffer.kind != Buffer::Heap && buffer.kind != Buffer::Stack;
  // A recursive call may pass a part of an allocation.
  if (hasNeighbours(number) ||
      (isGiven && Callee::isRecursive(b.program.function)))
    b.unsupported("a view that may reach the rest of an allocation");
  if (isGiven)
    b.workspace.assumptions.insert(
        "`before` reaches no memory around the elements of " +
        (buffer.name.empty() ? "a buffer that it gets" : buffer.name));
}

Tensor Memory::contentsOf(const Object &memref) {
  Tensor contents = gather(memref);
  for (const Target &target : memref.targets())
    if (target.window && target.window->isInside) {
      // Gaps that nothing can have written are poison indeed.
      if (const Buffer &buffer = buffers[target.buffer];
          buffer.escaped || buffer.allocation != target.buffer ||
          !hasNeighbours(target.buffer))
        noteReachOutside(target.buffer);
      contents = b.tensor(memref.shape, [&](Indices i) {
        return poisonIf(andAlso(target.when, ~target.window->isInside(i)),
                        contents(i));
      });
    }
  return contents;
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

void Memory::requireInside(const Object &memref, const Target &target,
                           Place place) {
  if (!target.window || !target.window->isInside)
    return;
  noteReachOutside(target.buffer);
  // These may be parts of a larger allocation.
  bool isPart =
      b.side == Side::After && (hasNeighbours(target.buffer) ||
                                !buffers[target.buffer].mayAlias.empty());
  auto check = [&](Indices i) {
    Term isInside = target.window->isInside(i);
    b.require(isPart ? b.sufficient(isInside) : isInside,
              "an access must stay in its buffer");
  };
  if (place)
    check(*place);
  else
    b.forAll(memref.shape, check);
}

/// Makes the checks of a read or, given the `written` values, does a write.
void Memory::access(const Object &memref, Place place, Term happens,
                    Term Accesses::*kind, function_ref<Term(Indices)> written) {
  happens = happens ? happens : b.boolean(true);
  Term isEmpty = b.boolean(false);
  for (Term size : place ? Shape() : memref.shape)
    isEmpty = isEmpty | eq(size, 0);
  for (const Target &target : memref.targets()) {
    Buffer &buffer = buffers[target.buffer];
    Term reaches = andAlso(target.when, happens & ~isEmpty);
    requireUsable(target, reaches);
    b.when(andAlso(target.when, happens),
           [&] { requireInside(memref, target, place); });
    if (std::optional<Accesses> &accesses = buffer.accesses) {
      accesses->hasPlain |= kind != &Accesses::updates;
      Term &touched = *accesses.*kind;
      touched =
          b.tensor(buffer.shape(), [&](Indices e) {
             Term old = read(touched, e);
             return select(andAlso(target.when, covers(target, place, e).first),
                           select(happens, b.boolean(true), old), old);
           }).data;
    }
    if (!written) {
      // Through the buffer of a tensor, it is the tensor that is read.
      Object tensor = buffer.contents;
      tensor.homes = buffer.homes;
      if (!tensor.homes.empty() && (place || !target.window))
        b.when(~b.isProof() & reaches, [&] {
          requireHolds(tensor,
                       place ? Place(target.toBuffer(*place)) : Place());
        });
      continue;
    }
    if (buffer.kind == Buffer::Constant)
      b.require(~reaches, "a constant must not be written");
    if (buffer.isReadOnly)
      b.requireSufficient(
          ~reaches,
          "the buffer of an argument that is not writable must not be written");
    noteChange(buffer, target.when, History::writes);
    buffer.contents = b.tensor(buffer.shape(), [&](Indices e) {
      auto [covered, index] = covers(target, place, e);
      return select(andAlso(target.when, covered),
                    newElement(target, index, written(index), e),
                    buffer.contents(e));
    });
    b.outside.spreadChange(target.buffer);
  }
}

void Memory::noteRead(const Object &memref, Term happens) {
  access(memref, {}, happens, &Accesses::reads, nullptr);
}

Tensor Memory::load(const Object &memref, Term happens) {
  noteRead(memref, happens);
  return gather(memref);
}

void Memory::store(const Object &memref, const Tensor &value, Term happens) {
  access(memref, {}, happens, &Accesses::writes,
         [&](Indices i) { return value(i); });
}

Term Memory::load(const Object &memref, Indices index) {
  b.require(inBounds(b.context, index, memref.shape),
            "a load must be in bounds");
  access(memref, index, {}, &Accesses::reads, nullptr);
  return element(memref, index);
}

void Memory::store(const Object &memref, Indices index, Term value) {
  b.require(inBounds(b.context, index, memref.shape),
            "a store must be in bounds");
  access(memref, index, {}, &Accesses::writes, [&](Indices) { return value; });
}

Term Memory::update(const Object &memref, Indices index,
                    std::optional<unsigned> kind,
                    function_ref<Term(Term)> change) {
  b.require(inBounds(b.context, index, memref.shape),
            "an atomic update must be in bounds");
  Term old = element(memref, index), value = change(old);
  access(memref, index, {}, &Accesses::updates, [&](Indices) { return value; });
  // Wider elements of a buffer of bytes may overlap in part.
  for (const Target &target : memref.targets())
    if (std::optional<Accesses> &accesses = buffers[target.buffer].accesses)
      accesses->updateKinds |=
          kind && target.element == buffers[target.buffer].element()
              ? uint64_t(1) << *kind
              : ~uint64_t(0);
  // Other iterations may come first.
  return isComparingIterations() ? b.unknown(b.freshName(), old, b.iteration)
                                 : old;
}

void Memory::copy(const Object &source, const Object &target) {
  if (source.view == target.view)
    return noteRead(source);
  // Each element that is both read and written must be copied onto itself.
  for (const Target &from : source.targets())
    for (const Target &to : target.targets()) {
      if (mayBeOne(from.buffer, to.buffer))
        b.requireSufficient(~(from.when & to.when),
                            "a copy's source and target must not overlap");
      if (from.buffer != to.buffer)
        continue;
      b.forAll(source.shape, [&](Indices i) {
        Terms first = from.toBuffer(i);
        auto [covered, j] = covers(to, {}, first);
        // Elements that are made of bytes may overlap in part.
        if (const Buffer &buffer = buffers[from.buffer];
            from.element != buffer.element()) {
          Terms last = unflatten(flatten(b.context, first, buffer.shape()) +
                                     (bytesOf(from.element) - 1),
                                 buffer.shape());
          auto [coversLast, k] = covers(to, {}, last);
          b.require(implies(from.when & to.when & (covered | coversLast),
                            covered & coversLast & allEqual(b.context, j, k)),
                    "a copy's source and target must not overlap");
        }
        Term isApart =
            implies(from.when & to.when & covered, allEqual(b.context, i, j));
        StringRef rule = "a copy's source and target must not overlap";
        // With a stride of 0, `j` is only one of the indices of its element.
        b.require(
            select(mayOverlapItself(target), b.sufficient(isApart), isApart),
            rule);
      });
    }
  store(target, load(source));
}

} // namespace tosatv

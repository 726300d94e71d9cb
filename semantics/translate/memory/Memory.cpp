#include "semantics/translate/memory/Memory.h"

#include "semantics/translate/Translator.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

Object Memory::allocate(const Tensor &contents, Buffer::Kind kind, Type type,
                        StringRef name) {
  Object memref(contents.shape);
  memref.view =
      std::make_shared<View>(View{{b.boolean(true),
                                   static_cast<unsigned>(buffers.size()),
                                   {},
                                   b.boolean(false)}});
  Buffer &buffer = buffers.emplace_back();
  buffer.kind = kind;
  buffer.name = name;
  buffer.contents = contents;
  buffer.alive = b.boolean(true);
  layOut(buffer, type);
  if (kind == Buffer::Global || kind == Buffer::Caller)
    escape(buffers.size() - 1);
  return memref;
}

Object Memory::view(const Object &source, Shape shape, const IndexMap &window) {
  View targets = *source.view;
  for (Target &target : targets) {
    if (!target.window) {
      target.window = window;
      continue;
    }
    IndexMap outer = *target.window;
    target.window->toSource = [=](Indices i) {
      return outer.toSource(window.toSource(i));
    };
    target.window->fromSource = [=](Indices element) {
      auto [inOuter, middle] = outer.fromSource(element);
      auto [inInner, index] = window.fromSource(middle);
      return std::pair(inOuter & inInner, index);
    };
    // `window` may cover an index of `outer` other than the last.
    if (outer.mayRepeat)
      target.window->fromSource = nullptr;
    target.window->mayRepeat |= window.mayRepeat;
  }
  Object memref(std::move(shape));
  memref.view = std::make_shared<View>(std::move(targets));
  return memref;
}

bool Memory::mayOverlap(const Object &a, const Object &b) {
  return a.view && b.view && llvm::any_of(*a.view, [&](const Target &x) {
           return llvm::any_of(
               *b.view, [&](const Target &y) { return x.buffer == y.buffer; });
         });
}

bool Memory::mayOverlapItself(const Object &memref) {
  return memref.view && llvm::any_of(*memref.view, [](const Target &target) {
           return target.window && target.window->mayRepeat;
         });
}

std::pair<Term, Terms> Memory::fromBuffer(const Target &target,
                                          Indices element) {
  if (!target.window)
    return {b.boolean(true), Terms(element)};
  if (!target.window->fromSource)
    b.unsupported("a view of a view whose stride may be 0");
  return target.window->fromSource(element);
}

Term Memory::element(const Object &memref, Indices index) {
  Term value;
  for (const Target &target : *memref.view) {
    Term here = buffers[target.buffer].contents(target.toBuffer(index));
    value = value ? select(target.when, here, value) : here;
  }
  return value;
}

void Memory::requireUsable(const Target &target, Term when) {
  if (!target.isPoison.isFalse())
    b.require(implies(target.when, ~target.isPoison),
              "a memref must not be poison");
  if (Term alive = buffers[target.buffer].alive; !alive.isTrue())
    b.require(implies(when, alive),
              "a buffer must not be used after it is freed");
}

/// Makes the checks of a read or, given the `written` values, does a write.
void Memory::access(const Object &memref, Term isEmpty, Term happens,
                    Coverage covers, function_ref<Term(Indices)> written) {
  for (const Target &target : *memref.view) {
    Buffer &buffer = buffers[target.buffer];
    const Shape &shape = buffer.contents.shape;
    Term reaches = target.when & happens & ~isEmpty;
    requireUsable(target, reaches);
    if (Term &touched = written ? buffer.writes : buffer.reads)
      touched = b.tensor(shape, [&](Indices e) {
                   Term old = read(touched, e);
                   return select(target.when & covers(target, e).first,
                                 select(happens, b.boolean(true), old), old);
                 }).data;
    if (!written)
      continue;
    if (buffer.kind == Buffer::Constant)
      b.require(~reaches, "a constant must not be written");
    requireNoTenant(buffer, target.when, /*isWrite=*/true);
    buffer.contents = b.tensor(shape, [&](Indices e) {
      auto [covered, index] = covers(target, e);
      return select(target.when & covered, written(index), buffer.contents(e));
    });
  }
}

Tensor Memory::contentsOf(const Object &memref) {
  const Target &first = memref.view->front();
  if (memref.view->size() == 1 && !first.window)
    return {buffers[first.buffer].contents.data, memref.shape};
  return b.tensor(memref.shape, [&](Indices i) { return element(memref, i); });
}

void Memory::accessWhole(const Object &memref, Term happens,
                         function_ref<Term(Indices)> written) {
  Term isEmpty = b.boolean(false);
  for (Term size : memref.shape)
    isEmpty = isEmpty | eq(size, 0);
  access(
      memref, isEmpty, happens ? happens : b.boolean(true),
      [&](const Target &target, Indices e) { return fromBuffer(target, e); },
      written);
}

void Memory::noteRead(const Object &memref, Term happens) {
  accessWhole(memref, happens, nullptr);
}

Tensor Memory::load(const Object &memref, Term happens) {
  noteRead(memref, happens);
  return contentsOf(memref);
}

void Memory::store(const Object &memref, const Tensor &value, Term happens) {
  accessWhole(memref, happens, [&](Indices i) { return value(i); });
}

void Memory::copy(const Object &source, const Object &target) {
  if (source.view == target.view)
    return noteRead(source);
  // Each element that is both read and written must be copied onto itself.
  for (const Target &from : *source.view)
    for (const Target &to : *target.view) {
      if (from.buffer != to.buffer)
        continue;
      b.forAll(source.shape, [&](Indices i) {
        auto [covered, j] = fromBuffer(to, from.toBuffer(i));
        Term isApart =
            implies(from.when & to.when & covered, allEqual(b.context, i, j));
        StringRef rule = "a copy's source and target must not overlap";
        // With a stride of 0, `j` is only one of the indices of its element.
        if (mayOverlapItself(target))
          b.requireSufficient(isApart, rule);
        else
          b.require(isApart, rule);
      });
    }
  store(target, load(source));
}

static auto coverageOf(Context &context, Indices index) {
  return [&context, index](const Target &target, Indices element) {
    return std::pair(allEqual(context, element, target.toBuffer(index)),
                     Terms(index));
  };
}

Term Memory::load(const Object &memref, Indices index) {
  b.require(inBounds(b.context, index, memref.shape),
            "a load must be in bounds");
  access(memref, b.boolean(false), b.boolean(true),
         coverageOf(b.context, index), nullptr);
  return element(memref, index);
}

void Memory::store(const Object &memref, Indices index, Term value) {
  b.require(inBounds(b.context, index, memref.shape),
            "a store must be in bounds");
  access(memref, b.boolean(false), b.boolean(true),
         coverageOf(b.context, index), [&](Indices) { return value; });
}

void Memory::free(const Object &memref) {
  for (const Target &target : *memref.view) {
    Buffer &buffer = buffers[target.buffer];
    StringRef rule = "only a heap buffer that the function owns may be freed";
    if (buffer.kind == Buffer::Borrowed)
      b.requireSufficient(~target.when, rule);
    else if (buffer.kind != Buffer::Heap && buffer.kind != Buffer::Caller)
      b.require(~target.when, rule);
    if (!target.isPoison.isFalse())
      b.require(~(target.when & target.isPoison),
                "a memref must not be poison");
    requireNoTenant(buffer, target.when, /*isWrite=*/false);
    b.require(implies(target.when, buffer.alive),
              "a buffer must not be freed twice");
    if (target.window) {
      Terms first = target.toBuffer(Terms(memref.rank(), b.index(0)));
      b.require(implies(target.when, allEqual(b.context, first,
                                              Terms(first.size(), b.index(0)))),
                "a buffer must be freed through its own address");
    }
    Tensor &contents = buffer.contents;
    contents.data =
        select(target.when,
               splat(b.context.poison(contents.element()), contents.rank()),
               contents.data);
    buffer.alive = select(target.when, b.boolean(false), buffer.alive);
    if (buffer.writes)
      buffer.writes = select(
          target.when, splat(b.boolean(true), contents.rank()), buffer.writes);
  }
}

void Memory::leaveFrame(size_t first) {
  for (Buffer &buffer : llvm::drop_begin(buffers, first))
    if (buffer.kind == Buffer::Stack && !buffer.alive.isFalse()) {
      requireNoTenant(buffer, b.boolean(true), /*isWrite=*/false);
      buffer.alive = b.boolean(false);
    }
}

Memory::Footprint Memory::footprintOf(Operation *op, ArrayRef<Object> extra) {
  llvm::SmallSetVector<unsigned, 8> found;
  auto add = [&](const Object &object) {
    for (const Target &target : object.view ? *object.view : View())
      found.insert(target.buffer);
  };
  llvm::for_each(extra, add);
  bool mayFree = false, calls = false, passesBuffers = false,
       usesSymbols = false;
  op->walk([&](Operation *nested) {
    for (Value operand : nested->getOperands())
      if (isa<BaseMemRefType>(operand.getType()) &&
          !op->isAncestor(operand.getParentBlock()->getParentOp()))
        add(b[operand]);
    calls |= isa<func::CallOp>(nested);
    passesBuffers |=
        isa<func::CallOp>(nested) &&
        llvm::any_of(nested->getOperandTypes(), llvm::IsaPred<BaseMemRefType>);
    mayFree |= hasEffect<MemoryEffects::Free>(nested);
    usesSymbols |=
        isa<SymbolUserOpInterface, tosa::VariableReadOp, tosa::VariableWriteOp>(
            nested);
  });
  // A buffer that escapes late in one iteration is known early in the next.
  if (passesBuffers && global(GlobalId::externalState()))
    for (unsigned number : found)
      escape(number);
  for (auto [number, buffer] : llvm::enumerate(buffers))
    if ((usesSymbols && buffer.kind == Buffer::Global) ||
        (calls && buffer.escaped))
      found.insert(number);
  return {SmallVector<unsigned>(found.getArrayRef()), mayFree || calls};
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
    if (buffer.writes) {
      visit(buffer.reads);
      visit(buffer.writes);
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

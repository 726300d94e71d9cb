#include "semantics/Memory.h"

#include "semantics/Translator.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace mlir;

namespace tosatv {

/// The name of the global that orders calls to functions without a body.
constexpr StringLiteral externalState = "the sequence of external calls";

Object Memory::allocate(const Tensor &contents, Buffer::Kind kind,
                        bool isDense) {
  Object memref(contents.shape);
  memref.view = std::make_shared<View>(
      View{{b.boolean(true), static_cast<unsigned>(buffers.size()), {}}});
  buffers.push_back({kind, contents, b.boolean(true), isDense, 0, {}, {}});
  if (kind == Buffer::Global || kind == Buffer::Caller)
    escape(buffers.size() - 1);
  return memref;
}

void Memory::escape(unsigned buffer) {
  if (!buffers[buffer].escaped)
    buffers[buffer].escaped = ++numEscapes;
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

static Terms toBuffer(const Target &target, Indices index) {
  return target.window ? target.window->toSource(index) : Terms(index);
}

static std::pair<Term, Terms> fromBuffer(const Target &target,
                                         Indices element) {
  if (target.window)
    return target.window->fromSource(element);
  return {like(target.when, 1), Terms(element)};
}

std::optional<Terms> Memory::stridesOf(const Object &memref) {
  Terms origin(memref.rank(), b.index(0)), strides = origin;
  for (const Target &target : *memref.view) {
    const Buffer &buffer = buffers[target.buffer];
    if (!buffer.isDense)
      return std::nullopt;
    auto positionOf = [&](Indices index) {
      return flatten(b.context, toBuffer(target, index), buffer.contents.shape);
    };
    for (auto [d, stride] : llvm::enumerate(strides)) {
      Terms next = origin;
      next[d] = b.index(1);
      stride =
          select(target.when, positionOf(next) - positionOf(origin), stride);
    }
  }
  return strides;
}

Term Memory::element(const Object &memref, Indices index) {
  Term value;
  for (const Target &target : *memref.view) {
    Term here = buffers[target.buffer].contents(toBuffer(target, index));
    value = value ? select(target.when, here, value) : here;
  }
  return value;
}

/// Makes the checks of a read or, given the `written` values, does a write.
void Memory::access(const Object &memref, Coverage covers,
                    function_ref<Term(Indices)> written) {
  for (const Target &target : *memref.view) {
    Buffer &buffer = buffers[target.buffer];
    const Shape &shape = buffer.contents.shape;
    b.require(implies(target.when, buffer.alive),
              "a buffer must not be used after it is freed");
    if (Term &touched = written ? buffer.writes : buffer.reads)
      touched = b.tensor(shape, [&](Indices e) {
                   return select(target.when & covers(target, e).first,
                                 b.boolean(true), read(touched, e));
                 }).data;
    if (!written)
      continue;
    if (buffer.kind == Buffer::Constant)
      b.require(~target.when, "a constant must not be written");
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

void Memory::noteRead(const Object &memref) {
  access(memref, fromBuffer, nullptr);
}

Tensor Memory::load(const Object &memref) {
  noteRead(memref);
  return contentsOf(memref);
}

void Memory::store(const Object &memref, const Tensor &value) {
  access(memref, fromBuffer, [&](Indices i) { return value(i); });
}

static auto coverageOf(Context &context, Indices index) {
  return [&context, index](const Target &target, Indices element) {
    return std::pair(allEqual(context, element, toBuffer(target, index)),
                     Terms(index));
  };
}

Term Memory::load(const Object &memref, Indices index) {
  b.require(inBounds(b.context, index, memref.shape),
            "a load must be in bounds");
  access(memref, coverageOf(b.context, index), nullptr);
  return element(memref, index);
}

void Memory::store(const Object &memref, Indices index, Term value) {
  b.require(inBounds(b.context, index, memref.shape),
            "a store must be in bounds");
  access(memref, coverageOf(b.context, index), [&](Indices) { return value; });
}

void Memory::free(const Object &memref) {
  for (const Target &target : *memref.view) {
    Buffer &buffer = buffers[target.buffer];
    bool owned = buffer.kind == Buffer::Heap || buffer.kind == Buffer::Caller;
    b.require(implies(target.when, b.boolean(owned)),
              "only a heap buffer that the function owns may be freed");
    b.require(implies(target.when, buffer.alive),
              "a buffer must not be freed twice");
    if (target.window) {
      Terms first = toBuffer(target, Terms(memref.rank(), b.index(0)));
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
    if (buffer.kind == Buffer::Stack)
      buffer.alive = b.boolean(false);
}

/// A global is an input, so a proof covers a new initializer only by assuming.
void Memory::compareInitializers(const std::string &name,
                                 Attribute initializer) {
  Attribute first =
      b.workspace.initializers.try_emplace(name, initializer).first->second;
  auto x = dyn_cast_or_null<ElementsAttr>(first),
       y = dyn_cast_or_null<ElementsAttr>(initializer);
  if (x &&
      (!y || (x != y && b.constantTensor(x).data != b.constantTensor(y).data)))
    b.workspace.assumptions.insert(
        name + " starts the same in both, though its initial value differs");
}

void Memory::declareGlobal(const std::string &name, ShapedType type,
                           Attribute initializer, Operation *op) {
  std::optional<Sort> element = sortOf(type.getElementType());
  if (!element || !type.hasStaticShape())
    return;
  Tensor &input = b.workspace.globals[name];
  // No caller sets a global that `after` adds, so it must not refute.
  if (!input.data && b.side == Side::After && name != externalState)
    input = {b.opaque(name, element->tensor(type.getRank()), {}),
             b.indices(type.getShape())};
  if (!input.data)
    input = b.workspace.addInput(name, type.getElementType(), *element,
                                 type.getShape());
  if (input.element() != *element || input.shape != b.indices(type.getShape()))
    throw Unsupported("a change to the type of " + name + " is not supported",
                      op->getLoc());
  compareInitializers(name, initializer);
  globals.push_back({name, allocate(input, Buffer::Global), input.data,
                     type.getElementType()});
}

void Memory::declareGlobals(func::FuncOp function) {
  // In the order of their names, which is how an external call sees them.
  std::map<std::string, std::tuple<Type, Attribute, Operation *>> found;
  auto declare = [&](Operation *op) {
    auto add = [&](StringRef name, Type type, Attribute initializer) {
      found.try_emplace("@" + name.str(), type, initializer, op);
    };
    if (auto variable = dyn_cast<tosa::VariableOp>(op))
      add(variable.getSymName(), tosa::getVariableType(variable),
          variable.getInitialValueAttr());
    else if (auto global = dyn_cast<ml_program::GlobalOp>(op);
             global && global.getIsMutable())
      add(global.getSymName(), global.getType(), global.getValueAttr());
    else if (auto global = dyn_cast<memref::GlobalOp>(op);
             global && !global.getConstant())
      add(global.getSymName(), global.getType(), global.getInitialValueAttr());
  };
  for (Operation &op : *function->getBlock())
    declare(&op);
  for (tosa::VariableOp variable : function.getOps<tosa::VariableOp>())
    declare(variable);
  function->getParentOp()->walk([&](Operation *op) {
    if (auto callee = dyn_cast<func::FuncOp>(op);
        (callee && callee.isExternal()) ||
        op->getName().getStringRef() == "vector.print")
      found.try_emplace(
          externalState.str(),
          RankedTensorType::get({}, IntegerType::get(op->getContext(), 64)),
          nullptr, op);
  });
  for (const auto &[name, declaration] : found)
    if (auto [type, initializer, op] = declaration; isa<ShapedType>(type))
      declareGlobal(name, cast<ShapedType>(type), initializer, op);
}

std::optional<Object> Memory::global(StringRef name) const {
  for (const Global &known : globals)
    if (known.name == name)
      return known.memref;
  return std::nullopt;
}

std::vector<Output> Memory::changedGlobals() {
  std::vector<Output> outputs;
  for (const Global &known : globals)
    if (Tensor now = contentsOf(known.memref); now.data != known.initial)
      outputs.push_back({known.name, now, Value(), known.elementType});
  return outputs;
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

Objects Memory::callExternal(StringRef name, ArrayRef<Object> arguments) {
  if (!global(externalState))
    b.unsupported("a call out of the module");
  if (isComparingIterations())
    b.unsupported("an external call in a parallel loop");

  // The callee sees its arguments, where in which buffer each lies, and every
  // buffer whose address it may have kept.
  Objects seen;
  for (const Object &argument : arguments) {
    seen.push_back(argument.view ? Object(load(argument)) : argument);
    for (const Target &target : argument.view ? *argument.view : View())
      escape(target.buffer);
  }
  SmallVector<unsigned> escaped = escapedFrom(0);
  for (unsigned number : escaped) {
    const Buffer &buffer = buffers[number];
    seen.push_back(buffer.contents);
    seen.push_back(buffer.alive & b.boolean(buffer.kind != Buffer::Constant));
  }
  for (const Object &argument : arguments)
    for (const Target &target : argument.view ? *argument.view : View()) {
      seen.push_back(
          select(target.when,
                 b.index(llvm::find(escaped, target.buffer) - escaped.begin()),
                 b.index(-1)));
      seen.push_back(b.tensor(argument.shape, [&](Indices i) {
        return fromIndex(flatten(b.context, toBuffer(target, i),
                                 buffers[target.buffer].contents.shape));
      }));
    }

  std::string description = ("call @" + name).str();
  for (const Global &known : globals)
    description += " with " + known.name;
  for (auto [place, number] : llvm::enumerate(escaped))
    if (Buffer &buffer = buffers[number]; buffer.kind != Buffer::Constant)
      buffer.contents.data = b.opaque(description + " leaves " + Twine(place),
                                      buffer.contents.data.sort(), seen);
  return b.opaqueResults(description, seen);
}

void Memory::abandon(size_t first) {
  std::optional<Object> calls = global(externalState);
  if (!calls)
    return;
  Term &state = buffers[calls->view->front().buffer].contents.data;
  for (unsigned number : escapedFrom(first)) {
    const Buffer &buffer = buffers[number];
    // The contents of the other kinds are fixed, or are results already.
    if (buffer.alive.isFalse() ||
        !llvm::is_contained({Buffer::Heap, Buffer::Stack, Buffer::Lent},
                            buffer.kind))
      continue;
    Terms seen{state, buffer.alive, buffer.contents.data};
    seen.append(buffer.contents.shape);
    state = b.context.build(Op::Opaque, state.sort(), seen,
                            b.workspace.opaqueFunction("an abandoned buffer"));
  }
}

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
        b.require(implies(read(after.reads, e) | read(after.writes, e),
                          eq(lastWriter(e), -1) |
                              eq(lastWriter(e), flatten(b.context, i, bounds))),
                  "parallel iterations must not race");
      });
    });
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
  if (passesBuffers && global(externalState))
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

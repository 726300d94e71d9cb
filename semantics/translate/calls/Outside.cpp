#include "semantics/translate/calls/Outside.h"

#include "semantics/translate/Translator.h"
#include "semantics/translate/calls/Prints.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace tosatv {

void Outside::declare() {
  SmallVector<Operation *> sites = findCallSites(b.program.function);
  if (sites.empty())
    return;
  world = b.memory.hide(fromIndex(b.index(0)));
  const Workspace &workspace = b.workspace;
  SmallVector<Operation *> originals = findCallSites(workspace.before);
  for (Operation *site : originals) {
    Callee callee = Callee::of(workspace, site);
    known.insert(callee.label + callee.signature);
  }
  keepsTexts = llvm::count_if(sites, Callee::printsText) ==
               llvm::count_if(originals, Callee::printsText);
  for (Operation *site : findCallSites(workspace.before, /*isParallel=*/true))
    confined.insert(Callee::of(workspace, site).signature);
  if (!workspace.isCompared)
    return;
  marksParallel = workspace.after &&
                  !findCallSites(workspace.after, /*isParallel=*/true).empty();
  // Both sides keep the same logs.
  if (workspace.after)
    llvm::append_range(originals, findCallSites(workspace.after));
  script.emplace(b, originals);
}

Term &Outside::state() const {
  return b.memory[world.value_or(0)].contents.data;
}

std::vector<Output> Outside::outputs() const {
  std::vector<Output> all = script ? script->outputs() : std::vector<Output>();
  if (Tensor first{fromIndex(b.index(0)), {}}; world && state() != first.data)
    all.push_back({"the sequence of external calls",
                   {state(), {}},
                   Value(),
                   IntegerType::get(b.op()->getContext(), 64),
                   first});
  return all;
}

bool Outside::isReachedFrom(Operation *op) const {
  return world && !findCallSites(op).empty();
}

bool Outside::mayKeepOperands(Operation *op) const {
  return world && llvm::any_of(findCallSites(op), [&](Operation *site) {
           Callee callee = Callee::of(b.workspace, site);
           return !isConfined(callee) &&
                  llvm::any_of(callee.parameters,
                               [](Callee::Parameter parameter) {
                                 return parameter.isByReference;
                               });
         });
}

void Outside::markParallel(Operation *loop, StringRef event) {
  if (marksParallel && isReachedFrom(loop))
    state() = b.opaque(event, state().sort(), Object(state()));
}

/// A buffer on the stack outlives its iteration only until its scope ends. Only
/// that of the function itself is the same on both sides.
static std::string lifetimeOf(Translator &b, const Buffer &buffer) {
  if (buffer.kind != Buffer::Stack)
    return "";
  return b.op()->getParentWithTrait<OpTrait::AutomaticAllocationScope>() ==
                 b.program.function
             ? " on the stack"
             : b.freshName();
}

void Outside::abandon(size_t first) {
  if (!world)
    return;
  SmallVector<unsigned> escaped = b.memory.escapedFrom(first);
  for (auto [place, number] : llvm::enumerate(escaped)) {
    const Buffer &buffer = b.memory[number];
    // A later call may still write it.
    if (first > 0)
      b.memory.requireNoTenant(buffer, b.boolean(true), /*isWrite=*/true);
    // A callee that kept it cannot use it in the next iteration.
    if (first > 0 && buffer.alive.isFalse())
      state() = b.opaque("freed buffer " + Twine(place), state().sort(),
                         Object(state()));
    // The contents of the other kinds are fixed, or are results already.
    if (!buffer.alive.isFalse() &&
        !llvm::is_contained({Buffer::Caller, Buffer::Constant, Buffer::Global},
                            buffer.kind))
      state() =
          b.opaque("abandoned buffer " + Twine(place) +
                       (first > 0 ? lifetimeOf(b, buffer) : ""),
                   state().sort(), {state(), buffer.alive, buffer.contents});
  }
}

void Outside::spreadChange(unsigned buffer) {
  const Buffer &changed = b.memory[buffer];
  if (!world || !changed.escaped)
    return;
  SmallVector<unsigned> escaped = b.memory.escapedFrom(0);
  for (auto [place, number] : llvm::enumerate(escaped)) {
    Buffer &other = b.memory[number];
    if (number == buffer || other.kind == Buffer::Constant ||
        (changed.kind != Buffer::Foreign && other.kind != Buffer::Foreign))
      continue;
    if (b.memory.isComparingIterations())
      b.unsupported("a parallel write that a memref from a call may show");
    b.memory.requireNoTenant(other, b.isProof(), /*isWrite=*/true);
    std::string name = (Twine(place) + " shows a change to " +
                        Twine(llvm::find(escaped, buffer) - escaped.begin()))
                           .str();
    Objects seen{state(), changed.contents, changed.alive, other.contents};
    other.contents.data =
        select(b.isProof(),
               b.opaqueValue(name, other.element(), other.shape(), seen).data,
               other.contents.data);
    if (!changed.alive.isTrue())
      other.alive = andAlso(
          other.alive,
          orElse(~b.isProof(),
                 orElse(andAlso(~isPoison(changed.alive), changed.alive),
                        b.opaque(name + " as alive", Sort::boolean(), seen))));
  }
}

/// A callee that only `after` has may do what `before` does in some other way.
bool Outside::isScripted(const Callee &callee) const {
  if (!script || callee.kind == Callee::Recursive || isConfined(callee))
    return false;
  // A table holds scalars, for shapes that the types give.
  if (namesCompound(b.op()) || llvm::any_of(callee.results, [](Type type) {
        return vectorIn(type) && vectorIn(type).isScalable();
      }))
    return false;
  // No table can write a buffer that others may share.
  for (auto [parameter, operand] :
       llvm::zip_equal(callee.parameters, b[b.op()->getOperands()]))
    for (const Target &target : operand.targets())
      if (const Buffer &buffer = b.memory[target.buffer];
          parameter.isByReference && buffer.kind == Buffer::Borrowed &&
          !buffer.mayAlias.empty())
        return false;
  bool isKnown = known.contains(callee.label + callee.signature);
  if (Callee::functionOf(b.op()))
    return callee.isDeclaredBefore && (isKnown || callee.kind != Callee::Print);
  return isKnown || (keepsTexts && Callee::printsText(b.op()));
}

/// Whether an op of `function`, or of any function beside it, is one that
/// `matches`.
static bool anyBeside(Operation *function,
                      function_ref<bool(Operation *)> matches) {
  return function->getParentOp()
      ->walk([&](Operation *op) {
        return matches(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// A recursive call relies on the proof of a function, which is about arguments
/// and globals that are alive and writable, that hold no poison, and whose
/// layouts are not huge.
void Outside::requireLikeArguments(const Callee &callee,
                                   ArrayRef<Object> operands) {
  Objects inputs;
  for (auto [parameter, argument, operand] :
       llvm::zip_equal(callee.parameters,
                       Callee::functionOf(b.op()).getArguments(), operands))
    if (parameter.isByReference || !argument.use_empty())
      inputs.push_back(operand);
  for (unsigned number : b.memory.allBuffers())
    if (b.memory[number].kind == Buffer::Global)
      inputs.push_back(b.memory.whole(number));
  StringRef rule = "a recursive call must be given what any caller may give";
  bool showsLayouts = llvm::any_of(
      std::array{b.workspace.before, b.program.function},
      [](Operation *function) {
        return anyBeside(function,
                         llvm::IsaPred<memref::ExtractStridedMetadataOp>);
      });
  for (const Object &input : inputs) {
    if (input.view && showsLayouts) {
      Term isModest = between(input.layout.offset, -maxAddress, maxAddress);
      for (auto [size, stride] :
           llvm::zip_equal(input.shape, input.layout.strides))
        isModest = isModest & between(stride, -maxAddress, maxAddress) &
                   between(size * stride, -maxAddress, maxAddress);
      b.requireSufficient(isModest, rule);
    }
    for (const Target &target : input.targets()) {
      const Buffer &buffer = b.memory[target.buffer];
      bool isWritable = buffer.kind != Buffer::Constant &&
                        buffer.kind != Buffer::Borrowed && !buffer.origin;
      b.requireSufficient(implies(target.when, buffer.alive & ~target.isPoison &
                                                   b.boolean(isWritable)),
                          rule);
    }
    Tensor value = input.view ? b.memory.contentsOf(input) : Tensor(input);
    if (value.data && value.data.sort().isTensor())
      b.forAll(value.shape, [&](Indices i) {
        b.requireSufficient(~isPoison(value(i)), rule);
      });
    else if (value.data)
      b.requireSufficient(~isPoison(value.data), rule);
  }
}

/// A bufferized callee takes its operands to be apart, and the buffer of a
/// tensor to be one that nothing else writes. So does the proof of a function
/// that a recursive call relies on.
void Outside::requireApart(const Callee &callee, ArrayRef<Object> operands) {
  if (b.side == Side::Before || callee.kind == Callee::Print)
    return;
  for (auto [number, parameter, operand] :
       llvm::enumerate(callee.parameters, operands)) {
    bool isWritten = parameter.isScratch || callee.kind == Callee::Recursive;
    bool isApart = llvm::none_of(operand.targets(), [&](const Target &target) {
      const Buffer &buffer = b.memory[target.buffer];
      if (parameter.isByReference || isConfined(callee))
        return isWritten && (buffer.kind == Buffer::Global ||
                             buffer.kind == Buffer::Foreign);
      return buffer.escaped && buffer.kind != Buffer::Constant;
    });
    for (auto [place, other] : llvm::enumerate(operands))
      isApart &= place == number || !b.memory.mayOverlap(operand, other) ||
                 (!isWritten && (parameter.isByReference ||
                                 !callee.parameters[place].isByReference));
    b.requireSufficient(andAlso(b.boolean(isApart),
                                isWritten ? ~b.memory.mayOverlapItself(operand)
                                          : b.boolean(true)),
                        "the buffers that a call is given must be apart");
  }
}

/// Adds to `seen` each buffer that the callee may know, and where its memref
/// operands lie in those. Gives their numbers.
SmallVector<unsigned> Outside::exposeBuffers(const Callee &callee,
                                             ArrayRef<Object> operands,
                                             Objects &seen) {
  Objects memrefs;
  for (auto [parameter, operand] : llvm::zip_equal(callee.parameters, operands))
    if (parameter.isByReference)
      memrefs.push_back(operand);
  for (const Object &memref : memrefs)
    for (const Target &target : memref.targets()) {
      if (b.memory[target.buffer].allocation != target.buffer)
        b.unsupported("a call that is given one view of a buffer of bytes");
      b.memory.escape(target.buffer);
    }
  SmallVector<unsigned> escaped = b.memory.escapedFrom(0);
  for (unsigned number : escaped) {
    const Buffer &buffer = b.memory[number];
    Shape layout = buffer.layout.strides;
    layout.push_back(buffer.layout.offset);
    seen.append({buffer.contents, layout, buffer.alive,
                 b.boolean(buffer.kind == Buffer::Constant),
                 b.boolean(buffer.isReadOnly)});
  }
  for (const Object &memref : memrefs) {
    Term which = b.index(-1), base = which;
    for (const Target &target : memref.targets()) {
      Term applies = andAlso(target.when, ~target.isPoison);
      which = select(
          applies,
          b.index(llvm::find(escaped, target.buffer) - escaped.begin()), which);
      base = select(applies, target.base, base);
    }
    seen.append(
        {Shape{which, base, memref.layout.offset}, memref.layout.strides});
  }
  return escaped;
}

/// The layouts of the memref operands, and which of them share an allocation.
static Objects describeOverlaps(Translator &b, const Callee &callee,
                                ArrayRef<Object> operands) {
  Objects memrefs, seen;
  for (auto [parameter, operand] :
       llvm::zip_equal(callee.parameters, operands)) {
    if (!parameter.isByReference)
      continue;
    seen.append({Shape{operand.layout.offset}, operand.layout.strides});
    for (const Target &target : operand.targets())
      seen.push_back(b.memory[target.buffer].shift + target.base);
    for (const Object &earlier : memrefs)
      seen.push_back(b.memory.isSameAllocation(earlier, operand));
    memrefs.push_back(operand);
  }
  return seen;
}

/// `seen` starts as the operands, with the contents of each memref.
Objects Outside::callOpaque(const Callee &callee, ArrayRef<Object> operands,
                            Objects seen) {
  // An iteration that runs alone does not know what the others have called.
  bool isAlone = b.memory.isComparingIterations();
  if (isAlone)
    seen = {b.iteration};
  else if (isa<vector::PrintOp>(b.op()) && !operands.empty() &&
           !namesCompound(b.op()) &&
           vectorIn(b.op()->getOperand(0).getType())) {
    state() = printVector(b, operands[0], state());
    return {};
  }
  if (isConfined(callee))
    llvm::append_range(seen, describeOverlaps(b, callee, operands));
  std::string description = isAlone ? b.freshName() : callee.describe(seen);
  SmallVector<unsigned> reached;
  if (callee.kind != Callee::Print && !isConfined(callee)) {
    // What lies in a buffer is seen there.
    for (auto [parameter, value] : llvm::zip(callee.parameters, seen))
      if (parameter.isByReference)
        value.data = {};
    reached = exposeBuffers(callee, operands, seen);
  }
  for (unsigned number : reached)
    if (b.memory[number].kind == Buffer::Global)
      description += " with " + b.memory[number].name;
    else if (callee.kind == Callee::Recursive)
      description +=
          " aligned to " + std::to_string(b.memory[number].alignment);
  seen.push_back(state());

  for (auto [place, number] : llvm::enumerate(reached))
    if (Buffer &buffer = b.memory[number]; buffer.kind != Buffer::Constant) {
      b.memory.requireNoTenant(buffer, b.boolean(true), /*isWrite=*/true);
      buffer.contents = b.opaqueValue(description + " leaves " + Twine(place),
                                      buffer.element(), buffer.shape(), seen);
    }
  for (auto [number, parameter, operand, type] : llvm::enumerate(
           callee.parameters, operands, b.op()->getOperandTypes())) {
    if (parameter.isScratch)
      b.memory.store(operand, b.unsettled(b.memory.contentsOf(operand)),
                     b.doubt());
    if (parameter.isByReference && isConfined(callee))
      b.memory.store(operand,
                     b.opaqueValue(description + " writes " + Twine(number),
                                   *sortOf(getElementTypeOrSelf(type)),
                                   operand.shape, seen),
                     b.doubt());
  }
  if (callee.kind == Callee::Recursive)
    b.require(b.opaque(description + " is defined", Sort::boolean(), seen),
              "a recursive call must end, and be defined");
  state() = b.opaque(description, state().sort(), seen);
  Objects results;
  for (auto [number, type] : llvm::enumerate(callee.results))
    results.push_back(
        b.opaqueValue(description + "#" + Twine(number), type, seen));
  return results;
}

/// Whether a buffer that holds a tensor of a recursive call may be reached in
/// another way too. The proof of the callee does not follow that.
static bool mixesTensorsAndBuffers(const Workspace &workspace,
                                   const Callee &callee,
                                   func::FuncOp function) {
  auto exchangesBuffers = [](const Callee &callee) {
    return llvm::any_of(callee.results, llvm::IsaPred<BaseMemRefType>) ||
           llvm::any_of(callee.parameters,
                        std::mem_fn(&Callee::Parameter::isByReference));
  };
  auto isMemRef = llvm::IsaPred<BaseMemRefType>;
  bool hasTensor = llvm::any_of(callee.results, llvm::IsaPred<TensorType>);
  for (auto [parameter, type] :
       llvm::zip_equal(callee.parameters, function.getArgumentTypes()))
    hasTensor |=
        isa<TensorType>(type) || (isMemRef(type) && !parameter.isByReference);
  return hasTensor &&
         llvm::any_of(findCallSites(function), [&](Operation *site) {
           Callee inner = Callee::of(workspace, site);
           return inner.kind != Callee::Print && exchangesBuffers(inner);
         });
}

/// A result may lie in the buffer that stands for a tensor operand, and a
/// function may return a tensor in any buffer that it can reach.
void Outside::noteWhereResultLies(const Callee &callee,
                                  ArrayRef<Object> operands, size_t number) {
  Type type = b.op()->getResult(number).getType();
  bool isBufferized = type != callee.results[number];
  for (auto [parameter, operand] : llvm::zip_equal(callee.parameters, operands))
    if (operand.view && !parameter.isByReference && !isBufferized)
      b.unsupported("a call whose tensor operand has become a memref, while a "
                    "result keeps its type");
  if (callee.kind != Callee::Recursive ||
      !isa<TensorType>(callee.results[number]))
    return;
  for (unsigned reached : b.memory.escapedFrom(0))
    if (isBufferized)
      b.memory[reached].tenants.push_back({{}, b.op()});
    else if (anyBeside(b.program.function,
                       llvm::IsaPred<bufferization::ToTensorOp>))
      b.unsupported("a tensor from a recursive call that may lie in a buffer");
}

Object Outside::resultFrom(const Callee &callee, ArrayRef<Object> operands,
                           size_t number, const Tensor &contents) {
  Type type = b.op()->getResult(number).getType();
  if (b.side == Side::After && isa<TensorType, BaseMemRefType>(type))
    noteWhereResultLies(callee, operands, number);
  if (!isa<BaseMemRefType>(type))
    return contents;
  if (type != callee.results[number]) {
    // A bufferized result may lie in an operand, or in a constant.
    Object memref = b.memory.allocate(contents, Buffer::Borrowed, type);
    b.memory.bufferOf(memref).mayAlias = b.freshName();
    for (const Object &operand : operands)
      b.memory.addTenant(operand, {{}, b.op()});
    return memref;
  }
  if (isConfined(callee))
    b.unsupported("a memref from a call in a parallel loop");
  b.workspace.assumptions.insert(
      "a memref from " + callee.name +
      " is alive, may be written, and does not overlap itself");
  Object memref = b.memory.allocate(contents, Buffer::Foreign, type);
  Buffer &buffer = b.memory.bufferOf(memref);
  buffer.mayAlias = callee.signature + "#" + std::to_string(number);
  memref.layout = buffer.layout =
      b.memory.layoutOf(type, memref.shape, [&](std::optional<size_t> d) {
        // The proof of a function does not compare the strides of its results.
        if (callee.kind == Callee::Recursive)
          return b.opaque(b.freshName(), Sort::index(), Object(state()));
        return b.opaque("part " + Twine(d ? *d + 1 : 0) + " of " +
                            buffer.mayAlias,
                        Sort::index(), Object(state()));
      });
  buffer.call = state();
  buffer.ownOffset = buffer.layout.offset;
  return memref;
}

static std::string assumptionAbout(const Callee &callee, bool isConfined,
                                   bool seesFloats) {
  if (callee.kind == Callee::Print)
    return callee.name + " only shows the values that it is given";
  return callee.name +
         (isConfined
              ? ", which runs in parallel, touches only the memrefs that "
                "it is given, and neither keeps nor frees them"
              : " frees no buffer") +
         (seesFloats ? ", and takes all NaNs alike" : "");
}

static bool mayFree(Operation *op) {
  return hasEffect<MemoryEffects::Free>(op) ||
         isa<bufferization::DeallocOp>(op);
}

Objects Outside::call(Operation *op) {
  Callee callee = Callee::of(b.workspace, op);
  for (Type type : llvm::concat<Type>(SmallVector<Type>(op->getOperandTypes()),
                                      SmallVector<Type>(op->getResultTypes())))
    if (isa<BaseMemRefType>(type) && isCompound(type))
      b.unsupported("a memref of this type of element");
  Objects operands = b[op->getOperands()], values;
  for (auto [parameter, operand] : llvm::zip_equal(callee.parameters, operands))
    for (const Target &target : operand.targets())
      if (parameter.isByReference && target.window &&
          !b.memory[target.buffer].isStrided)
        b.unsupported("an operand whose layout has symbols or overlaps itself");
  bool seesFloats = false, takesAddress = false;
  for (auto [parameter, operand] :
       llvm::zip_equal(callee.parameters, operands)) {
    values.push_back(!parameter.isRead ? Object(operand.shape)
                     : !operand.view   ? operand
                     : parameter.isByReference
                         ? Object(b.memory.contentsOf(operand))
                         : Object(b.memory.load(operand)));
    seesFloats |= values.back().data && values.back().element().isFloat();
    takesAddress |= parameter.isByReference;
  }
  requireApart(callee, operands);
  if (callee.kind == Callee::Recursive) {
    func::FuncOp function = Callee::functionOf(op);
    if (isConfined(callee) || (takesAddress && anyBeside(function, mayFree)))
      b.unsupported(
          "a recursive call that runs in parallel, or may free its operand");
    // The proof of the callee would not cover all that it takes and gives.
    if (b.workspace.isCompared &&
        (b.workspace.reading.tolerance ||
         llvm::any_of(allKnobs(), [&](const KnobInfo &info) {
           return (narrowsInputs(info.knob) ||
                   info.knob == Knob::IgnoreZeroSign ||
                   info.knob == Knob::RealArithmetic) &&
                  b.workspace.reading.has(info.knob);
         })))
      b.unsupported("a recursive call under a reading that leaves out inputs, "
                    "rounding or the sign of zero");
    if (b.side == Side::After) {
      requireLikeArguments(callee, operands);
      b.requireSufficient(
          b.boolean(!mixesTensorsAndBuffers(b.workspace, callee, function)),
          "the tensors of a recursive call must lie in no buffer that is "
          "passed as a memref");
    }
    b.workspace.recursive.insert(function.getName().str());
  } else if (Callee::functionOf(op) || callee.kind != Callee::Print) {
    b.workspace.assumptions.insert(
        assumptionAbout(callee, isConfined(callee), seesFloats));
  }

  auto opaque = [&] { return callOpaque(callee, operands, values); };
  Objects results;
  if (script && isScripted(callee)) {
    results = b.branch(b.isProof(), opaque,
                       [&] { return script->call(callee, operands, values); });
  } else {
    results = opaque();
    if (script)
      script->loseTrack();
  }
  for (auto [number, result] : llvm::enumerate(results))
    result = resultFrom(callee, operands, number, result);
  return results;
}

} // namespace tosatv

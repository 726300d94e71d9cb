#include "semantics/translate/Program.h"

#include "semantics/translate/Domain.h"
#include "semantics/translate/Freedom.h"
#include "semantics/translate/NaNBits.h"
#include "semantics/translate/Variables.h"

#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace tosatv {

Term Workspace::add(Symbol symbol, Sort sort) {
  symbol.value.data = context.intern(Op::Symbol, sort, {}, symbols.size());
  return symbols.emplace_back(std::move(symbol)).value.data;
}

Tensor Workspace::addInput(const Twine &name, Type elementType, Sort element,
                           std::optional<ArrayRef<int64_t>> shape,
                           const Provenance &source) {
  Symbol input{
      .name = name.str(), .value = {}, .type = elementType, .source = source};
  if (!shape) {
    // As a mathematical integer, an index is far easier to reason about.
    if (elementType.isIndex())
      return {fromIndex(add(input, Sort::index())), {}};
    return {add(input, element), {}};
  }
  for (auto [d, size] : llvm::enumerate(*shape)) {
    Symbol dynamic{Symbol::Size, ("size " + Twine(d) + " of " + name).str(),
                   {},           {},
                   source,       static_cast<unsigned>(d)};
    input.value.shape.push_back(ShapedType::isDynamic(size)
                                    ? add(dynamic, Sort::index())
                                    : context.index(size));
  }
  return {add(input, element.tensor(shape->size())), input.value.shape};
}

Term Workspace::choice(Side side, Knob knob, StringRef opName, bool likely,
                       StringRef variant) {
  std::string name = (opName + variant).str();
  for (const Symbol &symbol : llvm::reverse(symbols))
    if (symbol.kind == Symbol::Choice && symbol.side == side &&
        symbol.knob == knob && symbol.name == name)
      return symbol.value.data;
  return add({.kind = Symbol::Choice,
              .name = name,
              .value = {},
              .type = {},
              .opName = opName,
              .knob = knob,
              .side = side,
              .likely = likely},
             Sort::boolean());
}

Term Workspace::setting(const Twine &name, Type type, Sort sort,
                        std::optional<int64_t> length) {
  Term &symbol = settings[name.str()];
  if (!symbol)
    symbol =
        add({.kind = Symbol::Setting,
             .name = name.str(),
             .value = {{}, length ? Shape{context.index(*length)} : Shape()},
             .type = type},
            length ? sort.tensor(1) : sort);
  return symbol;
}

Term Workspace::vscale(MLIRContext *types) {
  return isCompared ? setting("vscale", IndexType::get(types), Sort::index())
                    : context.index(1);
}

Term Workspace::mode(Term &symbol) {
  if (!symbol)
    symbol =
        add({.kind = Symbol::Mode, .name = "mode", .value = {}, .type = {}},
            Sort::boolean());
  return symbol;
}

Terms Program::roots() const {
  Terms terms(checks.begin(), checks.end());
  for (const Output &output : outputs)
    if (output.value.data)
      terms.push_back(output.value.data);
  return terms;
}

/// Ties each size of `input` that is scalable in `type` to `vscale`.
static void markScalable(Workspace &workspace, const Tensor &input,
                         VectorType type) {
  for (auto [size, lanes, isScalable] :
       llvm::zip_equal(Indices(input.shape).take_back(type.getRank()),
                       type.getShape(), type.getScalableDims()))
    if (isScalable) {
      workspace.vscale(type.getContext());
      workspace.symbols[size.payload()].lanes = lanes;
    }
}

bool isReadOnly(func::FuncOp function, unsigned argument) {
  auto flag = argument < function.getNumArguments()
                  ? function.getArgAttrOfType<BoolAttr>(
                        argument, "bufferization.writable")
                  : nullptr;
  return flag && !flag.getValue() &&
         isa<TensorType>(function.getArgumentTypes()[argument]);
}

std::vector<Tensor> addArguments(Workspace &workspace, func::FuncOp function,
                                 ArrayRef<unsigned> ranks) {
  std::vector<Tensor> arguments;
  for (BlockArgument argument : function.getArguments()) {
    Type type = withScalarElements(argument.getType()),
         elementType = getElementTypeOrSelf(type);
    unsigned number = argument.getArgNumber();
    std::string name = "argument " + std::to_string(number);
    if (auto shape = dyn_cast<tosa::shapeType>(type)) {
      Tensor &sizes = arguments.emplace_back();
      for (int d = 0; d < shape.getRank(); ++d)
        sizes.shape.push_back(workspace
                                  .addInput(name + "[" + Twine(d) + "]",
                                            IndexType::get(type.getContext()),
                                            Sort::index(), std::nullopt,
                                            {.argument = number, .entry = d})
                                  .data[0]);
      continue;
    }
    checkSupported(type, argument.getLoc());
    std::optional<SmallVector<int64_t>> shape;
    if (auto vector = dyn_cast<VectorType>(type))
      shape = sizesOf(vector);
    else if (auto shaped = dyn_cast<ShapedType>(type))
      shape = shaped.hasRank() ? SmallVector<int64_t>(shaped.getShape())
                               : SmallVector<int64_t>(ranks.consume_front(),
                                                      ShapedType::kDynamic);
    arguments.push_back(workspace.addInput(
        name, elementType, *sortOf(elementType), shape, {.argument = number}));
    if (VectorType vector = vectorIn(argument.getType()))
      markScalable(workspace, arguments.back(), vector);
  }
  return arguments;
}

static Objects enterArguments(Translator &b, ArrayRef<Tensor> arguments,
                              ArrayRef<bool> observed) {
  Objects objects;
  for (auto [number, type, value] :
       llvm::enumerate(b.program.function.getArgumentTypes(), arguments)) {
    Object object =
        b.conform(value, type, "the input must fit the argument's type");
    if (isa<BaseMemRefType>(type))
      object = b.memory.allocate(object,
                                 number < observed.size() && observed[number]
                                     ? Buffer::Caller
                                     : Buffer::Lent,
                                 type, "argument " + std::to_string(number));
    if (object.view)
      b.memory.bufferOf(object).isReadOnly =
          isReadOnly(b.workspace.before, number);
    objects.push_back(object);
  }
  return objects;
}

static void translateBody(Translator &b, Program &program,
                          ArrayRef<Tensor> arguments, ArrayRef<bool> observed) {
  func::FuncOp function = program.function;
  b.memory.declareGlobals(function);
  b.outside.declare();
  Objects objects = enterArguments(b, arguments, observed),
          results = b.run(function.getBody(), objects);
  Operation *exit = function.getBody().back().getTerminator();
  b.at(exit);
  b.outside.abandon(0);
  SmallVector<Value> sources(results.size());
  if (isa<func::ReturnOp>(exit))
    sources.assign(exit->operand_begin(), exit->operand_end());
  SmallVector<Type> types(function.getResultTypes());
  for (auto [argument, place] :
       llvm::zip(llvm::seq(observed.size(), arguments.size()),
                 b.workspace.outResults)) {
    results.insert(results.begin() + place, objects[argument]);
    sources.insert(sources.begin() + place, Value());
    types.insert(types.begin() + place, function.getArgumentTypes()[argument]);
  }

  for (auto [i, result, source, type] :
       llvm::enumerate(results, sources, types))
    program.outputs.push_back({"result " + std::to_string(i),
                               b.memory.handOver(result), source,
                               scalarTypeOf(type)});
  for (auto [i, isObserved] : llvm::enumerate(observed))
    if (isObserved)
      program.outputs.push_back({"the buffer of argument " + std::to_string(i),
                                 b.memory.contentsOf(objects[i]), Value(),
                                 scalarTypeOf(function.getArgumentTypes()[i])});
  llvm::append_range(program.outputs, b.memory.changedGlobals());
  llvm::append_range(program.outputs, b.outside.outputs());
  if (b.workspace.isCompared)
    program.aliases = b.memory.describeAliases(results);
}

Program translate(Workspace &workspace, func::FuncOp function, Side side,
                  ArrayRef<Tensor> arguments, ArrayRef<bool> observed) {
  Program program;
  program.function = function;
  if (side == Side::Before)
    workspace.before = function;
  Translator b(workspace, program, side);
  program.checks = b.collectChecks([&] {
    try {
      translateBody(b, program, arguments, observed);
      if (workspace.variables)
        workspace.variables->finish(b);
    } catch (const Translator::NeverDefined &) {
      program.isComplete = false;
      program.outputs.clear();
    }
  });
  if (side == Side::Before) {
    b.at(function);
    std::vector<Term> domain =
        b.collectChecks([&] { requireInputsInRange(b); });
    program.checks.insert(program.checks.begin(), domain.begin(), domain.end());
    workspace.looseTwins = countLooseTwins(program, side);
    return program;
  }
  // These depend on what the whole function is seen to use.
  llvm::append_range(program.checks, b.collectChecks([&] {
    b.at(function);
    if (workspace.context.readsFloatBits() && maySeeTwinNaNs(program))
      b.requireSufficient(
          b.boolean(false),
          "the bits of a NaN that is computed twice must not be read");
    // The proof that such a call relies on takes all NaNs alike.
    if (workspace.context.readsFloatBits() && !workspace.recursive.empty())
      b.requireSufficient(
          b.boolean(false),
          "the bits of a NaN from a recursive call must not be read");
    if (llvm::any_of(countLooseTwins(program, side), [&](const auto &twins) {
          return twins.second > workspace.looseTwins.lookup(twins.first());
        }))
      b.requireSufficient(b.boolean(false),
                          "a result that is left open must not be computed "
                          "more often than in `before`");
    b.memory.requireSameInitializers(program.roots());
  }));
  return program;
}

} // namespace tosatv

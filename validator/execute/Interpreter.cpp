#include "validator/execute/Interpreter.h"

#include "semantics/ops/AllOps.h"
#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

static Input inputOf(const Array &array) {
  Input input;
  input.shape = array.shape;
  if (array.bits.size() == 1)
    input.fill.bits = array.bits[0];
  else
    input.generator = [bits = std::make_shared<std::vector<uint64_t>>(
                           array.bits)](uint64_t position) {
      return position < bits->size() ? (*bits)[position] : 0;
    };
  return input;
}

/// The contents that the declaration of a global gives it, or else zeros.
static Input initialValueOf(const Symbol &symbol, func::FuncOp function) {
  const std::optional<std::string> &global = symbol.source.global;
  Attribute initial;
  function->getParentOp()->walk([&](Operation *op) {
    auto name = op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    if (name && name.str() == global)
      for (NamedAttribute attribute : op->getAttrDictionary())
        if (isa<ElementsAttr>(attribute.getValue()) &&
            attribute.getName().strref().ends_with("value"))
          initial = attribute.getValue();
  });
  Input zeros;
  for (Term size : symbol.value.shape)
    zeros.shape.push_back(size.value());
  if (!initial && global)
    return zeros;
  std::optional<Array> array = initial ? Array::of(initial) : std::nullopt;
  if (!array)
    throw Unsupported("cannot run without the contents of " + symbol.name,
                      function.getLoc());
  return inputOf(*array);
}

Inputs inputsFor(const Workspace &workspace, func::FuncOp function,
                 ArrayRef<Array> arguments) {
  Inputs inputs(workspace.symbols.size());
  for (auto [symbol, input] : llvm::zip_equal(workspace.symbols, inputs)) {
    if (symbol.kind == Symbol::Choice)
      input = Input::scalar(symbol.likely);
    if (symbol.kind != Symbol::Data)
      continue;
    input = arguments.empty() ? initialValueOf(symbol, function)
                              : inputOf(arguments.consume_front());
    for (auto [size, value] : llvm::zip(symbol.value.shape, input.shape))
      if (!size.isConst())
        inputs[size.payload()] = Input::scalar(value);
  }
  return inputs;
}

void checkRunnable(func::FuncOp function) {
  FunctionType signature = function.getFunctionType();
  for (Type type :
       llvm::concat<const Type>(signature.getInputs(), signature.getResults()))
    if (!sortOf(getElementTypeOrSelf(type)) ||
        (vectorIn(type) && vectorIn(type).isScalable()))
      throw Unsupported("cannot run a function that takes or gives " +
                            spell(type),
                        function.getLoc());
}

Interpreter::Interpreter(func::FuncOp function, Reading reading,
                         ArrayRef<Array> arguments)
    : workspace(allOps(), reading) {
  SmallVector<unsigned> ranks;
  SmallVector<bool> observed;
  for (auto [type, array] :
       llvm::zip_equal(function.getArgumentTypes(), arguments)) {
    if (isa<UnrankedTensorType, UnrankedMemRefType>(type))
      ranks.push_back(array.shape.size());
    observed.push_back(isa<BaseMemRefType>(type));
  }
  program = translate(workspace, function, Side::Before,
                      addArguments(workspace, function, ranks), observed);
  numOutputs = function.getNumResults() + llvm::count(observed, true);

  if (llvm::any_of(postOrder(program.roots()),
                   [](Term term) { return term.is(Op::Opaque); }))
    throw Unsupported("cannot evaluate a function that uses an op without "
                      "semantics or a function without a body",
                      function.getLoc());
}

const Rule *Interpreter::findBrokenRule(Evaluator &evaluator,
                                        bool isQuick) const {
  for (Term check : program.checks)
    if (!isQuick || check.is(Op::Require))
      if (uint64_t status = evaluator.scalar(check).bits)
        return &workspace.ruleOf(status);
  return nullptr;
}

} // namespace tosatv

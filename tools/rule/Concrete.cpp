#include "tools/rule/Concrete.h"

#include "validator/execute/Format.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv::rule {
namespace {

class Maker {
public:
  Maker(const Sampler &sampler, const Inputs &inputs)
      : instance(sampler.instance), pair(*sampler.pair), inputs(inputs),
        evaluator(inputs, fuel) {}

  std::optional<Concrete> make(bool fixesResults);

private:
  static constexpr Work fuel = 50'000'000;

  llvm::StringMap<std::string> spellVariables(std::vector<std::string> &shown);
  std::optional<bool> isStatic(Value value, size_t d);
  void fixSizes(func::FuncOp function, const Program &program,
                bool fixesResults);
  bool makeConstants(func::FuncOp function);

  const Instance &instance;
  const Pair &pair;
  const Inputs &inputs;
  Evaluator evaluator;
};

} // namespace

llvm::StringMap<std::string>
Maker::spellVariables(std::vector<std::string> &shown) {
  llvm::StringMap<std::string> texts;
  Context unused;
  for (const Variable &variable : instance.file.variables) {
    std::optional<Form> form = instance.formOf(variable);
    if (variable.kind == Variable::Computed && !form)
      texts[variable.name] =
          Meaning(instance, unused).spell(variable).value_or(variable.given);
    if (!form || (variable.kind != Variable::Symbolic &&
                  variable.kind != Variable::Computed))
      continue;
    SmallVector<uint64_t> bits;
    std::vector<std::string> values;
    for (Term entry : pair.workspace.variableTerms.lookup(variable.name)) {
      bits.push_back(evaluator.scalar(entry).bits);
      values.push_back(formatValue(form->element, bits.back()));
    }
    texts[variable.name] = form->spell(bits.empty() ? form->given : bits);
    bool isList = values.size() > 1 ||
                  (form->kind != Form::Scalar && form->sort().isIndex());
    if (variable.kind == Variable::Symbolic)
      shown.push_back(variable.name + " = " + (isList ? "[" : "") +
                      llvm::join(values, ", ") + (isList ? "]" : ""));
  }
  return texts;
}

/// Empty if the guard does not ask.
std::optional<bool> Maker::isStatic(Value value, size_t d) {
  for (const auto &[name, named] : instance.functions->values)
    if (Terms flag = pair.workspace.variableTerms.lookup(
            Meaning::staticFlagName(name, d));
        named == value && !flag.empty())
      return evaluator.scalar(flag[0]).bits != 0;
  return std::nullopt;
}

static SmallVector<Value> valuesOf(func::FuncOp function) {
  SmallVector<Value> values(function.getArguments());
  for (Operation &op : function.front())
    llvm::append_range(values, op.getResults());
  return values;
}

/// `function` has the same ops as that of `program`.
void Maker::fixSizes(func::FuncOp function, const Program &program,
                     bool fixesResults) {
  llvm::DenseMap<Value, Tensor> tensors(program.trace.begin(),
                                        program.trace.end());
  for (const Symbol &symbol : pair.workspace.symbols)
    if (symbol.kind == Symbol::Data && symbol.source.argument)
      tensors.try_emplace(
          func::FuncOp(program.function).getArgument(*symbol.source.argument),
          symbol.value);
  for (auto [value, model] :
       llvm::zip_equal(valuesOf(function), valuesOf(program.function))) {
    auto type = isa<RankedTensorType, MemRefType>(value.getType())
                    ? cast<ShapedType>(value.getType())
                    : nullptr;
    auto argument = dyn_cast<BlockArgument>(model);
    auto shape = type && tensors.contains(model)
                     ? evaluateShape(evaluator, tensors[model].shape)
                     : std::nullopt;
    if (!shape || std::ssize(*shape) != type.getRank())
      continue;
    // Both functions take the same arguments.
    Value asked =
        argument
            ? instance.functions->source.getArgument(argument.getArgNumber())
            : model;
    for (auto [d, size] : llvm::enumerate(*shape))
      if (!type.isDynamicDim(d) || size < 0 ||
          !isStatic(asked, d).value_or(argument || fixesResults))
        size = type.getDimSize(d);
    value.setType(type.clone(*shape));
  }
  function.setFunctionType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(),
      function.front().back().getOperandTypes()));
}

/// Turns each argument that stands for a constant into one.
bool Maker::makeConstants(func::FuncOp function) {
  for (size_t number = inputs.size(); number-- > 0;) {
    const Symbol &symbol = pair.workspace.symbols[number];
    std::optional<unsigned> place = symbol.source.argument;
    if (symbol.kind != Symbol::Data || !place ||
        !instance.functions->source.getArgAttr(*place, constantMark))
      continue;
    constexpr uint64_t maxElements = 1 << 16;
    BlockArgument argument = function.getArgument(*place);
    uint64_t count = countOf(inputs[number].shape);
    Type element = getElementTypeOrSelf(argument);
    if (count > maxElements || !element.isIntOrIndexOrFloat() ||
        !sortOf(element) ||
        isa<BaseMemRefType, tosa::shapeType>(argument.getType()))
      return false;
    SmallVector<Attribute> elements;
    for (uint64_t position = 0; position < count; ++position)
      elements.push_back(
          attributeOf(element, inputs[number].at(position).bits));
    auto builder = OpBuilder::atBlockBegin(&function.front());
    auto type = dyn_cast<ShapedType>(argument.getType());
    auto value = cast<TypedAttr>(type ? DenseElementsAttr::get(type, elements)
                                      : elements[0]);
    bool isForTosa =
        type && llvm::any_of(argument.getUsers(), [](Operation *user) {
          return isa<tosa::TosaDialect>(user->getDialect());
        });
    if (!argument.use_empty())
      argument.replaceAllUsesWith(
          isForTosa ? tosa::ConstOp::create(builder, argument.getLoc(), type,
                                            cast<ElementsAttr>(value))
                          .getResult()
                    : Value(arith::ConstantOp::create(
                          builder, argument.getLoc(), value)));
    if (failed(function.eraseArgument(*place)))
      return false;
  }
  return true;
}

/// Whether a condition speaks of the elements of `value`, and not only of its
/// sizes.
static bool readsElements(const Expression &tree, StringRef value) {
  if (tree.kind == Expression::Word)
    return tree.text == value;
  if (llvm::is_contained({"same_type", "shape", "static"},
                         StringRef(tree.text)))
    return false;
  bool isSize = tree.text == "[]" && tree.operands[0].kind == Expression::Word;
  return !isSize && llvm::any_of(tree.operands, [&](const Expression &operand) {
    return readsElements(operand, value);
  });
}

/// Whether the guard and the ranges ask only for what is constant in
/// `function`, which is made from `instance`.
static bool decidesGuard(func::FuncOp function, const Instance &instance) {
  bool isDynamic = llvm::any_of(valuesOf(function), [](Value value) {
    auto shaped = dyn_cast<ShapedType>(value.getType());
    return shaped && !shaped.hasStaticShape();
  });
  std::vector<Expression> conditions;
  for (const Clause &clause : instance.file.guard)
    conditions.push_back(clause.tree);
  for (const Variable &variable : instance.file.variables)
    llvm::append_range(conditions, variable.range);
  for (const auto &[name, value] : instance.functions->values) {
    auto argument = dyn_cast<BlockArgument>(value);
    if (argument && instance.functions->source.getArgAttr(
                        argument.getArgNumber(), constantMark))
      continue;
    for (const Expression &condition : conditions)
      if (isDynamic || isa<tosa::shapeType>(value.getType())
              ? condition.mentions(name)
              : readsElements(condition, name))
        return false;
  }
  return true;
}

/// With all that it may call, but without the other side of the rule.
static std::string textOf(func::FuncOp function, func::FuncOp other) {
  std::string text;
  function.setName("f");
  llvm::raw_string_ostream out(text);
  for (Operation &op : *function->getBlock())
    if (&op != other) {
      op.print(out, OpPrintingFlags().useLocalScope());
      out << "\n";
    }
  return text;
}

std::optional<Concrete> Maker::make(bool fixesResults) {
  std::vector<std::string> shown;
  if (std::string enumerated = instance.describe(); !enumerated.empty())
    shown.push_back(enumerated);
  std::optional<Functions> functions = instance.parse(spellVariables(shown));
  if (!functions || !functions->objection.empty())
    return std::nullopt;
  auto [source, target] = std::pair(functions->source, functions->target);
  if (Operation *helper = SymbolTable::lookupNearestSymbolFrom(
          source->getParentOp(), StringAttr::get(source.getContext(), "f"));
      helper &&
      failed(SymbolTable(source->getParentOp()).rename(helper, "helper.f")))
    return std::nullopt;
  fixSizes(source, pair.before, fixesResults);
  fixSizes(target, pair.after, fixesResults);
  if (!makeConstants(source) || !makeConstants(target) ||
      !findObjection(source).empty())
    return std::nullopt;
  Concrete concrete{.before = "",
                    .after = "",
                    .values = "",
                    .objection = findObjection(target),
                    .decidesGuard = decidesGuard(source, instance)};
  if (source.getNumArguments() > 0)
    shown.push_back(
        "arguments " +
        llvm::join(llvm::map_range(source.getArgumentTypes(),
                                   [](Type type) { return debugString(type); }),
                   ", "));
  concrete.values = llvm::join(shown, "; ");
  concrete.before = textOf(source, target);
  source.setName("src");
  concrete.after = textOf(target, source);
  return concrete;
}

std::optional<Concrete> makeConcrete(const Sampler &sampler,
                                     const Inputs &inputs) {
  try {
    Maker maker(sampler, inputs);
    std::optional<Concrete> fixed = maker.make(/*fixesResults=*/true);
    if (fixed && fixed->objection.empty())
      return fixed;
    std::optional<Concrete> loose = maker.make(/*fixesResults=*/false);
    return loose && (!fixed || loose->objection.empty()) ? loose : fixed;
  } catch (const OverBudget &) {
    return std::nullopt;
  }
}

} // namespace tosatv::rule

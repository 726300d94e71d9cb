#include "validator/decide/Explain.h"

#include "semantics/ops/AllOps.h"
#include "semantics/term/Print.h"
#include "semantics/translate/Program.h"
#include "validator/normal/Normalizer.h"
#include "validator/result/Result.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {

/// A short name that can stand in a formula.
static std::string nameOf(const Symbol &symbol) {
  if (symbol.kind == Symbol::Choice)
    return fmt::format("<{}={} for {}>", infoOf(symbol.knob).name.data(),
                       infoOf(symbol.knob).values[1].data(), symbol.name);
  const Provenance &source = symbol.source;
  if (!source.argument)
    return symbol.name;
  if (symbol.kind == Symbol::Size)
    return fmt::format("arg{}.size{}", *source.argument, symbol.dimension);
  if (source.entry)
    return fmt::format("arg{}[{}]", *source.argument, *source.entry);
  return fmt::format("arg{}", *source.argument);
}

static std::string describeRules(const Workspace &workspace, Term check) {
  llvm::SetVector<const Rule *> rules;
  for (Term part : postOrder(check, [](Term term) {
         return term.sort() == Sort::status() || isLoop(term.op());
       }))
    if (part.is(Op::Require))
      rules.insert(&workspace.ruleOf(part.payload()));
  std::string text;
  for (const Rule *rule : rules) {
    std::string line = fmt::format(
        "    # line {}, {}: {}\n", Note(rule->op->getLoc(), "").line,
        rule->op->getName().getStringRef().str(), rule->text);
    if (!StringRef(text).contains(line))
      text += line;
  }
  return text.empty() ? "    # the loop ends\n" : text;
}

std::string explain(func::FuncOp function, Reading reading) {
  for (BlockArgument argument : function.getArguments())
    if (isa<UnrankedTensorType, UnrankedMemRefType>(argument.getType()))
      throw Unsupported("an unranked argument has no one formula",
                        argument.getLoc());
  Workspace workspace(allOps(), reading);
  std::vector<Tensor> arguments = addArguments(workspace, function);
  auto observed = llvm::map_to_vector(function.getArgumentTypes(),
                                      llvm::IsaPred<BaseMemRefType>);
  Program program =
      translate(workspace, function, Side::Before, arguments, observed);

  Simplifier context;
  Normalizer::Options options{
      {}, /*tracksNaNs=*/false, /*keepsLoose=*/true, {}};
  for (auto [number, symbol] : llvm::enumerate(workspace.symbols)) {
    Interval range = symbol.kind == Symbol::Size
                         ? Interval{0, (Wide(1) << 62) - 1}
                         : Interval();
    options.symbols.push_back(context.rangedLeaf(
        Op::Symbol, symbol.value.data.sort(), number, range));
  }
  Normalizer normalize(context, options);
  Printer printer(
      [&](uint64_t number) { return nameOf(workspace.symbols[number]); });
  auto shapeOf = [&](const Tensor &tensor) {
    return llvm::map_to_vector<6>(
        tensor.shape, [&](Term size) { return normalize(size).value; });
  };

  std::string inputs, results, conditions, definitions;
  for (const Symbol &symbol : workspace.symbols)
    if (symbol.kind == Symbol::Data)
      llvm::raw_string_ostream(inputs)
          << "    " << nameOf(symbol) << ": " << symbol.type
          << (symbol.value.rank()
                  ? "[" + printer.list(shapeOf(symbol.value)) + "]\n"
                  : "\n");
  for (const Output &output : program.outputs) {
    Terms shape = shapeOf(output.value), index = context.elementIndices(shape);
    if (!output.value.data) {
      results +=
          fmt::format("    {} = [{}]\n", output.name, printer.list(shape));
      continue;
    }
    auto element = [&](Term term) {
      return term.sort().isTensor() ? read(term, index) : term;
    };
    Normal value = normalize(output.value.data);
    results += fmt::format(
        "    {}{}", output.name,
        shape.empty() ? ""
                      : fmt::format(" of shape [{}], at [{}]",
                                    printer.list(shape), printer.list(index)));
    results +=
        fmt::format(":\n      {}\n", printer.formula(element(value.value), 6));
    if (!element(value.poison).isFalse())
      results += fmt::format("      or poison if {}\n",
                             printer.formula(element(value.poison), 6));
  }
  TermSet listed{context.boolean(true)};
  for (Term check : program.checks)
    if (Term condition = normalize(check).value;
        listed.insert(condition).second)
      conditions += describeRules(workspace, check) + "    " +
                    printer.formula(condition, 4) + "\n";
  for (const std::string &definition : printer.takeDefinitions())
    definitions += "    " + definition + "\n";

  auto section = [](const char *title, const std::string &body) {
    return body.empty() ? "" : fmt::format("  {}:\n{}", title, body);
  };
  return section("inputs", inputs) + section("with", definitions) +
         section("gives", results) +
         (conditions.empty() ? "  defined on every input\n"
                             : section("defined if", conditions));
}

} // namespace tosatv

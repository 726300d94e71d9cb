#include "validator/Pair.h"

using namespace mlir;

namespace tosatv {

/// Gives `program` each global of `other` that it leaves as it was.
static void addUnchangedGlobals(Workspace &workspace, Program &program,
                                const Program &other) {
  for (const Output &output : other.outputs)
    if (workspace.globals.contains(output.name) &&
        llvm::none_of(program.outputs, [&](const Output &own) {
          return own.name == output.name;
        }))
      program.outputs.push_back({output.name, workspace.globals[output.name],
                                 Value(), output.elementType});
}

Pair::Pair(func::FuncOp first, func::FuncOp second, Reading reading,
           ArrayRef<unsigned> ranks, std::optional<Reading> readingOfAfter)
    : workspace(reading) {
  std::vector<Tensor> arguments = addArguments(workspace, first, ranks);
  SmallVector<bool> observed;
  for (Type type : first.getArgumentTypes())
    observed.push_back(isa<BaseMemRefType>(type));
  if (llvm::count(observed, true) > 1)
    workspace.assumptions.insert("the memref arguments do not overlap");

  if (llvm::any_of(first.getResultTypes(), llvm::IsaPred<BaseMemRefType>))
    workspace.assumptions.insert(
        "a returned memref counts for its contents, not for what it aliases");

  before = translate(workspace, first, Side::Before, arguments, observed);
  if (!before.isComplete)
    return;
  llvm::StringMap<Tensor> visible = workspace.globals;
  workspace.reading = readingOfAfter.value_or(reading);
  after = translate(workspace, second, Side::After, arguments, observed);
  if (!after.isComplete)
    return;

  // These two knobs bear on the comparison, so no op consults them.
  Terms values;
  for (const Output &output : before.outputs)
    if (output.value.data)
      values.push_back(output.value.data);
  auto isFloat = [](Term term) { return term.sort().element().isFloat(); };
  workspace.consulted[static_cast<size_t>(Knob::IgnoreZeroSign)] =
      llvm::any_of(values, isFloat);
  workspace.consulted[static_cast<size_t>(Knob::AnyOrder)] =
      llvm::any_of(postOrder(values), [&](Term term) {
        return term.is(Op::Result) && isFloat(term);
      });

  // A global that only `after` declares is scratch space.
  llvm::erase_if(after.outputs, [&](const Output &output) {
    return StringRef(output.name).starts_with("@") &&
           !visible.contains(output.name);
  });
  addUnchangedGlobals(workspace, before, after);
  addUnchangedGlobals(workspace, after, before);
  for (Program *program : {&before, &after})
    std::sort(program->outputs.begin() + first.getNumResults(),
              program->outputs.end(),
              [](const Output &a, const Output &b) { return a.name < b.name; });
}

SmallVector<size_t> Pair::choicesOf(Side side) const {
  SmallVector<size_t> numbers;
  for (auto [number, symbol] : llvm::enumerate(workspace.symbols))
    if (symbol.kind == Symbol::Choice && symbol.side == side)
      numbers.push_back(number);
  return numbers;
}

std::string Pair::describeChoice(size_t number, bool value) const {
  const Symbol &symbol = workspace.symbols[number];
  const KnobInfo &knob = infoOf(symbol.knob);
  return (knob.name + "=" + knob.values[value] + " for " + symbol.name).str();
}

} // namespace tosatv

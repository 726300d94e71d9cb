#include "validator/pair/Pair.h"

#include "semantics/ops/AllOps.h"
#include "semantics/translate/Symbols.h"
#include "validator/pair/Elided.h"
#include "validator/pair/RealDomain.h"
#include "validator/pair/Signature.h"

#include <map>

using namespace mlir;

namespace tosatv {

/// Gives `program` each global and log of `other` that it leaves as it was.
static void addUnchanged(Program &program, const Program &other) {
  for (const Output &output : other.outputs)
    if (output.unchanged &&
        llvm::none_of(program.outputs, [&](const Output &own) {
          return own.name == output.name;
        }))
      program.outputs.emplace_back(output).value = *output.unchanged;
}

/// The caller chooses strides, so `after` must not know more of them.
static void requireSameLayouts(func::FuncOp before, func::FuncOp after) {
  auto stridesOf = [](Type type, size_t rank) {
    SmallVector<int64_t> strides;
    int64_t offset = ShapedType::kDynamic;
    auto memref = dyn_cast<MemRefType>(type);
    if (!memref || failed(memref.getStridesAndOffset(strides, offset)))
      strides.assign(rank, ShapedType::kDynamic);
    strides.push_back(offset);
    return strides;
  };
  for (auto [type, argument] :
       llvm::zip(before.getArgumentTypes(), after.getArguments())) {
    auto from = dyn_cast<MemRefType>(type),
         to = dyn_cast<MemRefType>(argument.getType());
    if (!isa<BaseMemRefType>(type) || !to ||
        (from && from.getLayout() == to.getLayout()))
      continue;
    if (!to.isStrided() || to.getLayout().isIdentity() ||
        !llvm::all_of_zip(
            stridesOf(type, to.getRank()), stridesOf(to, to.getRank()),
            [](int64_t known, int64_t claimed) {
              return ShapedType::isDynamic(claimed) || claimed == known;
            }))
      throw Unsupported("a narrower layout for an argument is not supported",
                        argument.getLoc());
  }
  // Nor may it contradict what the caller knows of a result's.
  for (auto [first, second] :
       llvm::zip(before.getResultTypes(), after.getResultTypes())) {
    auto from = dyn_cast<MemRefType>(first), to = dyn_cast<MemRefType>(second);
    if (from && to && before.getNumResults() == after.getNumResults() &&
        failed(verifyCompatibleShape(stridesOf(from, from.getRank()),
                                     stridesOf(to, to.getRank()))))
      throw Unsupported("another layout for a result is not supported",
                        after.getLoc());
  }
}

static void assumeAboutMemRefs(Workspace &workspace, func::FuncOp before) {
  ArrayRef<Type> types = before.getArgumentTypes();
  int64_t count = llvm::count_if(types, llvm::IsaPred<BaseMemRefType>);
  if (count > 1)
    workspace.assumptions.insert("the memref arguments do not overlap");
  if (count > 0 && !workspace.globals.empty())
    workspace.assumptions.insert("no memref argument overlaps a global");
  if (llvm::any_of(types, [](Type type) {
        auto memref = dyn_cast<MemRefType>(type);
        return memref ? !memref.getLayout().isIdentity()
                      : isa<UnrankedMemRefType>(type);
      }))
    workspace.assumptions.insert("no memref argument overlaps itself");
}

/// Makes an output of each question about buffers that the two may answer
/// differently.
static void compareAliases(Context &context, Program &before, Program &after) {
  std::map<StringRef, std::array<const Output *, 2>> questions;
  for (const Output &answer : before.aliases)
    questions[answer.name][0] = &answer;
  for (const Output &answer : after.aliases)
    questions[answer.name][1] = &answer;
  for (auto [first, second] : llvm::make_second_range(questions)) {
    Output no = first ? *first : *second;
    // Elements are compared only where both share a buffer.
    if (first && second ? first->value.data == second->value.data
                        : no.value.data.sort().isTensor())
      continue;
    no.value.data = context.boolean(false);
    before.outputs.push_back(first ? *first : no);
    after.outputs.push_back(second ? *second : no);
  }
}

Pair::Pair(func::FuncOp first, func::FuncOp second, Reading reading,
           ArrayRef<unsigned> ranks, std::optional<Reading> readingOfAfter,
           const Variables *variables)
    : ranks(ranks), workspace(allOps(), reading) {
  SymbolIndex symbols({first, second});
  workspace.isCompared = true;
  workspace.after = second;
  workspace.variables = variables;
  workspace.context.isOverReals = reading.has(Knob::RealArithmetic);
  roundsMathCorrectly = reading.tolerance.isNumeric();
  workspace.outResults = findOutResults(first, second);
  workspace.unsharedConstants = findUnsharedConstants(first, second);
  std::vector<Tensor> arguments = addArguments(workspace, first, ranks);
  SmallVector<bool> observed;
  for (Type type : first.getArgumentTypes())
    observed.push_back(isa<BaseMemRefType>(type));
  before = translate(workspace, first, Side::Before, arguments, observed);
  if (!before.isComplete)
    return;
  requireSameLayouts(first, second);
  assumeAboutMemRefs(workspace, first);
  std::map<std::string, Tensor> visible = workspace.globals;
  workspace.reading = readingOfAfter.value_or(reading);
  // The caller of `after` gives it a blank buffer of each result's sizes.
  for (unsigned number : workspace.outResults) {
    const Tensor &result = before.outputs[number].value;
    arguments.push_back(
        {splat(workspace.context.poison(result.element()), result.rank()),
         result.shape});
  }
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
    if (!output.global || visible.contains(*output.global))
      return false;
    if (SymbolTable::lookupNearestSymbolFrom(
            first, StringAttr::get(first.getContext(), *output.global)))
      throw Unsupported("a write to " + output.name +
                            ", which was not a variable, is not supported",
                        second.getLoc());
    return true;
  });
  addUnchanged(before, after);
  addUnchanged(after, before);
  for (Program *program : {&before, &after})
    std::sort(program->outputs.begin() + first.getNumResults(),
              program->outputs.end(),
              [](const Output &a, const Output &b) { return a.name < b.name; });
  compareAliases(workspace.context, before, after);
  if (workspace.context.isOverReals)
    requireMeaningOverReals();
}

void Pair::requireMeaningOverReals() {
  if (Context &context = workspace.context;
      context.hasNaNConstant || context.readsFloatBits())
    throw Unsupported(context.hasNaNConstant
                          ? "a NaN has no meaning under arithmetic=real"
                          : "a float has no bits under arithmetic=real",
                      before.function.getLoc());
  requireRealDomains(workspace, before);
  requireRealDomains(workspace, after);
}

SmallVector<size_t> Pair::choicesOf(Side side) const {
  SmallVector<size_t> numbers;
  for (auto [number, symbol] : llvm::enumerate(workspace.symbols))
    if (symbol.kind == Symbol::Choice && symbol.side == side)
      numbers.push_back(number);
  return numbers;
}

SmallVector<size_t> Pair::usedSettings() const {
  Terms roots = before.roots();
  roots.append(after.roots());
  for (const Output &output :
       llvm::concat<const Output>(before.outputs, after.outputs))
    roots.append(output.value.shape);
  SmallVector<size_t> numbers;
  for (Term term : postOrder(roots))
    if (term.is(Op::Symbol) &&
        workspace.symbols[term.payload()].kind == Symbol::Setting)
      numbers.push_back(term.payload());
  return numbers;
}

std::string Pair::describeChoice(size_t number, bool value) const {
  const Symbol &symbol = workspace.symbols[number];
  const KnobInfo &knob = infoOf(symbol.knob);
  return (knob.name + "=" + knob.values[value] + " for " + symbol.name).str();
}

} // namespace tosatv

#include "tools/rule/RuleVariables.h"

#include "validator/pair/Signature.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv::rule {

/// The key among the workspace's terms that says that semantics took a
/// variable.
static std::string markOf(Operation *op, StringRef name) {
  return fmt::format("read {} {}", fmt::ptr(op), name.str());
}

std::optional<Terms> RuleVariables::entriesOf(Translator &b,
                                              StringRef name) const {
  const auto &uses = instance.functions->uses;
  auto found = uses.find({b.op(), name.str()});
  if (found == uses.end())
    return std::nullopt;
  b.workspace.variableTerms.try_emplace(markOf(b.op(), name));
  try {
    return Meaning(instance, b.context, &b).entriesOf(*found->second);
  } catch (const RuleError &error) {
    if (isStrict)
      throw;
    b.unsupported(error.note.message);
  }
}

/// The model of memory looks at the constants that place a view, and at the
/// strides of a slice that is bufferized.
static bool isReadThroughUse(Operation *constant) {
  bool isBufferized =
      constant->getParentOfType<ModuleOp>()
          ->walk([](Operation *op) {
            return op->getName().getDialectNamespace() == "bufferization"
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted();
  return llvm::any_of(constant->getUsers(), [&](Operation *user) {
    StringRef name = user->getName().getStringRef();
    return name == "memref.view" ||
           (isBufferized && name == "tensor.extract_slice");
  });
}

void RuleVariables::finish(Translator &b) const {
  // An op that took the attribute as it is written would be proved for that
  // alone.
  for (const auto &[use, variable] : instance.functions->uses)
    if (auto [op, name] = use;
        b.side == Side::After &&
        (!b.workspace.variableTerms.contains(markOf(op, name)) ||
         isReadThroughUse(op)))
      throw Unsupported(
          fmt::format(
              "the '{}' of '{}' cannot be symbolic; list the values of '{}'",
              name, op->getName().getStringRef().str(), variable->name),
          op->getLoc());
  b.at(b.program.function);
  if (b.side == Side::After) {
    b.require(b.boolean(!isProbe), "the guard must admit nothing");
    if (std::optional<std::string> mismatch = findMismatch(
            instance.functions->source, instance.functions->target))
      b.require(b.boolean(false), "the types must stay, but " + *mismatch);
    // A lowering may drop a sign, but a value cannot take another's place then.
    for (auto [x, y] :
         llvm::zip_equal(instance.functions->source.getResultTypes(),
                         instance.functions->target.getResultTypes()))
      b.require(b.boolean(getElementTypeOrSelf(x) == getElementTypeOrSelf(y)),
                "a result must keep its element type");
    return;
  }
  // Extra precision translates a copy of an op, which has no variables.
  if (b.workspace.reading.has(Knob::ExtraPrecision) &&
      !instance.functions->uses.empty())
    b.unsupported("a symbolic attribute under extra-precision=yes");
  try {
    requireGuard(b);
  } catch (const RuleError &error) {
    if (isStrict)
      throw;
    b.unsupported(error.note.message);
  }
}

void RuleVariables::requireGuard(Translator &b) const {
  Meaning meaning(instance, b.context, &b);
  auto require = [&](const Expression &condition) {
    for (Term check : meaning.checksOf(condition))
      b.check(check);
  };
  for (const Variable &variable : instance.file.variables) {
    if (variable.kind != Variable::Symbolic &&
        variable.kind != Variable::Computed)
      continue;
    if (instance.formOf(variable))
      meaning.entriesOf(variable);
    Expression self{Expression::Word, variable.name, {}, variable.place};
    for (auto [test, bound] : llvm::zip(std::array{">=", "<="}, variable.range))
      require({Expression::Call, test, {self, bound}, bound.place});
  }
  for (const Clause &clause : guard)
    require(clause.tree);
  if (observe)
    observe(meaning);
}

FunctionPair RuleVariables::functions() const {
  return {.name = "src",
          .before = instance.functions->source,
          .after = instance.functions->target,
          .variables = this};
}

} // namespace tosatv::rule

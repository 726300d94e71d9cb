// Whether an instance counts. One is left out only where MLIR surely rejects
// `@src`; any other objection makes it unsupported.

#include "semantics/term/Arithmetic.h"
#include "tools/rule/Meaning.h"
#include "validator/pair/Signature.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv::rule {

std::string findObjection(Operation *op, bool recursively) {
  std::string first;
  ScopedDiagnosticHandler keep(op->getContext(), [&](Diagnostic &diagnostic) {
    if (first.empty())
      first = diagnostic.str();
  });
  SymbolTableCollection symbols;
  auto user = dyn_cast<SymbolUserOpInterface>(op);
  if (succeeded(verify(op, recursively)) &&
      (!user || succeeded(user.verifySymbolUses(symbols))))
    return "";
  return first.empty() ? "it does not verify" : first;
}

/// The ops of `@src` and of all that it refers to, or all ops for `@tgt`. Inner
/// ops come before the op that holds them.
static SmallVector<Operation *> opsOf(const Functions &functions, Side side) {
  llvm::SetVector<Operation *> parts;
  parts.insert(side == Side::Before ? functions.source
                                    : functions.source->getParentOp());
  SmallVector<Operation *> ops;
  for (size_t next = 0; next < parts.size(); ++next)
    parts[next]->walk([&](Operation *op) {
      ops.push_back(op);
      op->getAttrDictionary().walk([&](SymbolRefAttr name) {
        if (Operation *part = SymbolTable::lookupNearestSymbolFrom(op, name);
            part && side == Side::Before)
          parts.insert(part);
      });
    });
  return ops;
}

/// What the file writes for a symbolic attribute must not decide anything. So
/// an op that takes one is tried with 0 and 1 too. If MLIR still rejects it,
/// nothing is known.
Instance::Check
Instance::verify(Side side,
                 const llvm::StringMap<std::string> &attributes) const {
  llvm::SetVector<const Variable *> open;
  llvm::DenseSet<Operation *> takers;
  for (const Variable &variable : file.variables)
    for (const auto &[use, given] : functions->uses)
      if (given == &variable) {
        open.insert(given);
        takers.insert(use.first);
        if (use.first->hasTrait<OpTrait::ConstantLike>())
          takers.insert_range(use.first->getUsers());
      }
  SmallVector<Operation *> ops = opsOf(*functions, side);
  std::map<size_t, std::string> doubts;
  for (auto [place, op] : llvm::enumerate(ops))
    if (std::string objection = findObjection(op, /*recursively=*/false);
        !objection.empty()) {
      if (!takers.contains(op))
        return {objection, /*isSure=*/true};
      doubts[place] = objection;
    }

  constexpr size_t maxVaried = 8;
  for (unsigned bits = 0;
       !doubts.empty() && bits < 1U << std::min(open.size(), maxVaried);
       ++bits) {
    llvm::StringMap<std::string> texts = attributes;
    for (auto [number, variable] : llvm::enumerate(open)) {
      Form form = *formOf(*variable);
      uint64_t value = bits >> number % maxVaried & 1;
      if (form.sort().isFloat())
        value = fromDouble(form.sort(), static_cast<double>(value));
      texts[variable->name] =
          form.spell(SmallVector<uint64_t>(form.given.size(), value));
    }
    std::optional<Functions> other = parse(texts);
    SmallVector<Operation *> twins =
        other ? opsOf(*other, side) : SmallVector<Operation *>();
    if (twins.size() == ops.size())
      std::erase_if(doubts, [&](const auto &doubt) {
        return findObjection(twins[doubt.first], /*recursively=*/false).empty();
      });
  }
  return {doubts.empty() ? "" : doubts.begin()->second, /*isSure=*/false};
}

/// A range is one of signed numbers, unless the type is unsigned.
void Instance::requireRangeFits(const Variable &variable) const {
  Form form = *formOf(variable);
  Sort sort = form.kind == Form::Array ? *sortOf(form.element) : form.sort();
  if (sort.isFloat() && variable.kind == Variable::Counted)
    variable.range[0].fail(
        "this float is not symbolic, so its values must be listed");
  if (sort.isBool() && !variable.range.empty())
    variable.range[0].fail(
        "an i1 takes no range; leave it out, or list the values");
  if (!sort.isInt() || form.element.isUnsignedInteger() ||
      variable.range.empty())
    return;
  const Expression &high = variable.range[1];
  Context terms;
  Expression isTooHigh{
      Expression::Call,
      ">",
      {high, {Expression::Number, llvm::itostr(sort.maxSigned())}},
      high.place};
  if (Meaning(*this, terms).decide(isTooHigh) == true)
    high.fail("this is above " + Twine(sort.maxSigned()) +
              ", the greatest signed " + debugString(form.element));
}

void Instance::prepare() {
  Context terms;
  Meaning meaning(*this, terms);
  llvm::StringMap<std::string> attributes;
  for (const Variable &variable : file.variables) {
    if (variable.kind == Variable::Counted && formOf(variable))
      requireRangeFits(variable);
    if (variable.kind != Variable::Computed &&
        variable.kind != Variable::Symbolic)
      continue;
    if (variable.kind == Variable::Computed)
      if (std::optional<std::string> text = meaning.spell(variable)) {
        attributes[variable.name] = *text;
        continue;
      }
    if (!formOf(variable))
      throw RuleError(noteAt(
          variable.place, 0,
          "'" + variable.name +
              "' must be a number, an array or a dense constant of up to " +
              Twine(maxEntries) + " elements, or have its values listed"));
    requireRangeFits(variable);
  }
  std::optional<Functions> parsed = parse(attributes, &objection);
  if (!parsed)
    return;
  functions = std::make_shared<Functions>(std::move(*parsed));
  Check source = verify(Side::Before, attributes),
        target = verify(Side::After, attributes);
  if (!functions->objection.empty()) {
    isValid = true;
    objection =
        "MLIR rejects @tgt, or a part outside of @src: " + functions->objection;
    return;
  }
  isValid = !source.isSure;
  objection = !isValid ? source.objection
              : !source.objection.empty()
                  ? "MLIR rejects @src at each value that was tried (" +
                        source.objection +
                        "); list the values, or add a clause that keeps this "
                        "instance out"
              : !target.objection.empty()
                  ? "MLIR rejects @tgt: " + target.objection
                  : "";
  if (objection.empty())
    objection = findNewClaim(functions->source, functions->target)
                    .value_or(Note())
                    .message;
}

} // namespace tosatv::rule

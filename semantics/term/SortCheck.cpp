#include "semantics/term/SortCheck.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"
#include "semantics/term/Table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tosatv {

static std::string nameOfFormat(Sort sort) {
  using llvm::APFloat;
  constexpr std::pair<APFloat::Semantics, const char *> names[] = {
      {APFloat::S_BFloat, "bf16"},
      {APFloat::S_FloatTF32, "tf32"},
      {APFloat::S_Float8E5M2, "f8E5M2"},
      {APFloat::S_Float8E5M2FNUZ, "f8E5M2FNUZ"},
      {APFloat::S_Float8E4M3, "f8E4M3"},
      {APFloat::S_Float8E4M3FN, "f8E4M3FN"},
      {APFloat::S_Float8E4M3FNUZ, "f8E4M3FNUZ"},
      {APFloat::S_Float8E4M3B11FNUZ, "f8E4M3B11FNUZ"},
      {APFloat::S_Float8E3M4, "f8E3M4"},
      {APFloat::S_Float8E8M0FNU, "f8E8M0FNU"},
      {APFloat::S_Float6E3M2FN, "f6E3M2FN"},
      {APFloat::S_Float6E2M3FN, "f6E2M3FN"},
      {APFloat::S_Float4E2M1FN, "f4E2M1FN"}};
  for (auto [format, name] : names)
    if (sort.format == format)
      return name;
  return fmt::format("f{}", sort.width);
}

std::string toString(Sort sort) {
  if (sort.isTensor())
    return fmt::format("{}[{}]", toString(sort.element()), sort.rank);
  switch (sort.kind) {
  case Sort::Index:
    return "index";
  case Sort::Int:
    return fmt::format("i{}", sort.width);
  case Sort::Float:
    return nameOfFormat(sort);
  case Sort::Status:
    return "status";
  case Sort::Tuple:
    return "tuple";
  }
  return "no sort";
}

void noMeaning(Op op, Sort from) {
  throw IllSorted(fmt::format("the operator '{}' has no meaning on {}",
                              nameOf(op).str(), toString(from)));
}

static bool isNumber(Sort sort) {
  return sort.isIndex() || sort.isInt() || sort.isFloat();
}

static bool isScalar(Sort sort) {
  return isNumber(sort) || sort == Sort::status();
}

/// In normal form a status is a condition.
static bool isCheck(Sort sort) {
  return sort == Sort::status() || sort.isBool();
}

static bool allHave(ArrayRef<Term> terms, Sort sort) {
  return llvm::all_of(terms, [&](Term term) { return term.sort() == sort; });
}

/// Whether the operands of a binder are those that its payload counts, and each
/// variable goes with its bound, or with its initial value and its step.
static bool hasParts(Term term) {
  size_t numIndices = term.payload() & 0xffffffff,
         numAccumulators = term.payload() >> 32;
  bool isWhile = term.is(Op::While);
  if (term.operands().size() !=
          2 * numIndices + 3 * numAccumulators + 1 + isWhile ||
      (numAccumulators && !isLoop(term.op())) || (numIndices && isWhile))
    return false;
  Binder binder(term);
  for (auto [variable, init, step] :
       llvm::zip_equal(binder.accumulators, binder.inits, binder.steps))
    if (!allHave({init, step}, variable.sort()))
      return false;
  return allHave(binder.indices, Sort::index()) &&
         allHave(binder.bounds, Sort::index()) &&
         (!isWhile || binder.condition.sort().isBool());
}

static bool isResultOf(Term loop, uint64_t number, Sort sort) {
  if (!isLoop(loop.op()))
    return false;
  Binder parts(loop);
  return number <= parts.inits.size() &&
         sort ==
             (number < parts.inits.size() ? parts.inits[number] : parts.body)
                 .sort();
}

static bool obeys(Term term, SortRule rule) {
  ArrayRef<Term> operands = term.operands();
  Sort sort = term.sort(), from = operands.empty() ? sort : operands[0].sort();
  bool alike = allHave(operands, from);
  bool keeps = alike && sort == from, tests = alike && sort.isBool();
  switch (rule) {
  case SortRule::Any:
    return sort.kind != Sort::Tuple;
  case SortRule::Constant:
    return isScalar(sort) && term.payload() <= sort.mask();
  case SortRule::Leaf:
    if (operands.size() == 1)
      return keeps && sort.isIndex() && term.is(Op::Var);
    return operands.empty() ? sort.kind != Sort::Tuple
                            : keeps && (sort.isIndex() || sort.isInt());
  case SortRule::Table:
    return sort == term.table().sort().tensor(term.table().shape().size());
  case SortRule::Numbers:
    return keeps && isNumber(sort);
  case SortRule::Integers:
    return keeps && sort.isInt();
  case SortRule::Floats:
    return keeps && sort.isFloat();
  case SortRule::Math:
    return keeps && sort.isFloat() && term.payload() < numMathFunctions &&
           operands.size() ==
               arityOf(static_cast<MathFunction>(term.payload()));
  case SortRule::Statuses:
    return keeps && sort == Sort::status();
  case SortRule::TestsNumbers:
    return tests && isNumber(from);
  case SortRule::TestsIntegers:
    return tests && from.isInt();
  case SortRule::TestsFloats:
    return tests && from.isFloat();
  case SortRule::TestsScalar:
    return tests && isScalar(from);
  case SortRule::Widens:
    return from.isInt() && sort.isInt() && from.width <= sort.width;
  case SortRule::Narrows:
    return from.isInt() && sort.isInt() && from.width >= sort.width;
  case SortRule::KeepsWidth:
    return (from.isInt() || from.isFloat()) &&
           (sort.isInt() || sort.isFloat()) && from.width == sort.width;
  case SortRule::IntegerToIndex:
    return from.isInt() && sort.isIndex();
  case SortRule::IndexToInteger:
    return from.isIndex() && sort.isInt();
  case SortRule::FloatToFloat:
    return from.isFloat() && sort.isFloat();
  case SortRule::IntegerToFloat:
    return from.isInt() && sort.isFloat();
  case SortRule::FloatToInteger:
    return from.isFloat() && sort.isInt();
  case SortRule::ConditionToStatus:
    return from.isBool() && sort == Sort::status();
  case SortRule::LikeFirst:
    return sort == from && isNumber(sort);
  case SortRule::Select:
    return from.isBool() && sort.kind != Sort::Tuple &&
           allHave(operands.drop_front(), sort);
  case SortRule::Read:
    return from == sort.tensor(operands.size() - 1) && isNumber(sort) &&
           allHave(operands.drop_front(), Sort::index());
  case SortRule::Splat:
    return sort.isTensor() && sort.element() == from && isNumber(from);
  case SortRule::Result:
    return isResultOf(operands[0], term.payload(), sort);
  case SortRule::Map:
    return hasParts(term) && isNumber(operands.back().sort()) &&
           sort == operands.back().sort().tensor(boundVars(term).size());
  case SortRule::All:
    return hasParts(term) && isCheck(sort) && sort == operands.back().sort();
  case SortRule::Loop:
    return hasParts(term) && sort == Sort::tuple() &&
           isCheck(Binder(term).body.sort());
  }
  return false;
}

void checkSorts(const Node &node) {
  const Operator &info = operatorOf(node.op);
  constexpr auto lastMode =
      static_cast<uint64_t>(llvm::RoundingMode::NearestTiesToAway);
  if (node.operands.size() >= info.minOperands &&
      node.operands.size() <= info.maxOperands &&
      (!info.has(Operator::TakesMode) || node.payload <= lastMode) &&
      obeys(Term(&node), info.rule))
    return;
  std::vector<std::string> sorts;
  for (Term operand : node.operands)
    sorts.push_back(toString(operand.sort()));
  throw IllSorted(fmt::format("the operator '{}' cannot make {} from ({})",
                              info.name.str(), toString(node.sort),
                              fmt::join(sorts, ", ")));
}

} // namespace tosatv

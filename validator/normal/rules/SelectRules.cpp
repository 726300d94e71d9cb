#include "validator/normal/rules/SelectRules.h"

#include "validator/normal/Simplifier.h"
#include "validator/normal/Views.h"
#include "validator/normal/Widening.h"

namespace tosatv {

using enum Rewrite;

/// true ? x : y, false ? y : x and p ? x : x are x.
Term SelectRules::decide(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (!condition.isConst() && then != otherwise)
    return {};
  return by(SelectDecided, condition.isTrue() ? then : otherwise);
}

/// p ? q : false is p and q, and likewise where either arm is a constant or p.
Term SelectRules::asLogic(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (!choice.sort().isBool())
    return {};
  if (then.isConst() || then == condition)
    return by(SelectAsLogic,
              then.isFalse() ? ~condition & otherwise : condition | otherwise);
  if (otherwise.isConst() || otherwise == condition)
    return by(SelectAsLogic,
              otherwise.isTrue() ? implies(condition, then) : condition & then);
  return {};
}

/// (not p) ? x : y is p ? y : x.
Term SelectRules::dropNegation(const Select &choice) {
  Term denied = negatedIn(choice.condition);
  if (!denied)
    return {};
  return by(SelectOnNegation, select(denied, choice.otherwise, choice.then));
}

/// -i < 0 ? x : y is i - 1 < 0 ? y : x. Of a bound and its opposite, a select
/// takes the one whose first coefficient is positive.
Term SelectRules::turnBound(const Select &choice) {
  Term i = indexComparedIn(Op::Lt, choice.condition);
  if (!i || Linear(i).atoms.front().second >= 0)
    return {};
  Term opposite = ~choice.condition;
  if (negatedIn(opposite))
    return {};
  return by(SelectOnOpposite, select(opposite, choice.otherwise, choice.then));
}

/// `term` where `known` holds: without the choices that this settles, at its
/// top and in what its folds start from.
Term SelectRules::given(Term known, Term term) {
  if (std::optional<Select> choice = Select::of(term);
      choice && context.isIndexOnly(choice->condition)) {
    if ((known & choice->condition).isFalse())
      return given(known, choice->otherwise);
    if ((known & ~choice->condition).isFalse())
      return given(known, choice->then);
    return term;
  }
  if (!isSimpleFold(term))
    return term;
  Term fold = term[0], init = Binder(fold).inits.front(),
       simpler = given(known, init);
  if (simpler == init)
    return term;
  Binder loop = context.open(fold);
  loop.inits.front() = simpler;
  return context.closeLoop(loop, 0);
}

/// p ? fold(from p ? x : y) : z is p ? fold(from x) : z.
Term SelectRules::settleStart(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (!(then.is(Op::Result) || otherwise.is(Op::Result)) ||
      !context.isIndexOnly(condition))
    return {};
  Term newThen = given(condition, then),
       newOtherwise = given(~condition, otherwise);
  if (newThen == then && newOtherwise == otherwise)
    return {};
  return by(SelectSettlesStart, select(condition, newThen, newOtherwise));
}

/// p ? (p ? x : y) : z is p ? x : z, and likewise for the other arm.
Term SelectRules::dropRepeated(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (auto inner = Select::of(then); inner && inner->condition == condition)
    return by(SelectRepeated, select(condition, inner->then, otherwise));
  if (auto inner = Select::of(otherwise);
      inner && inner->condition == condition)
    return by(SelectRepeated, select(condition, then, inner->otherwise));
  return {};
}

/// p ? (q ? x : y) : y is p and q ? x : y, in each arrangement.
Term SelectRules::mergeNested(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (std::optional<Select> inner = Select::of(then)) {
    if (inner->otherwise == otherwise)
      return by(SelectNested,
                select(condition & inner->condition, inner->then, otherwise));
    if (inner->then == otherwise)
      return by(SelectNested, select(condition & ~inner->condition,
                                     inner->otherwise, otherwise));
  }
  if (std::optional<Select> inner = Select::of(otherwise)) {
    if (inner->otherwise == then)
      return by(SelectNested,
                select(~condition & inner->condition, inner->then, then));
    if (inner->then == then)
      return by(SelectNested,
                select(~condition & ~inner->condition, inner->otherwise, then));
  }
  return {};
}

/// n == 1 ? f(0) : f(i) is f(i), if i < n: below a bound of 1 an index is 0.
Term SelectRules::dropBroadcast(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (auto equality = Binary::of(Op::Eq, condition);
      !equality || !equality->left.sort().isIndex())
    return {};
  for (Term i : otherwise.freeVars())
    if (Term bound = boundOf(i);
        bound && !then.uses(i) && condition == eq(bound, 1) &&
        context.substitute(otherwise, i, context.index(0)) == then &&
        keepsReadsAt(context, otherwise, i, context.index(0)))
      return by(SelectNoBroadcast, otherwise);
  return {};
}

/// p ? wrap(i) : wrap(j) is wrap(p ? i : j), unless both are constants.
Term SelectRules::unwrap(const Select &choice) {
  auto [condition, then, otherwise] = choice;
  if (!choice.sort().isInt() || !isWrappedIndex(then) ||
      !isWrappedIndex(otherwise) || (then.isConst() && otherwise.isConst()))
    return {};
  return by(SelectWrapped, fromIndex(select(condition, underlyingIndex(then),
                                            underlyingIndex(otherwise)),
                                     choice.sort()));
}

/// Whether the condition compares, by `op`, values of the sort of the arms,
/// and reads what they both read.
bool SelectRules::comparesLikeArms(Op op, const Select &choice) {
  std::optional<Binary> comparison = Binary::of(op, choice.condition);
  return comparison && comparison->left.sort() == choice.sort() &&
         keepsReads(context, choice.condition, {choice.then, choice.otherwise});
}

/// x < y ? x : y is min(x, y), and likewise for max.
Term SelectRules::asExtreme(const Select &choice) {
  auto [condition, x, y] = choice;
  if (!comparesLikeArms(Op::Lt, choice))
    return {};
  if (condition == (x < y) || condition == (x <= y))
    return by(SelectExtreme, min(x, y));
  if (condition == (x > y) || condition == (x >= y))
    return by(SelectExtreme, max(x, y));
  return {};
}

/// x < high ? max(x, low) : high is a clamp, for constants low <= high.
Term SelectRules::asClamp(const Select &choice) {
  auto [condition, raised, high] = choice;
  std::optional<Binary> less = Binary::of(Op::Lt, condition),
                        maximum = Binary::of(Op::Max, raised);
  if (!less || !maximum)
    return {};
  auto [x, low] = *maximum;
  bool isClamp = x == less->left && low.isConst() && high.isConst() &&
                 low.value() <= high.value() &&
                 (condition == (x <= high) || condition == (x < high));
  return isClamp ? by(SelectClamp, min(raised, high)) : Term();
}

/// x == y ? x : y is y.
Term SelectRules::dropEquality(const Select &choice) {
  auto [condition, x, y] = choice;
  return comparesLikeArms(Op::Eq, choice) && condition == eq(x, y)
             ? by(SelectEqualArms, y)
             : Term();
}

/// p ? x + y : x + z is x + (p ? y : z), and likewise for *. Padding is lowered
/// to the latter.
Term SelectRules::hoistOperand(const Select &choice) {
  Op op = choice.then.op();
  if ((op != Op::Add && op != Op::Mul) || !choice.otherwise.is(op))
    return {};
  Binary then = *Binary::of(op, choice.then),
         otherwise = *Binary::of(op, choice.otherwise);
  for (Term x : {then.left, then.right})
    if (Term z = otherwise.otherThan(x); z && !x.isConst())
      return by(SelectOperand,
                apply(op, x, select(choice.condition, then.otherThan(x), z)));
  return {};
}

Term SelectRules::firstOf(const Select &choice,
                          std::initializer_list<SelectRule> rules) {
  for (SelectRule rule : rules)
    if (Term result = (this->*rule)(choice))
      return result;
  return {};
}

Term SelectRules::simplify(const Select &choice) {
  if (Term result = firstOf(
          choice, {&SelectRules::decide, &SelectRules::asLogic,
                   &SelectRules::dropNegation, &SelectRules::turnBound,
                   &SelectRules::settleStart, &SelectRules::dropRepeated,
                   &SelectRules::mergeNested, &SelectRules::dropBroadcast}))
    return result;
  if (choice.sort().isTensor() || choice.sort().isBool())
    return {};
  if (choice.sort().isFloat())
    return hoistOperand(choice);
  return firstOf(choice, {&SelectRules::unwrap, &SelectRules::asExtreme,
                          &SelectRules::asClamp, &SelectRules::dropEquality});
}

/// f(p ? x : k) is p ? f(x) : f(k). This folds f on a choice of two constants,
/// and on padding, and leaves other selects alone.
Term SelectRules::lift(Op op, Sort sort, ArrayRef<Term> operands,
                       uint64_t payload) {
  auto varies = [](Term operand) { return !operand.isConst(); };
  const Term *place = llvm::find_if(operands, varies);
  if (place == operands.end() || !place->is(Op::Select) || op == Op::Math ||
      op == Op::Quiet)
    return {};
  Term condition = (*place)[0];
  Terms thens, otherwises;
  for (Term operand : operands) {
    bool isChosen = operand.is(Op::Select) && operand[0] == condition;
    if (!isChosen && varies(operand))
      return {};
    thens.push_back(isChosen ? operand[1] : operand);
    otherwises.push_back(isChosen ? operand[2] : operand);
  }
  int numConstants =
      llvm::none_of(thens, varies) + llvm::none_of(otherwises, varies);
  if (numConstants < (context.isIndexOnly(condition) ? 1 : 2))
    return {};
  Term then = context.build(op, sort, thens, payload);
  return by(LiftSelect, select(condition, then,
                               context.build(op, sort, otherwises, payload)));
}

} // namespace tosatv

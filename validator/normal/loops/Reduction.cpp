#include "validator/normal/loops/Reduction.h"

#include "validator/normal/Views.h"

#include <cmath>

namespace tosatv {

std::optional<Combiner> Combiner::of(const Simplifier &context, Term term) {
  Sort sort = term.sort();
  if (std::optional<Select> choice = Select::of(term)) {
    auto [test, then, otherwise] = *choice;
    std::optional<Binary> less = Binary::of(Op::ULt, test);
    if (!less || less->otherThan(then) != otherwise)
      return std::nullopt;
    return Combiner{then == less->left ? Op::Min : Op::Max, true};
  }
  bool regroups =
      sort.isInt()
          ? llvm::is_contained(
                {Op::Add, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max},
                term.op())
          : term.is(Op::Min) || term.is(Op::Max) ||
                (term.is(Op::Add) && sort.isFloat() && context.regroupsSums);
  return regroups ? std::optional(Combiner{term.op()}) : std::nullopt;
}

Term Combiner::operator()(Term a, Term b) const {
  if (!isUnsigned)
    return apply(op, a, b);
  return op == Op::Min ? select(ult(a, b), a, b) : select(ult(a, b), b, a);
}

Term Combiner::neutral(Term model) const {
  Sort sort = model.sort();
  if (sort.isFloat())
    return !isIEEE(sort) ? Term()
                         : realLike(model, op == Op::Add   ? -0.0
                                           : op == Op::Min ? INFINITY
                                                           : -INFINITY);
  if (!sort.isInt())
    return {};
  if (op == Op::Min || op == Op::Max)
    return like(model, isUnsigned      ? -(op == Op::Min)
                       : op == Op::Min ? sort.maxSigned()
                                       : sort.minSigned());
  return like(model, op == Op::And ? -1 : op == Op::Mul);
}

bool Combiner::ignores(Term element, Term init) const {
  if (element == neutral(element))
    return true;
  bool isIdempotent = op != Op::Add && op != Op::Mul && op != Op::Xor;
  if (isIdempotent)
    return element == init || (element.isConst() && init.isConst() &&
                               (*this)(init, element) == init);
  // A sum is -0.0 only if both its operands are.
  return op == Op::Add && element.sort().isFloat() && isIEEE(element.sort()) &&
         element.isValue(0) && init.isConst() && init != neutral(init);
}

Term Combiner::combineInOrder(Terms parts) const {
  llvm::sort(parts, [](Term a, Term b) {
    return std::pair(a.isConst(), a.id()) < std::pair(b.isConst(), b.id());
  });
  Term total = parts[0];
  for (Term part : llvm::drop_begin(parts))
    total = (*this)(total, part);
  return total;
}

std::pair<Term, Term> Combiner::operandsOf(Term term, Term first) const {
  Term left = term[isUnsigned], right = term[isUnsigned + 1];
  return right.uses(first) ? std::pair(right, left) : std::pair(left, right);
}

Terms Combiner::partsOf(const Simplifier &context, Term term) const {
  // A term that is shared may stand for very many parts.
  constexpr size_t maxParts = 256;
  Terms parts, pending{term};
  while (!pending.empty()) {
    Term next = pending.pop_back_val();
    if (of(context, next) == *this && parts.size() + pending.size() < maxParts)
      llvm::append_range(pending, llvm::reverse(next.operands().take_back(2)));
    else
      parts.push_back(next);
  }
  return parts;
}

/// What `step` combines with `old`, or null.
static Term elementOf(Simplifier &context, Combiner combiner, Term step,
                      Term old) {
  if (step == old)
    return combiner.neutral(old);
  if (Combiner::of(context, step) == combiner) {
    auto [own, other] = combiner.operandsOf(step, old);
    if (other.uses(old) || own == old)
      return own == old && !other.uses(old) ? other : Term();
    Term inner = elementOf(context, combiner, own, old);
    return inner ? combiner(inner, other) : Term();
  }
  std::optional<Select> choice = Select::of(step);
  if (!choice || choice->condition.uses(old))
    return {};
  Term then = elementOf(context, combiner, choice->then, old),
       otherwise =
           then ? elementOf(context, combiner, choice->otherwise, old) : Term();
  return otherwise ? select(choice->condition, then, otherwise) : Term();
}

std::optional<Reduction> Reduction::of(Simplifier &context, Term step,
                                       Term accumulator) {
  Term top = step;
  while (top.is(Op::Select) && !top[0].uses(accumulator))
    top = top[top[1] == accumulator ? 2 : 1];
  std::optional<Combiner> combiner = Combiner::of(context, top);
  Term element =
      combiner ? elementOf(context, *combiner, step, accumulator) : Term();
  return element ? std::optional(Reduction{*combiner, element}) : std::nullopt;
}

std::optional<Reduction> Reduction::of(Simplifier &context,
                                       const Binder &loop) {
  return loop.op == Op::Fold && loop.steps.size() == 1
             ? of(context, loop.steps[0], loop.accumulators[0])
             : std::nullopt;
}

} // namespace tosatv

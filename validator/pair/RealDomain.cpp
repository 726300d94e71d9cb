// The checks mirror the terms: a map gives a check of each element, and a loop
// a loop with the same state. They are read off the terms, and not made by each
// op, so that no op can forget one.

#include "validator/pair/RealDomain.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/Numbers.h"
#include "validator/real/Classes.h"

namespace tosatv {
namespace {

class Domains {
public:
  Domains(Workspace &workspace, Program &program)
      : workspace(workspace), context(workspace.context), program(program) {}

  /// Requires all of `term`, which each run computes, to be defined.
  void require(Term term, mlir::Operation *op);

private:
  Term statusOf(Term term);
  Term statusOf(ArrayRef<Term> terms);
  Term compute(Term term);
  Term ofBinder(Term term);
  Term ofOperator(Term term);
  Term ofMath(Term term);
  Term check(Term condition, llvm::StringRef rule);
  Term isNot(Term x, Class infinity);
  Term isFinite(Term x) {
    return isNot(x, MinusInfinity) & isNot(x, PlusInfinity);
  }
  Term maySum(Term a, Term b);
  Term mayMultiply(Term a, Term b);

  Workspace &workspace;
  Context &context;
  Program &program;
  Classes classes;
  TermMap statuses;
  mlir::Operation *current = nullptr;
};

} // namespace

constexpr const char *outsideDomain =
    "under arithmetic=real, an operand must be in its function's domain";

Term Domains::check(Term condition, llvm::StringRef rule) {
  if (condition.isTrue())
    return context.ok();
  workspace.rules.push_back({rule.str(), current});
  // An operator on poison gives poison.
  return context.build(
      Op::Require, Sort::status(),
      select(isPoison(condition), context.boolean(true), condition),
      workspace.rules.size());
}

Term Domains::isNot(Term x, Class infinity) {
  return classes.of(x) & infinity
             ? ne(x, infinityLike(x, /*negative=*/infinity == MinusInfinity))
             : context.boolean(true);
}

Term Domains::maySum(Term a, Term b) {
  auto either = [&](Term p, Term q) {
    return p.isTrue() || q.isTrue() ? context.boolean(true) : p | q;
  };
  return either(isNot(a, MinusInfinity), isNot(b, PlusInfinity)) &
         either(isNot(a, PlusInfinity), isNot(b, MinusInfinity));
}

Term Domains::mayMultiply(Term a, Term b) {
  auto scales = [](Term factor) {
    return factor.isConst() && mayScaleInfinity(factor);
  };
  return scales(a) || scales(b) ? context.boolean(true)
                                : isFinite(a) & isFinite(b);
}

Term Domains::ofMath(Term term) {
  using enum MathFunction;
  Term x = term[0], y = term.operands().back();
  switch (static_cast<MathFunction>(term.payload())) {
  case Log:
  case Log2:
  case Log10:
  case Rsqrt:
    return x > 0;
  case Log1p:
    return x > -1;
  case Acos:
  case Asin:
    return ~(abs(x) > 1);
  case Acosh:
    return ~(x < 1);
  case Atanh:
    return abs(x) < 1;
  case Tan:
    return ne(math(Cos, x), 0);
  case Atan2:
    return ne(x, 0) | ne(y, 0);
  case Pow: {
    Term isWhole = eq(y, round(y, llvm::RoundingMode::TowardZero));
    if (y.isConst())
      isWhole = context.boolean(toDouble(y.sort(), y.payload()) ==
                                std::trunc(toDouble(y.sort(), y.payload())));
    return (isWhole | ~(x < 0)) & (ne(x, 0) | ~(y < 0));
  }
  default:
    return context.boolean(true);
  }
}

Term Domains::ofOperator(Term term) {
  if (!isStrict(term.op()) || !term[0].sort().isFloat())
    return context.ok();
  Term a = term[0], b = term.operands().back(), yes = context.boolean(true),
       infinities = isFinite(a) & isFinite(b), domain = yes;
  switch (term.op()) {
  case Op::Add:
    infinities = maySum(a, b);
    break;
  case Op::Sub:
    infinities = maySum(a, -b);
    break;
  case Op::Mul:
    infinities = mayMultiply(a, b);
    break;
  case Op::Fma:
    infinities = mayMultiply(a, term[1]) & maySum(a * term[1], b);
    break;
  case Op::Div:
  case Op::Rem:
    if (term.is(Op::Div) && b.isConst() && mayScaleInfinity(b))
      infinities = yes;
    domain = ne(b, 0);
    break;
  case Op::Sqrt:
    domain = ~(a < 0);
    break;
  case Op::Math:
    if (auto function = static_cast<MathFunction>(term.payload());
        function == MathFunction::Exp || function == MathFunction::Exp2)
      infinities = isNot(a, PlusInfinity);
    domain = ofMath(term);
    break;
  case Op::Round:
  case Op::FPToSI:
  case Op::FPToUI:
    break;
  default:
    return context.ok();
  }
  Term first =
      check(infinities, "under arithmetic=real, an infinity may only be "
                        "compared, added to, scaled by a constant, or "
                        "given to exp if it is negative");
  return apply(
      Op::Both, first,
      check(domain, term.is(Op::Div) || term.is(Op::Rem)
                        ? "under arithmetic=real, a divisor must not be 0"
                        : outsideDomain));
}

Term Domains::ofBinder(Term term) {
  Binder binder(term);
  Term outside =
      apply(Op::Both, statusOf(binder.bounds), statusOf(binder.inits));
  if (!isLoop(binder.op)) {
    binder.op = Op::All;
    binder.body = statusOf(binder.body);
  } else {
    classes.enter(binder);
    Term steps = statusOf(binder.steps);
    if (binder.condition)
      steps = apply(Op::Both, statusOf(binder.condition),
                    select(binder.condition, steps, context.ok()));
    binder.body = apply(Op::Both, statusOf(binder.body), steps);
  }
  if (binder.body == context.ok())
    return outside;
  Term inside = context.bind(binder);
  return apply(Op::Both, outside,
               isLoop(binder.op) ? resultOf(inside, binder.inits.size())
                                 : inside);
}

Term Domains::compute(Term term) {
  if (isBinder(term.op()))
    return ofBinder(term);
  if (term.is(Op::Select)) {
    Term condition = statusOf(term[0]), then = statusOf(term[1]);
    return apply(Op::Both, condition, select(term[0], then, statusOf(term[2])));
  }
  Term operands = statusOf(term.operands());
  return apply(Op::Both, operands, ofOperator(term));
}

Term Domains::statusOf(ArrayRef<Term> terms) {
  Term all = context.ok();
  for (Term term : terms)
    if (Term own = statusOf(term); own != all)
      all = apply(Op::Both, all, own);
  return all;
}

Term Domains::statusOf(Term term) {
  if (Term known = statuses.lookup(term))
    return known;
  Term status = compute(term);
  return statuses[term] = status;
}

void Domains::require(Term term, mlir::Operation *op) {
  current = op ? op : program.function;
  if (Term status = statusOf(term); status != context.ok())
    program.checks.push_back(status);
  statuses[term] = context.ok();
  if (term.is(Op::Result))
    statuses[term[0]] = context.ok();
}

void requireRealDomains(Workspace &workspace, Program &program) {
  Terms roots = program.roots();
  Domains domains(workspace, program);
  for (const auto &[value, tensor] : program.trace)
    domains.require(tensor.data, value.getDefiningOp());
  for (Term root : roots)
    domains.require(root, nullptr);
}

} // namespace tosatv

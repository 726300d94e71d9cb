// TOSA lets a dot product of n terms err by 2 * k * u * B, where u is half a
// unit of the result's format, B is at least the sum of the terms' magnitudes,
// and k is at least n * 2^(-d / 2) for an accumulator with d more digits, plus
// 1 for a bias.
//
// Any tree of additions over the n terms, fused or not, errs by at most n * u *
// B at one precision (Jeannerod and Rump, 2013), and by 2^-d times that in the
// accumulator. What is left pays for underflow, and for one rounding to the
// result's format, or three with a bias. A sum that overflows is exempt, as B
// then does.

#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"
#include "validator/rounding/Conformance.h"

namespace tosatv {

static bool holds(Sort wide, Sort narrow) {
  return wide == narrow ||
         (isIEEE(wide) && llvm::APFloat::isRepresentableBy(narrow.semantics(),
                                                           wide.semantics()));
}

bool isOperandElement(Simplifier &context, Term term) {
  switch (term.op()) {
  case Op::Const:
    return true;
  case Op::Read:
    return term[0].is(Op::Named)
               ? isOperandElement(context, term[0].operands().back())
               : (term[0].is(Op::Symbol) || term[0].is(Op::Table) ||
                  term[0].is(Op::Opaque));
  case Op::Select:
    return context.isIndexOnly(term[0]) && isOperandElement(context, term[1]) &&
           isOperandElement(context, term[2]);
  case Op::Neg:
  case Op::FloatCast:
    return holds(term.sort(), term[0].sort()) &&
           isOperandElement(context, term[0]);
  default:
    return false;
  }
}

namespace {

/// Counts the roundings of a sum of products that are coarser than the
/// accumulator.
class Roundings {
public:
  /// Too many for any bound.
  static constexpr unsigned many = 100;

  Roundings(Simplifier &context, Sort accumulator, Sort result)
      : context(context), accumulator(accumulator), result(result) {}

  /// The most on any path, or `many` if `term` is no sum of products.
  unsigned of(Term term) {
    if (auto found = known.find(term); found != known.end())
      return found->second;
    unsigned count = std::min(compute(term), many);
    return known[term] = count;
  }

private:
  unsigned compute(Term term);
  unsigned ofAll(ArrayRef<Term> terms);
  unsigned ofRounding(Term term);

  Simplifier &context;
  Sort accumulator, result;
  llvm::DenseMap<Term, unsigned> known;
};

} // namespace

unsigned Roundings::ofAll(ArrayRef<Term> terms) {
  unsigned most = 0;
  for (Term term : terms)
    most = std::max(most, of(term));
  return most;
}

unsigned Roundings::ofRounding(Term term) {
  Sort sort = term.sort();
  bool repeats = llvm::any_of(
      term.freeVars(), [](Term variable) { return variable.sort().isFloat(); });
  // Rounding twice in each step needs the spare digits of an f32.
  if (holds(sort, accumulator))
    return term.is(Op::FloatCast) && repeats && sort.width < 32 ? many : 0;
  return holds(sort, result) && !repeats ? 1 : many;
}

unsigned Roundings::compute(Term term) {
  if (term.is(Op::Var) || isOperandElement(context, term))
    return 0;
  auto areFactors = [&] {
    return isOperandElement(context, term[0]) &&
           isOperandElement(context, term[1]);
  };
  switch (term.op()) {
  case Op::Add:
    return ofAll(term.operands()) + ofRounding(term);
  case Op::Mul:
    return areFactors() ? ofRounding(term) : many;
  case Op::Fma:
    return areFactors() ? of(term[2]) + ofRounding(term) : many;
  case Op::Neg:
    return of(term[0]);
  case Op::FloatCast:
    if (holds(term.sort(), term[0].sort()))
      return of(term[0]);
    return term.payload() == uint64_t(llvm::RoundingMode::NearestTiesToEven)
               ? of(term[0]) + ofRounding(term)
               : many;
  case Op::Select:
    return context.isIndexOnly(term[0]) ? ofAll(term.operands().drop_front())
                                        : many;
  case Op::Read:
    return term[0].is(Op::Named) ? of(term[0].operands().back()) : many;
  case Op::Result: {
    Binder loop(term[0]);
    return loop.op == Op::Fold && loop.inits.size() == 1
               ? std::max(ofAll(loop.inits), ofAll(loop.steps))
               : many;
  }
  default:
    return many;
  }
}

namespace {

/// A sum, and the reciprocal of the count that it is divided by.
struct Average {
  static std::optional<Average> of(Simplifier &context, Term term);

  Term sum, reciprocal;
};

} // namespace

std::optional<Average> Average::of(Simplifier &context, Term term) {
  if (term.is(Op::FloatCast))
    term = term[0];
  auto isCount = [&](Term part) {
    return part.isConst() || context.isIndexOnly(part);
  };
  if (term.is(Op::Div) && isCount(term[1]))
    return Average{term[0], like(term, 1) / term[1]};
  for (size_t side = 0; side < 2 && term.is(Op::Mul); ++side)
    if (isCount(term[side]))
      return Average{term[1 - side], term[side]};
  return std::nullopt;
}

bool conformsAsDotProduct(const InexactOp &inexact, Simplifier &context,
                          Term before, Term after, ErrorBounds &bounds) {
  unsigned allowed = inexact.operands.size() == 3 ? 3 : 1;
  if (inexact.kind == InexactOp::Average) {
    std::optional<Average> first = Average::of(context, before),
                           second = Average::of(context, after);
    if (!first || !second || first->reciprocal != second->reciprocal ||
        (after.is(Op::FloatCast) &&
         after.payload() != uint64_t(llvm::RoundingMode::NearestTiesToEven)))
      return false;
    before = first->sum;
    after = second->sum;
    allowed = 0;
  }
  if (Roundings(context, inexact.accumulator(), inexact.result.element())
          .of(after) > allowed)
    return false;
  constexpr int64_t maxUnrolled = 16;
  if (llvm::none_of(std::array<int64_t, 2>{0, maxUnrolled},
                    [&](int64_t unrolled) {
                      return Algebra(context, {.allowsRounding = false,
                                               .unfoldsMaps = unrolled > 0,
                                               .maxUnrolled = unrolled,
                                               .view = Algebra::View::Formal})
                          .areEqual(before, after, context.boolean(true));
                    }))
    return false;
  bounds.note(Rewrite::BoundDotProduct);
  // The specification's own pseudocode needs this too.
  if (inexact.kind == InexactOp::Average)
    bounds.assumptions.emplace_back("no sum in 'tosa.avg_pool2d' overflows");
  return true;
}

} // namespace tosatv

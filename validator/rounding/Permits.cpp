// An op with flags stands for each result that they permit, and each of its
// uses may get another one, as in LLVM. So the two terms are walked together
// from the top, and nothing that is shown of one use is kept as an equality. At
// an op with flags, `b` may be the same op with no more flags, or a rewrite of
// it:
//
//   addf<contract>(mulf<contract>(x, y), z)   allows   fma<contract>(x, y, z)

#include "validator/rounding/Permits.h"

#include "semantics/term/Builder.h"
#include "validator/algebra/Algebra.h"
#include "validator/normal/Views.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

using enum FastMath::Flag;

bool Permits::hasFlags(Term term) {
  if (auto found = flaggedTerms.find(term); found != flaggedTerms.end())
    return found->second;
  bool result =
      term.is(Op::Loose) ||
      llvm::any_of(term.operands(), [&](Term part) { return hasFlags(part); });
  return flaggedTerms[term] = result;
}

/// One of its values. It does not look into a named map.
Term Permits::withoutFlags(Term term) {
  return Rewriter(
      context, [&](Term part) { return hasFlags(part); },
      [](Term part) { return FastMath::of(part).flags ? part[0] : part; })(
      term);
}

Term Permits::flagged(unsigned flags, Op op, ArrayRef<Term> operands) {
  Sort sort = operands[0].sort();
  Terms parts{context.build(op, sort, operands)};
  if (parts[0].isConst())
    return parts[0];
  parts.append(operands.begin(), operands.end());
  return context.intern(
      Op::Loose, sort, parts,
      FastMath{static_cast<uint8_t>(flags), op, isCommutative(op)}.payloadFor(
          0));
}

bool Permits::allowsEach(ArrayRef<Term> a, ArrayRef<Term> b, bool commutes) {
  auto each = [&](ArrayRef<Term> others) {
    return llvm::equal(a, others, [&](Term x, Term y) { return allows(x, y); });
  };
  Terms swapped(b);
  if (commutes)
    std::swap(swapped[0], swapped[1]);
  return each(b) || (commutes && each(swapped));
}

bool Permits::allowsSameLoop(Term a, Term b) {
  Binder first = context.open(a[0]), second = context.open(b[0]);
  if (first.op != Op::Fold || second.op != Op::Fold ||
      a.payload() != b.payload() || first.bounds != second.bounds ||
      Simplifier::isStatus(a) ||
      !allowsEach(first.inits, second.inits, /*commutes=*/false))
    return false;
  Rewriter(context, second.variables(), first.variables())(second);
  Facts::Scope inside(prover.proof.facts,
                      isPointOf(context, first.indices, first.bounds));
  llvm::SaveAndRestore inLoop(known);
  return allowsEach(first.steps, second.steps, /*commutes=*/false);
}

bool Permits::allowsSameForm(Term a, Term b) {
  auto isNamed = [](Term term) {
    return term.is(Op::Read) && term[0].is(Op::Named);
  };
  if (isNamed(a) && isNamed(b) &&
      a.operands().drop_front() == b.operands().drop_front() &&
      Binder(a[0]).bounds == Binder(b[0]).bounds) {
    // What is known rests on the facts of its place.
    Facts::Scope everywhere(prover.proof.facts);
    llvm::SaveAndRestore elsewhere(known, decltype(known)());
    std::pair key(a[0], b[0]);
    if (maps.try_emplace(key).second) {
      bool holds = allows(a[0].operands().back(), b[0].operands().back());
      maps[key] = holds;
    }
    if (maps[key])
      return true;
  }
  if (isNamed(a) || isNamed(b)) {
    auto unfolded = [&](Term term) {
      return isNamed(term)
                 ? context.instantiate(term[0], term.operands().drop_front())
                 : term;
    };
    return allows(unfolded(a), unfolded(b));
  }
  if (a.op() != b.op() || a.sort().isTensor())
    return false;
  if (a.is(Op::Result))
    return allowsSameLoop(a, b);
  return (isStrict(a.op()) || a.is(Op::Select) || a.is(Op::Read)) &&
         a.payload() == b.payload() &&
         allowsEach(a.operands(), b.operands(), isCommutative(a.op()));
}

bool Permits::allowsSameOp(Term a, Term b) {
  FastMath first = FastMath::of(a), second = FastMath::of(b);
  if (!b.is(Op::Loose))
    return allows(a[0], b);
  // An op that is no single operator is known by its formula.
  return second.flags && !second.has(~first.flags) && first.op == second.op &&
         (llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Fma},
                             first.op) ||
          allows(a[0], b[0])) &&
         allowsEach(a.operands().drop_front(), b.operands().drop_front(),
                    first.commutes || first.op == Op::Fma);
}

/// The operand of a negation, with flags or without, or null.
static Term negatedBy(Term term) {
  return term.is(Op::Neg)                   ? term[0]
         : FastMath::of(term).op == Op::Neg ? term[1]
                                            : Term();
}

bool Permits::allowsContraction(Term a, Term b) {
  FastMath outer = FastMath::of(a);
  if (outer.op == Op::FloatCast) {
    FastMath inner = FastMath::of(a[1]);
    return inner.op == Op::FloatCast && inner.has(Contract) &&
           a[1][1].sort() == a.sort() && allows(a[1][1], b);
  }
  if (outer.op != Op::Add && outer.op != Op::Sub)
    return false;
  Terms terms{a[1], outer.op == Op::Sub ? -a[2] : a[2]};
  for (size_t side = 0; side < 2; ++side) {
    Term product = terms[side];
    bool isNegated = false;
    for (; negatedBy(product); isNegated = !isNegated)
      product = negatedBy(product);
    FastMath inner = FastMath::of(product);
    if (inner.op != Op::Mul || !inner.has(Contract))
      continue;
    // `b` may negate with an op that has flags, which cannot change its result.
    Term fused = b;
    if (FastMath own = FastMath::of(b); own.op == Op::Fma || b.is(Op::Fma)) {
      Terms parts(b.operands().take_back(3));
      for (Term &part : parts)
        if (FastMath sign = FastMath::of(part);
            sign.op == Op::Neg && !sign.has(~(outer.flags & inner.flags)))
          part = part[0];
      fused = own.flags ? flagged(own.flags, Op::Fma, parts)
                        : context.build(Op::Fma, b.sort(), parts);
    }
    for (auto [x, y] :
         {std::pair(product[1], product[2]), {product[2], product[1]}})
      for (Terms factors :
           {Terms{isNegated ? -x : x, y}, Terms{x, isNegated ? -y : y}})
        if (allows(flagged(outer.flags & inner.flags, Op::Fma,
                           {factors[0], factors[1], terms[1 - side]}),
                   fused))
          return true;
  }
  return false;
}

/// Then the rounding that gave this constant was by half a ULP at most.
static bool isNormal(Term constant) {
  double size = std::abs(toDouble(constant.sort(), constant.payload()));
  return std::isfinite(size) && size >= smallestNormal(constant.sort());
}

bool Permits::allowsReciprocal(Term a, Term b) {
  FastMath permits = FastMath::of(a);
  if (permits.op != Op::Div || isReal(a[1], 1))
    return false;
  if (Term exact = like(a, 1) / a[2];
      a[2].isConst() &&
      !(exact.isConst() && isNormal(exact) && hasNaN(a.sort())))
    return false;
  Term reciprocal = flagged(permits.flags, Op::Div, {like(a, 1), a[2]});
  return allows(flagged(permits.flags, Op::Mul, {a[1], reciprocal}), b);
}

bool Permits::allowsOtherZero(Term a, Term b) {
  FastMath permits = FastMath::of(a), other = FastMath::of(b);
  if (!a.sort().isFloat())
    return false;
  // What `b` may do with the sign of its zero, `a` may too.
  Term result = other.flags == NoSignedZeros && other.op != Op::Div ? b[0] : b;
  if (other.op == Op::Neg && !other.has(~permits.flags))
    result = b[0];
  auto isAlike = [&](Term own) {
    return prover.prove(same(own, result) | eq(own, result));
  };
  // With flags under `result`, the solver would take two uses of an op to
  // agree.
  if (!hasFlags(result))
    return isAlike(withoutFlags(a));
  return llvm::any_of(a.operands().drop_front(), [&](Term operand) {
    Term unknown = context.variable(operand.sort()),
         own = Rewriter(
             context, [&](Term part) { return part == a[0]; },
             [&](Term part) { return part == operand ? unknown : part; })(a[0]);
    auto isUpToZero = [&](Term other) {
      return other.sort() == own.sort() &&
             prover.prove(same(own, other) | eq(own, other));
    };
    return (isUpToZero(unknown) && allows(operand, b)) ||
           (isUpToZero(-unknown) && allows(-operand, result));
  });
}

/// The values that the first operand of a function may have.
static unsigned domainOf(Term call) {
  using enum MathFunction;
  if (!call.is(Op::Math))
    return call.is(Op::Sqrt) ? Zero | Positive : Finite;
  auto function = static_cast<MathFunction>(call.payload());
  if (llvm::is_contained({Atan, Asinh, Cbrt, Cos, Cosh, Erf, Erfc, Exp, Exp2,
                          Expm1, Sin, Sinh, Tanh},
                         function))
    return Finite;
  return llvm::is_contained({Log, Log2, Log10, Log1p, Pow, Rsqrt}, function)
             ? Positive
             : 0;
}

/// A formula that is defined in fewer places is no approximation.
static bool isDefinedThroughout(Term formula, Classes &classes) {
  return llvm::all_of(postOrder(formula), [&](Term part) {
    if (part.is(Op::Div))
      return !(classes.of(part[1]) & Zero);
    return !part.is(Op::Rem) && (!(part.is(Op::Math) || part.is(Op::Sqrt)) ||
                                 !(classes.of(part[0]) & ~domainOf(part)));
  });
}

bool Permits::allowsApproximation(Term a, Term b) {
  FastMath permits = FastMath::of(a);
  if (permits.op != Op::Math && permits.op != Op::Sqrt)
    return false;
  constexpr uint64_t operandName = uint64_t(1) << 58;
  TermMap unknowns;
  for (Term operand : a.operands().drop_front())
    if (!operand.isConst())
      unknowns.try_emplace(operand,
                           context.intern(Op::Opaque, operand.sort(), {},
                                          operandName | context.nextName()));
  bool isFormula = true;
  Rewriter generalize(
      context,
      [&](Term part) {
        return !unknowns.contains(part) && isStrict(part.op());
      },
      [&](Term part) {
        if (Term unknown = unknowns.lookup(generalize.original))
          return unknown;
        FastMath own = FastMath::of(part);
        isFormula &= part.isConst()
                         ? std::isfinite(numberOf(part.sort(), part.payload()))
                         : isStrict(part.op()) && !own.has(~permits.flags);
        return own.flags ? part[0] : part;
      });
  Term function = generalize(a[0]), formula = generalize(b);
  // Only these are surely undefined outside of what `domainOf` gives.
  bool isNarrow = function.is(Op::Sqrt) ||
                  (function.is(Op::Math) &&
                   function.payload() == uint64_t(MathFunction::Rsqrt));
  Classes classes;
  classes.ofLeaf = [&](Term leaf) -> unsigned {
    return isNarrow && leaf == function[0] ? domainOf(function) : Finite;
  };
  return isFormula && isDefinedThroughout(formula, classes) &&
         Algebra(context, {.allowsRounding = false})
             .areEqual(function, formula, context.boolean(true));
}

namespace {

/// The ops that may be reassociated together, from the top of a term.
struct Region {
  unsigned flags = ~0U, someFlags = 0;
  bool hasOps = false, hasPositiveZero = false, isUsable = true;
  /// What they take: terms and tensors, and the operators of such terms in
  /// loops.
  TermSet leaves, constants, divisors, seen;
  SmallVector<Op> strictOps;
  llvm::DenseMap<Term, bool> vanishing;
};

} // namespace

static bool isRingOp(Op op) {
  return llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Neg, Op::Fma}, op);
}

static bool mayReassociate(Term term) {
  FastMath permits = FastMath::of(term);
  return permits.has(Reassociate) &&
         (isRingOp(permits.op) ||
          (permits.op == Op::Div && permits.has(Reciprocal) &&
           term[2].isConst()));
}

/// Whether `term` may be 0 by its form, as a masked term or an empty sum is.
static bool mayVanish(Simplifier &context, Term term,
                      function_ref<bool(Term)> isLeaf,
                      llvm::DenseMap<Term, bool> &known) {
  auto vanishes = [&](Term part) {
    return mayVanish(context, part, isLeaf, known);
  };
  auto compute = [&] {
    if (term.isConst())
      return isReal(term, 0) || isReal(term, -0.0);
    if (term.is(Op::Var) || term.is(Op::Select))
      return true;
    if (term.is(Op::Neg))
      return vanishes(term[0]);
    if (isLeaf(term))
      return false;
    if (term.is(Op::Read))
      return vanishes(term[0].operands().back());
    if (term.is(Op::Result)) {
      Binder loop(term[0]);
      return llvm::any_of(loop.inits, vanishes) &&
             (llvm::any_of(loop.steps, vanishes) ||
              llvm::any_of(loop.bounds, [&](Term bound) {
                return context.range(bound).low < 1;
              }));
    }
    ArrayRef<Term> operands = term.operands().drop_front(term.is(Op::Loose));
    Op op = term.is(Op::Loose) ? FastMath::of(term).op : term.op();
    return op == Op::Add || op == Op::Sub ? llvm::all_of(operands, vanishes)
           : op == Op::Fma ? vanishes(operands[2]) &&
                                 llvm::any_of(operands.take_front(2), vanishes)
                           : llvm::any_of(operands, vanishes);
  };
  if (!known.contains(term)) {
    bool result = compute();
    known[term] = result;
  }
  return known[term];
}

/// `isLeaf` says of an operator, a loop or a named map whether the region ends.
static void explore(Simplifier &context, Term term, bool isInLoop,
                    Region &region, function_ref<bool(Term)> isLeaf) {
  if (!term.sort().isFloat() || !region.seen.insert(term).second)
    return;
  auto enter = [&](ArrayRef<Term> parts, bool isLoop) {
    for (Term part : parts)
      explore(context, part, isInLoop || isLoop, region, isLeaf);
  };
  if (term.isConst()) {
    region.constants.insert(abs(term));
    region.hasPositiveZero |= isReal(term, 0);
    region.isUsable &= std::isfinite(toDouble(term.sort(), term.payload()));
  } else if (term.is(Op::Neg) ||
             (term.is(Op::Select) && context.isIndexOnly(term[0]))) {
    enter(term.operands(), false);
  } else if (term.is(Op::Var)) {
    return;
  } else if (isLeaf(term)) {
    region.leaves.insert(term.is(Op::Read) ? term[0] : term);
    if (isInLoop)
      region.strictOps.push_back(term.op());
  } else if (term.is(Op::Read)) {
    enter(term[0].operands().back(), true);
  } else if (term.is(Op::Result)) {
    Binder loop(term[0]);
    region.isUsable &= loop.op == Op::Fold && loop.inits.size() == 1;
    enter(loop.inits, true);
    enter(loop.steps, true);
  } else {
    FastMath permits = FastMath::of(term);
    ArrayRef<Term> operands = term.operands().drop_front(term.is(Op::Loose));
    Op op = term.is(Op::Loose) ? permits.op : term.op();
    region.hasOps = true;
    // What cannot bear on an op does not count against the others.
    if (term.is(Op::Loose))
      region.flags &= permits.flags | Reciprocal | Approximate;
    region.someFlags |= permits.flags;
    if (op == Op::Div && operands[1].isConst()) {
      region.divisors.insert(abs(operands[1]));
      region.isUsable &= isNormal(operands[1]);
      operands = operands.take_front();
    }
    // A product with 0 would hide its other factor, which may be NaN.
    if (op != Op::Add && op != Op::Sub)
      region.isUsable &=
          llvm::none_of(operands.take_front(2), [&](Term factor) {
            return mayVanish(context, factor, isLeaf, region.vanishing);
          });
    enter(operands, false);
  }
}

/// The new constants of `after` that are a rounded product or sum of two of
/// `before`, or the reciprocal of one, each with its exact value.
static std::map<double, Rational> foldsOf(const Region &before,
                                          const Region &after) {
  std::map<double, Rational> folds;
  Terms constants(before.constants.begin(), before.constants.end());
  constexpr size_t maxConstants = 16;
  if (constants.size() > maxConstants)
    return folds;
  llvm::sort(constants, byId);
  auto valueOf = [](Term constant) {
    return toDouble(constant.sort(), constant.payload());
  };
  auto note = [&](Term folded, const Rational &exact) {
    if (after.constants.contains(folded) &&
        !before.constants.contains(folded) && isNormal(folded) &&
        exact <= largestFinite(folded.sort()) &&
        abs(Rational(valueOf(folded)) - exact) <=
            exact * Rational(epsilonOf(folded.sort())))
      folds.try_emplace(valueOf(folded), exact);
  };
  for (Term x : constants) {
    for (Term y : constants)
      if (x.sort() == y.sort()) {
        note(x * y, Rational(valueOf(x)) * Rational(valueOf(y)));
        note(x + y, Rational(valueOf(x)) + Rational(valueOf(y)));
      }
  }
  Terms divisors(before.divisors.begin(), before.divisors.end());
  llvm::sort(divisors, byId);
  for (Term x : divisors)
    note(like(x, 1) / x, 1 / Rational(valueOf(x)));
  return folds;
}

/// Factors that cancel, such as 2^-24 and 2^24, would round what they scale.
static bool hasOnlyDerivedConstants(const Region &before, const Region &after,
                                    const std::map<double, Rational> &folds) {
  constexpr double maxCount = 64;
  bool scalesDown = false, scalesUp = false;
  size_t numScales = after.divisors.size();
  for (Term constant : after.constants) {
    double value = toDouble(constant.sort(), constant.payload());
    bool isCount = value == std::trunc(value) && value <= maxCount;
    if (!isCount && !before.constants.contains(constant) &&
        !folds.contains(value))
      return false;
    scalesUp |= value > 1 && !before.constants.contains(constant) &&
                !folds.contains(value);
    numScales += value != 0 && value != 1;
    if (int exponent = 0; std::frexp(value, &exponent) == 0.5 && value != 1)
      (value < 1 ? scalesDown : scalesUp) = true;
  }
  // Only powers of two and counts cancel, unless there is a quotient.
  return !(scalesDown && scalesUp) &&
         (before.divisors.empty() || numScales <= 1) &&
         llvm::all_of(after.divisors, [&](Term divisor) {
           return before.divisors.contains(divisor);
         });
}

bool Permits::allowsReassociation(Term a, Term b) {
  auto isContainer = [](Term term) {
    return term.is(Op::Result) || (term.is(Op::Read) && term[0].is(Op::Named));
  };
  Region first, second;
  explore(context, a, false, first, [&](Term term) {
    return isContainer(term) ? !hasFlags(term) : !mayReassociate(term);
  });
  if (!first.hasOps || !first.isUsable)
    return false;
  auto isLeaf = [&](Term term) {
    if (first.leaves.contains(term.is(Op::Read) ? term[0] : term))
      return true;
    if (term.is(Op::Loose))
      return !mayReassociate(term);
    if (term.is(Op::Neg) ||
        (term.is(Op::Select) && context.isIndexOnly(term[0])))
      return false;
    return llvm::is_contained(first.strictOps, term.op()) && !term.is(Op::Read)
               ? !(term.is(Op::Result) && hasFlags(term))
               : !isContainer(term) && !isRingOp(term.op());
  };
  explore(context, b, false, second, isLeaf);
  bool isAllowed = llvm::all_of(second.seen, [&](Term term) {
    FastMath own = FastMath::of(term);
    return term.isConst() || isLeaf(term) ||
           (!own.has(~(first.flags & first.someFlags)) &&
            (first.flags & Contract ||
             (!term.is(Op::Fma) && own.op != Op::Fma)));
  });
  if (!isAllowed || !second.isUsable ||
      (!(first.flags & NoSignedZeros) &&
       first.hasPositiveZero != second.hasPositiveZero))
    return false;

  std::map<double, Rational> folds = foldsOf(first, second);
  if (!hasOnlyDerivedConstants(first, second, folds))
    return false;

  Algebra strict(context, {.isOverReals = false});
  auto hide = [&](Term term) {
    return isLeaf(term) ? std::optional(strict.of(term)) : std::nullopt;
  };
  return llvm::all_of(std::array{Algebra::View::Plain, Algebra::View::Unsigned},
                      [&](Algebra::View view) {
                        return Algebra(context, {.allowsRounding = false,
                                                 .view = view,
                                                 .unrounded = folds,
                                                 .hide = hide})
                            .areEqual(a, b, context.boolean(true));
                      });
}

bool Permits::compute(Term a, Term b) {
  if (a.sort() != b.sort())
    return false;
  if (!hasFlags(a))
    return !hasFlags(b) && prover.equal(a, b);
  auto by = [&](Rewrite rule) {
    journal.add({{rule}, a, b});
    return true;
  };
  FastMath permits = FastMath::of(a);
  if (a.is(Op::Loose) ? permits.flags ? allowsSameOp(a, b)
                                      : !b.is(Op::Loose) && allows(a[0], b)
                      : allowsSameForm(a, b))
    return true;
  if (permits.has(Contract) && allowsContraction(a, b))
    return by(Rewrite::PermitContraction);
  if (permits.has(Reciprocal) && allowsReciprocal(a, b))
    return by(Rewrite::PermitReciprocal);
  if (a.sort().isFloat() && allowsReassociation(a, b))
    return by(Rewrite::PermitReassociation);
  if (permits.has(Approximate) && allowsApproximation(a, b))
    return by(Rewrite::PermitApproximation);
  return permits.has(NoSignedZeros) && allowsOtherZero(a, b) &&
         by(Rewrite::PermitOtherZero);
}

bool Permits::allows(Term a, Term b) {
  if (a == b)
    return true;
  context.budget.check();
  if (auto found = known.find({a, b}); found != known.end())
    return found->second;
  bool holds = compute(a, b);
  return known[{a, b}] = holds;
}

/// Each reason for `after` to be poison must be one for `before` too.
bool Permits::staysDefined(Term before, Term after) {
  Terms given = Simplifier::conjuncts(~before);
  return llvm::all_of(Simplifier::conjuncts(~after), [&](Term needed) {
    return needed.isTrue() || llvm::is_contained(given, needed) ||
           llvm::any_of(given,
                        [&](Term own) {
                          return hasFlags(own) && allows(own, needed);
                        }) ||
           (!hasFlags(needed) && prover.prove(needed));
  });
}

bool Permits::refines(Normal before, Normal after, ArrayRef<Term> shape) {
  Terms index = context.elementIndices(shape);
  auto element = [&](Term term) {
    return term.sort().isTensor() ? read(term, index) : term;
  };
  Term poison = element(before.poison);
  known.clear();
  Facts::Scope inside(prover.proof.facts,
                      isPointOf(context, index, shape) & ~withoutFlags(poison));
  return allows(element(before.value), element(after.value)) &&
         staysDefined(poison, element(after.poison));
}

} // namespace tosatv

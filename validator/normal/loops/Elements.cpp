// The rule that turns a loop over tensors into a tensor of loops.

#include "semantics/term/Builder.h"
#include "validator/normal/affine/Narrower.h"
#include "validator/normal/loops/OpenLoop.h"

namespace tosatv {

using enum Rewrite;

/// The sizes of a step, where its term shows them. Semantics gives each map
/// that a step may choose the sizes of its accumulator.
static std::optional<Terms> sizesOf(Term step) {
  std::optional<Terms> sizes;
  for (Term arm : postOrder(step, [](Term term) {
         return term.is(Op::Select) && term.sort().isTensor();
       }))
    if (arm.is(Op::Map)) {
      if (sizes && sizes != Binder(arm).bounds)
        return std::nullopt;
      sizes = Binder(arm).bounds;
    }
  return sizes;
}

/// Whether `term` does more with one of `tensors` than read its elements.
static bool usesWhole(Term term, ArrayRef<Term> tensors) {
  return llvm::any_of(
      postOrder(term, [&](Term part) { return part.usesAny(tensors); }),
      [&](Term part) {
        return !part.is(Op::Read) &&
               llvm::any_of(part.operands(), [&](Term operand) {
                 return llvm::is_contained(tensors, operand);
               });
      });
}

/// If the next value of an element depends on no other element, a loop over
/// tensors is a tensor of loops over scalars.
Term elementByElement(const OpenLoop &loop) {
  Simplifier &context = loop.context;
  std::optional<Terms> sizes = sizesOf(loop.steps[loop.wanted]);
  Terms variables = loop.variables();
  if (!sizes ||
      llvm::any_of(*sizes, [&](Term size) { return size.usesAny(variables); }))
    return {};
  Binder map(Op::Map), scalar = loop;
  map.bounds = *sizes;
  map.indices = context.indicesBelow(map.bounds);

  Terms tensors;
  TermMap elementOf;
  for (auto [accumulator, init, step] :
       llvm::zip_equal(scalar.accumulators, scalar.inits, scalar.steps)) {
    if (!accumulator.sort().isTensor())
      continue;
    if (!Binders::keepsShape(accumulator) || sizesOf(step) != sizes)
      return {};
    tensors.push_back(accumulator);
    init = read(init, map.indices);
    step = read(step, map.indices);
    accumulator = elementOf[accumulator] = context.variable(init.sort());
  }
  for (auto [step, old] : llvm::zip_equal(scalar.steps, loop.accumulators)) {
    // A store's guard says that the element which it loads is this one.
    Terms guard = old.sort().isTensor()
                      ? guardOf(context, step, read(old, map.indices))
                      : Terms();
    auto isThisElement = [&](Term a, Term b) {
      return a == b || llvm::is_contained(guard, eq(a, b));
    };
    step = Rewriter(
        context, [&](Term term) { return term.usesAny(tensors); },
        [&](Term term) {
          bool isOwn = term.is(Op::Read) && elementOf.contains(term[0]) &&
                       llvm::equal(term.operands().drop_front(), map.indices,
                                   isThisElement);
          return isOwn ? elementOf[term[0]] : term;
        })(step);
    if (!step.usesAny(tensors))
      continue;

    if (usesWhole(step, tensors))
      return {};

    // With several stores, each load has guards of its own.
    Narrower narrow(context);
    narrow.known.assume(isPointOf(context, loop.indices, loop.bounds) &
                        isPointOf(context, map.indices, map.bounds));
    narrow.preferred = map.indices;
    narrow.replaceRead = [&](Term load) {
      bool isOwn = elementOf.contains(load[0]) &&
                   narrow.known.imply(allEqual(
                       context, load.operands().drop_front(), map.indices));
      if (!isOwn && elementOf.contains(load[0]))
        narrow.stop();
      return isOwn ? elementOf[load[0]] : Term();
    };
    step = narrow(step);
    if (step.usesAny(tensors))
      return {};
  }
  map.body = loop.again(scalar);
  return loop.by(ElementByElement, context.closeMap(map));
}

} // namespace tosatv

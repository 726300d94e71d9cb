#include "semantics/term/Builder.h"

#include "llvm/Support/SaveAndRestore.h"

#include <numeric>

namespace tosatv {

Term inBounds(Context &context, Indices index, Indices shape) {
  Term all = context.boolean(true);
  for (auto [i, size] : llvm::zip_equal(index, shape))
    all = all & inBounds(i, size);
  return all;
}

Term isPointOf(Context &context, Indices index, Indices shape) {
  Term isInside = inBounds(context, index, shape);
  for (Term size : shape)
    isInside = isInside & (size > 0);
  return isInside;
}

Term allEqual(Context &context, Indices a, Indices b) {
  Term all = context.boolean(a.size() == b.size());
  for (auto [x, y] : llvm::zip(a, b))
    if (x != y)
      all = all & eq(x, y);
  return all;
}

Term product(Context &context, Indices factors) {
  Term result = context.index(1);
  for (Term factor : factors)
    result = result * factor;
  return result;
}

Term flatten(Context &context, Indices index, Indices shape) {
  Term position = context.index(0);
  for (auto [i, size] : llvm::zip_equal(index, shape))
    position = position.isValue(0) ? i : position * size + i;
  return position;
}

Term pick(Term position, ArrayRef<Term> choices) {
  // A balanced tree keeps long lists shallow.
  std::function<Term(size_t, size_t)> among = [&](size_t first, size_t count) {
    size_t half = count / 2;
    return count == 1
               ? choices[first]
               : select(position < static_cast<int64_t>(first + half),
                        among(first, half), among(first + half, count - half));
  };
  return among(0, choices.size());
}

Terms unflatten(Term position, Indices shape) {
  Terms index(shape.size());
  for (size_t d = shape.size(); d-- > 0;) {
    index[d] = d == 0 ? position : position % shape[d];
    position = position / shape[d];
  }
  return index;
}

Shape Builder::indices(ArrayRef<int64_t> values) {
  Shape shape;
  for (int64_t value : values)
    shape.push_back(index(value));
  return shape;
}

Terms Builder::variablesLike(ArrayRef<Term> terms) {
  Terms variables;
  for (Term term : terms)
    variables.push_back(context.variable(term.sort()));
  return variables;
}

void Builder::check(Term status) {
  if (status != context.ok())
    checks.push_back(status);
}

std::vector<Term> Builder::collectChecks(function_ref<void()> body) {
  llvm::SaveAndRestore nested(depth, depth + 1);
  llvm::SaveAndRestore<std::vector<Term>> outer(checks, {});
  body();
  return checks;
}

Term Builder::statusOf(function_ref<void()> body) {
  Term status = context.ok();
  for (Term next : collectChecks(body))
    status = apply(Op::Both, status, next);
  return status;
}

SmallVector<Tensor, 2> Builder::tensors(Indices shape,
                                        function_ref<Terms(Indices)> elements) {
  Binder map(Op::Map);
  map.bounds.assign(shape.begin(), shape.end());
  map.indices = variablesLike(shape);
  Terms bodies;
  for (Term status : collectChecks([&] { bodies = elements(map.indices); })) {
    Binder all = map;
    all.op = Op::All;
    all.body = status;
    check(context.bind(all));
  }
  SmallVector<Tensor, 2> results;
  for (Term body : bodies) {
    map.body = body;
    bool uniform = body.isConst() || body.is(Op::Poison);
    results.push_back(
        {uniform ? splat(body, shape.size()) : context.bind(map), map.bounds});
  }
  return results;
}

Tensor Builder::tensor(Indices shape, function_ref<Term(Indices)> element) {
  return tensors(shape, [&](Indices i) { return Terms{element(i)}; })[0];
}

void Builder::forAll(Indices bounds, function_ref<void(Indices)> makeChecks) {
  tensors(bounds, [&](Indices i) {
    makeChecks(i);
    return Terms();
  });
}

Terms Builder::finishLoop(const Binder &loop) {
  Term node = context.bind(loop);
  Terms results;
  for (size_t i = 0; i < loop.inits.size(); ++i)
    results.push_back(resultOf(node, i));
  // The status of a while loop also says that it ends.
  if (loop.op == Op::While || loop.body.usesAny(loop.accumulators)) {
    check(resultOf(node, loop.inits.size()));
  } else if (loop.body != context.ok()) {
    Binder all(Op::All);
    all.indices = loop.indices;
    all.bounds = loop.bounds;
    all.body = loop.body;
    check(context.bind(all));
  }
  return results;
}

Terms Builder::fold(Indices bounds, ArrayRef<Term> inits,
                    function_ref<Terms(ArrayRef<Term>, Indices)> step) {
  if (bounds.empty())
    return step(inits, {});
  Binder loop(Op::Fold);
  loop.bounds.assign(bounds.begin(), bounds.end());
  loop.indices = variablesLike(bounds);
  loop.inits.assign(inits.begin(), inits.end());
  loop.accumulators = variablesLike(inits);
  loop.body =
      statusOf([&] { loop.steps = step(loop.accumulators, loop.indices); });
  return finishLoop(loop);
}

Term Builder::fold(Indices bounds, Term init,
                   function_ref<Term(Term, Indices)> step) {
  return fold(bounds, ArrayRef(init), [&](ArrayRef<Term> acc, Indices i) {
    return Terms{step(acc[0], i)};
  })[0];
}

Terms Builder::iterate(
    ArrayRef<Term> inits,
    function_ref<std::pair<Term, Terms>(ArrayRef<Term>)> step) {
  Binder loop(Op::While);
  loop.inits.assign(inits.begin(), inits.end());
  loop.accumulators = variablesLike(inits);
  loop.body = statusOf(
      [&] { std::tie(loop.condition, loop.steps) = step(loop.accumulators); });
  return finishLoop(loop);
}

void Builder::when(Term condition, function_ref<void()> body) {
  std::vector<Term> own = collectChecks(body);
  // A nest of branches would guard each check again at each level.
  constexpr int64_t maxGuarded = 64;
  if (llvm::count_if(own, [](Term status) { return status.is(Op::Select); }) >
      maxGuarded)
    own = {
        std::accumulate(own.begin() + 1, own.end(), own.front(),
                        [](Term a, Term b) { return apply(Op::Both, a, b); })};
  for (Term status : own)
    check(select(condition, status, context.ok()));
}

Term Builder::ifElse(Term condition, function_ref<Term()> then,
                     function_ref<Term()> otherwise) {
  if (condition.isConst())
    return condition.isTrue() ? then() : otherwise();
  Term a, b;
  when(condition, [&] { a = then(); });
  when(~condition, [&] { b = otherwise(); });
  return select(condition, a, b);
}

} // namespace tosatv

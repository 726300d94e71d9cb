// Builds tensors, loops and the conditions under which they are defined.
#pragma once

#include "semantics/term/Operators.h"

#include <array>

namespace tosatv {

using Shape = Terms;
using Indices = ArrayRef<Term>;

/// A shape, and a function from an index to an element.
struct Tensor {
  Term data;
  Shape shape;

  size_t rank() const { return shape.size(); }
  Sort element() const { return data.sort().element(); }
  Term operator()(Indices index) const { return read(data, index); }
  template <std::same_as<Term>... Ts> Term operator()(Ts... index) const {
    return read(data, Terms{index...});
  }
  /// The shape of a tensor of rank `Rank`, for a structured binding.
  template <size_t Rank> std::array<Term, Rank> sizes() const {
    std::array<Term, Rank> result;
    for (auto [size, own] : llvm::zip_equal(result, shape))
      size = own;
    return result;
  }
};

/// Whether `index` lies within `shape`.
Term inBounds(Context &context, Indices index, Indices shape);
/// The same for variables. One may carry its bound, but a claim that does not
/// use it may still need to know that it has a value at all.
Term isPointOf(Context &context, Indices index, Indices shape);
/// Whether two lists are equal at each place.
Term allEqual(Context &context, Indices a, Indices b);
Term product(Context &context, Indices factors);
/// The row-major position of `index` in `shape`, and its inverse.
Term flatten(Context &context, Indices index, Indices shape);
Terms unflatten(Term position, Indices shape);
inline Terms withLast(Indices index, Term last) {
  Terms result(index);
  result.back() = last;
  return result;
}
/// `choices[position]`, which must be in bounds.
Term pick(Term position, ArrayRef<Term> choices);

/// A check made inside a callback holds for each index, iteration or branch
/// for which that callback's result is computed.
class Builder {
public:
  explicit Builder(Context &context) : context(context) {}

  Term index(int64_t value) { return context.index(value); }
  Term boolean(bool value) { return context.boolean(value); }
  Term constant(Sort sort, int64_t value) {
    return context.constant(sort, value);
  }
  Term real(Sort sort, double value) { return context.real(sort, value); }
  Shape indices(ArrayRef<int64_t> values);

  Tensor tensor(Indices shape, function_ref<Term(Indices)> element);
  /// The same with named indices: `tensor({m, n}, [&](Term i, Term j) {...})`.
  template <size_t Rank, typename Element>
    requires(!std::invocable<Element, Indices>)
  Tensor tensor(const Term (&shape)[Rank], Element element) {
    return tensor(Indices(shape), [&](Indices index) {
      return spread(element, std::make_index_sequence<Rank>(), index);
    });
  }
  /// Several tensors of one shape, computed together.
  SmallVector<Tensor, 2> tensors(Indices shape,
                                 function_ref<Terms(Indices)> elements);
  void forAll(Indices bounds, function_ref<void(Indices)> checks);

  /// Runs `step` on the accumulators for each index, in lexicographic order.
  Terms fold(Indices bounds, ArrayRef<Term> inits,
             function_ref<Terms(ArrayRef<Term>, Indices)> step);
  Term fold(Indices bounds, Term init, function_ref<Term(Term, Indices)> step);
  /// The same with named indices, which `step` takes after the accumulator.
  template <size_t Rank, typename Step>
    requires(!std::invocable<Step, Term, Indices>)
  Term fold(const Term (&bounds)[Rank], Term init, Step step) {
    return fold(Indices(bounds), init, [&](Term accumulator, Indices index) {
      return spread(step, std::make_index_sequence<Rank>(), index, accumulator);
    });
  }
  /// The first state for which `step` does not go on. `step` gives whether to
  /// go on, and the next state.
  Terms iterate(ArrayRef<Term> inits,
                function_ref<std::pair<Term, Terms>(ArrayRef<Term>)> step);

  /// Makes the checks in `body` only where `condition` holds.
  void when(Term condition, function_ref<void()> body);
  Term ifElse(Term condition, function_ref<Term()> then,
              function_ref<Term()> otherwise);

  /// Adds a status to those that a defined run must pass, in order.
  void check(Term status);
  /// Runs `body`, and gives its checks instead of making them.
  std::vector<Term> collectChecks(function_ref<void()> body);
  /// Whether the current checks are made exactly once in each run.
  bool isUnconditional() const { return depth <= 1; }

  Context &context;

private:
  /// Calls `body` with `first`, and then with each entry of `index`.
  template <typename Body, size_t... D>
  static Term spread(Body &body, std::index_sequence<D...>, Indices index,
                     std::same_as<Term> auto... first) {
    return body(first..., index[D]...);
  }

  Term statusOf(function_ref<void()> body);
  Terms variablesLike(ArrayRef<Term> terms);
  Terms finishLoop(const Binder &loop);

  std::vector<Term> checks;
  unsigned depth = 0;
};

} // namespace tosatv

#include "semantics/translate/Domain.h"

namespace tosatv {

/// Poison stands for any value, so it passes.
static void requireOfEach(Translator &b, const Tensor &value,
                          function_ref<Term(Term)> holds,
                          llvm::StringRef rule) {
  auto requireOf = [&](Term x) {
    b.require(select(isPoison(x), b.boolean(true), holds(x)), rule);
  };
  if (value.data.sort().isTensor())
    b.forAll(value.shape, [&](Indices i) { requireOf(value(i)); });
  else
    requireOf(value.data);
}

void requireOrdinary(Translator &b, const Tensor &value) {
  if (b.side == Side::Before && value.element().isFloat() &&
      b.reads(Knob::NoSpecialValues))
    requireOfEach(b, value, isFinite,
                  "under special-values=absent, each value must be finite");
}

static Term isNarrow(Term x) {
  return between(x, 1 - narrowIndexLimit, narrowIndexLimit - 1);
}

static bool mayBeHuge(Indices shape) {
  uint64_t count = 1;
  for (Term size : shape)
    count = llvm::SaturatingMultiply<uint64_t>(
        count, size.isConst() ? size.value() : narrowIndexLimit);
  return count >= narrowIndexLimit;
}

void requireInputsInRange(Translator &b) {
  constexpr const char *rule =
      "under index-range=32, each index and size must be below 2^31";
  for (const Symbol &symbol : b.workspace.symbols) {
    if (symbol.kind != Symbol::Data && symbol.kind != Symbol::Size &&
        symbol.kind != Symbol::Setting)
      continue;
    const Tensor &value = symbol.value;
    requireOrdinary(b, value);
    if ((symbol.kind == Symbol::Size ||
         llvm::isa_and_present<mlir::IndexType>(symbol.type)) &&
        b.reads(Knob::NarrowIndices))
      requireOfEach(b, value, isNarrow, rule);
    if (mayBeHuge(value.shape) && b.reads(Knob::NarrowIndices))
      b.require(product(b.context, value.shape) < narrowIndexLimit, rule);
  }
}

} // namespace tosatv

#include "semantics/translate/Variables.h"

using namespace mlir;

namespace tosatv {

static std::optional<Terms> entriesOf(Translator &b, StringRef name) {
  const Variables *variables = b.workspace.variables;
  return variables ? variables->entriesOf(b, name) : std::nullopt;
}

/// A variable of the type `index` is a mathematical integer.
static Term asElement(Term entry) {
  return entry.sort().isIndex() ? fromIndex(entry) : entry;
}

Terms indicesOfAttribute(Translator &b, StringRef name,
                         ArrayRef<int64_t> given) {
  return entriesOf(b, name).value_or(b.indices(given));
}

Term scalarOfAttribute(Translator &b, StringRef name, TypedAttr given) {
  std::optional<Terms> entries = entriesOf(b, name);
  return entries ? asElement(entries->front()) : b.constantScalar(given);
}

Tensor tensorOfAttribute(Translator &b, StringRef name, ElementsAttr given) {
  Tensor tensor = b.constantTensor(given);
  std::optional<Terms> entries = entriesOf(b, name);
  if (!entries)
    return tensor;
  return b.tensor(tensor.shape, [&](Indices i) {
    return asElement(pick(flatten(b.context, i, tensor.shape), *entries));
  });
}

} // namespace tosatv

#include "semantics/translate/calls/Log.h"

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

Log::Log(Translator &b, Type type)
    : b(b), type(type),
      empty{splat(b.context.bits(*sortOf(type), 0), 1), {b.index(0)}},
      entries(b.memory.hide(empty.data)),
      count(b.memory.hide(fromIndex(b.index(0)))) {}

Term Log::length() const { return toIndex(b.memory[count].contents.data); }

void Log::append(const Tensor &values) {
  Term &all = b.memory[entries].contents.data, first = length(),
       end = first + product(b.context, values.shape);
  // With one size throughout, a replay stores a scalar in place.
  constexpr int64_t capacity = int64_t(1) << 40;
  Tensor longer = b.tensor({b.index(capacity)}, [&](Term i) {
    return values.data.sort().isTensor()
               ? select(i < first, read(all, i),
                        values(unflatten(i - first, values.shape)))
               : select(eq(i, first), values.data, read(all, i));
  });
  all = select(b.isProof(), all, longer.data);
  setLength(end);
}

void Log::setLength(Term length) {
  Term &old = b.memory[count].contents.data;
  old = select(b.isProof(), old, fromIndex(length));
}

void Log::lose() { setLength(b.unknown("a lost length", length())); }

std::optional<Output> Log::output(StringRef name) const {
  if (length() == empty.shape[0])
    return std::nullopt;
  return Output{name.str(),
                {b.memory[entries].contents.data,
                 {select(b.isProof(), empty.shape[0], length())}},
                Value(),
                type,
                empty};
}

} // namespace tosatv

#include "semantics/translate/calls/Prints.h"

#include "semantics/translate/Translator.h"
#include "semantics/translate/calls/Callee.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using vector::PrintPunctuation;

namespace tosatv {

/// The runner prints integers of 8 bits or more, in powers of two.
static Type printedAs(Type element) {
  auto integer = dyn_cast<IntegerType>(element);
  return integer ? IntegerType::get(element.getContext(),
                                    8 * bytesOf(*sortOf(element)),
                                    integer.getSignedness())
                 : element;
}

Term printVector(Translator &b, const Tensor &vector, Term state) {
  auto op = cast<vector::PrintOp>(b.op());
  Type element = getElementTypeOrSelf(op.getSource()),
       shown = printedAs(element);
  auto print = [&](PrintPunctuation punctuation, Term sofar, Term lane = {}) {
    Block scope;
    OpBuilder builder(op.getContext());
    builder.setInsertionPointToEnd(&scope);
    Callee callee = Callee::of(
        b.workspace, vector::PrintOp::create(
                         builder, op.getLoc(),
                         lane ? scope.addArgument(shown, op.getLoc()) : Value(),
                         punctuation, StringAttr()));
    Objects seen;
    if (lane)
      seen.push_back(lane);
    std::string description = callee.describe(seen);
    seen.push_back(sofar);
    return b.opaque(description, sofar.sort(), seen);
  };
  Shape shape = vector.rank() == 0 ? Shape{b.index(1)} : vector.shape;
  std::function<Term(Term, const Terms &)> printRow = [&](Term sofar,
                                                          const Terms &index) {
    if (index.size() == shape.size()) {
      Term lane = vector(Indices(index).take_front(vector.rank()));
      return print(PrintPunctuation::NoPunctuation, sofar,
                   shown == element ? lane
                                    : resize(lane, *sortOf(shown),
                                             element.isInteger(1) ||
                                                 element.isUnsignedInteger()));
    }
    Term size = shape[index.size()];
    sofar = b.fold({size}, print(PrintPunctuation::Open, sofar),
                   [&](Term current, Term i) {
                     Terms inner = index;
                     inner.push_back(i);
                     current = printRow(current, inner);
                     return select(i < size - 1,
                                   print(PrintPunctuation::Comma, current),
                                   current);
                   });
    return print(PrintPunctuation::Close, sofar);
  };
  return print(op.getPunctuation(), printRow(state, {}));
}

} // namespace tosatv

#include "semantics/tosa/Tosa.h"

#include "semantics/term/Arithmetic.h"

using namespace mlir;
using tosa::NanPropagationMode;

namespace tosatv {

static void requireNotEmpty(Translator &b, const Tensor &tensor) {
  for (Term size : tensor.shape)
    b.require(size >= 1, "a TOSA tensor must have no size below 1");
}

void addTosaRules(OpTable &ops) {
  ops.valueRules[mlir::tosa::TosaDialect::getDialectNamespace()] =
      requireNotEmpty;
}

Tensor operandOfRank(Translator &b, Value value, size_t rank) {
  b.requireStatically(b[value].rank() == rank,
                      "an operand must have rank " + Twine(rank));
  return b[value];
}

Term onlyElement(Translator &b, const Tensor &tensor) {
  for (Term size : tensor.shape)
    b.require(eq(size, 1), "an operand must have one element");
  return tensor(Terms(tensor.rank(), b.index(0)));
}

Shape shapeOperand(Translator &b, Value value, size_t length) {
  b.requireStatically(b[value].rank() == length,
                      "a shape operand must match the input's rank");
  return b[value].shape;
}

void requireOfParameter(Translator &b, Term condition, const Twine &rule) {
  if (condition.isConst())
    b.requireStatically(condition.isTrue(), rule);
  else
    b.require(condition, rule);
}

Slide::Slide(Translator &b, Term inputSize, Term kernelSize, Indices padding,
             Term stride, Term dilation)
    : inputSize(inputSize), kernelSize(kernelSize), padBefore(padding[0]),
      padAfter(padding[1]), stride(stride), dilation(dilation) {
  requireOfParameter(b, stride >= 1, "a stride must be positive");
  Term extent = (kernelSize - 1) * dilation + 1,
       slack = inputSize + (padBefore + padAfter) - extent;
  b.require(
      eq(slack % stride, 0),
      "the stride must divide what the window leaves of the padded input");
  outputSize = slack / stride + 1;
}

Term Slide::contains(Term position) const {
  return isPadded() ? inBounds(position, inputSize)
                    : position.context().boolean(true);
}

Slide ConvolutionWindow::slide(Translator &b, size_t d, Term inputSize,
                               Term kernelSize) const {
  Indices padding = Indices(pad).slice(2 * d, 2);
  requireOfParameter(
      b, (padding[0] >= 0) & (padding[1] >= 0) & (dilation[d] >= 1),
      "padding must not be negative, and a dilation must be positive");
  return {b, inputSize, kernelSize, padding, stride[d], dilation[d]};
}

static Term broadcastSize(Translator &b, Term x, Term y) {
  if (x == y || y.isValue(1))
    return x;
  if (x.isValue(1))
    return y;
  b.require(eq(x, y) | eq(x, 1) | eq(y, 1),
            "sizes must be equal, or 1, to broadcast");
  return x.isConst() ? x : y.isConst() ? y : max(x, y);
}

Tensor elementwise(Translator &b, ValueRange operands,
                   function_ref<Term(Args)> function) {
  Objects inputs = b[operands];
  Shape shape = inputs[0].shape;
  for (const Tensor &input : inputs) {
    b.requireStatically(input.rank() == shape.size(),
                        "the operands must have one rank");
    for (auto [size, other] : llvm::zip_equal(shape, input.shape))
      size = broadcastSize(b, size, other);
  }
  return b.tensor(shape, [&](Indices i) {
    Terms elements;
    for (const Tensor &input : inputs) {
      Terms index;
      for (auto [position, size, full] : llvm::zip_equal(i, input.shape, shape))
        index.push_back(size == full
                            ? position
                            : select(eq(size, 1), b.index(0), position));
      elements.push_back(input(index));
    }
    return function(elements);
  });
}

Number::Number(Translator &b, Type type)
    : isUnsigned(tosatv::isUnsigned(type)), b(b) {
  checkSupported(type, b.op()->getLoc());
  sort = *sortOf(getElementTypeOrSelf(type));
}

void Number::requireFloat() const {
  if (!isFloat())
    b.unsupported("an integer type here");
}

void Number::requireInteger() const {
  if (isFloat())
    b.unsupported("a float type here");
}

Term Number::flush(Term x) const {
  if (!isFloat() || sort.width <= 8 || !b.reads(Knob::FlushSubnormals))
    return x;
  return select(isSubnormal(x), select(x < 0, realLike(x, -0.0), like(x, 0)),
                x);
}

Term Number::checked(Op op, Term x, Term y) const {
  if (isFloat())
    return flush(apply(op, x, y));
  if (!y.isValue(0) && !b.reads(Knob::WrapOnOverflow))
    b.require(~overflows(op, x, y, isUnsigned),
              "integer arithmetic must not overflow");
  return apply(op, x, y);
}

static Zeros zerosOf(Translator &b) {
  b.workspace.consulted.set(static_cast<size_t>(Knob::OrderedZeros));
  switch (b.workspace.reading[Knob::OrderedZeros]) {
  case Permitted::First:
    return Zeros::ByPosition;
  case Permitted::Second:
    return Zeros::Ordered;
  case Permitted::Either:
    return Zeros::Free;
  }
  llvm_unreachable("unknown permission");
}

Term Number::extreme(Op op, Term x, Term y, NanPropagationMode nanMode) const {
  if (isFloat())
    return floatExtreme(b, op, x, y, zerosOf(b),
                        nanMode == NanPropagationMode::IGNORE);
  if (isUnsigned)
    return op == Op::Min ? umin(x, y) : umax(x, y);
  return apply(op, x, y);
}

Term Number::extremeInit(Op op, NanPropagationMode nanMode) const {
  if (!isFloat() || b.reads(Knob::FiniteMinMaxInit))
    return op == Op::Max ? lowest() : highest();
  if (nanMode == NanPropagationMode::IGNORE)
    return noExtremeLike(b.constant(sort, 0), op);
  return infinityLike(b.constant(sort, 0), /*negative=*/op == Op::Max);
}

// Adding to -0.0 changes nothing, so starting there is having no start.
Term Number::sumInit() const {
  return isFloat() && b.reads(Knob::NoSumInit) ? b.real(sort, -0.0)
                                               : b.constant(sort, 0);
}

Term Number::lowest() const {
  if (isFloat())
    return largestLike(b.constant(sort, 0), /*negative=*/true);
  return b.constant(sort, isUnsigned ? 0 : sort.minSigned());
}

Term Number::highest() const {
  if (isFloat())
    return largestLike(b.constant(sort, 0), /*negative=*/false);
  return b.constant(sort, isUnsigned ? -1 : sort.maxSigned());
}

Term Number::to(Sort other, Term x) const {
  if (other.isFloat() != isFloat())
    b.unsupported("a mix of integer and float types");
  if (!isFloat())
    return resize(x, other, isUnsigned);
  Term result = floatCast(flush(x), other);
  return other.width < sort.width ? Number(b, other).flush(result) : result;
}

Term Number::clip(Term wide) const {
  if (wide.sort().width <= sort.width)
    return resize(isUnsigned ? max(wide, 0) : wide, sort);
  return resize(
      min(max(wide, to(wide.sort(), lowest())), to(wide.sort(), highest())),
      sort);
}

Term Number::zeroPoint(Value value) const {
  Term point = onlyElement(b, value);
  if (point.sort() != sort)
    b.unsupported("a zero point of another type");
  if (sort == Sort::integer(8))
    return point;
  b.require(eq(point, 0), "only 8-bit integers may have a zero point");
  return like(point, 0);
}

Term scaleAndRound(Term value, Term multiplier, Term shift, bool doubleRound) {
  Sort wide = Sort::integer(64);
  Term amount = resize(shift, wide, /*isUnsigned=*/true);
  Term half = lshr(like(amount, 1) << amount, like(amount, 1));
  Term sum = resize(value, wide) * resize(multiplier, wide) + half;
  if (doubleRound)
    sum = select(
        amount > 31,
        sum + select(value >= 0, like(sum, 1 << 30), like(sum, -(1 << 30))),
        sum);
  return sum >> amount;
}

static void requireScale(Translator &b, Term multiplier, Term shift) {
  b.require(multiplier >= 0, "a multiplier must not be negative");
  b.require(between(shift, 2, 62), "a shift must be from 2 to 62");
}

Term applyScale32(Translator &b, Term value, Term multiplier, Term shift,
                  bool doubleRound) {
  requireScale(b, multiplier, shift);
  Sort wide = Sort::integer(64);
  Term limit = b.constant(wide, 1) << (resize(shift, wide) - 1);
  b.require((resize(value, wide) >= -limit) & (resize(value, wide) < limit),
            "a scaled value must fit in as many bits as the shift");
  return resize(scaleAndRound(value, multiplier, shift, doubleRound),
                Sort::integer(32));
}

Term applyScale16(Translator &b, Term value, Term multiplier, Term shift) {
  requireScale(b, multiplier, shift);
  Term scaled = scaleAndRound(value, multiplier, shift, /*doubleRound=*/false);
  b.require(fitsIn(scaled, 32), "a scaled value must fit in 32 bits");
  return resize(scaled, Sort::integer(32));
}

} // namespace tosatv

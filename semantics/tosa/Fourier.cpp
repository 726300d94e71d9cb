// FFT2D and RFFT2D, as the sums that define them.

#include "semantics/tosa/Tosa.h"

#include <numbers>

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {

static Tensor signalOf(Translator &b, Value value) {
  Number(b, value).requireFloat();
  Tensor signal = operandOfRank(b, value, 3);
  for (Term size : Indices(signal.shape).drop_front())
    b.require(eq(apply(Op::Popcount, fromIndex(size)), 1),
              "the height and width must be powers of two");
  return signal;
}

/// How far round the circle input `k` is for output `i`, along dimension `d`.
static Term phase(const Tensor &signal, Indices i, Indices k, size_t d) {
  return k[d] * i[d + 1] % signal.shape[d + 1];
}

static Term angleOf(const Tensor &signal, Indices i, Indices k) {
  auto turns = [&](size_t d) {
    auto real = [&](Term index) {
      return convert(Op::UIToFP, fromIndex(index), signal.element());
    };
    return real(phase(signal, i, k, d)) / real(signal.shape[d + 1]);
  };
  Term total = turns(0) + turns(1);
  return realLike(total, 2 * std::numbers::pi) * total;
}

static Objects
transform(Translator &b, const Tensor &signal, Indices shape,
          function_ref<Terms(ArrayRef<Term> sums, Indices i, Indices k)> step) {
  Term zero = b.constant(signal.element(), 0);
  SmallVector<Tensor, 2> parts = b.tensors(shape, [&](Indices i) {
    return b.fold(
        Indices(signal.shape).drop_front(), {zero, zero},
        [&](ArrayRef<Term> sums, Indices k) { return step(sums, i, k); });
  });
  return {parts[0], parts[1]};
}

static Objects complexTransform(Translator &b, FFT2dOp op) {
  Tensor real = signalOf(b, op.getInputReal()),
         imaginary = signalOf(b, op.getInputImag());
  b.requireSameShape(real.shape, imaginary.shape,
                     "the real and imaginary parts must have one shape");
  if (real.element() != imaginary.element())
    b.unsupported("a mix of operand types");
  Number number(b, real.element());
  return transform(
      b, real, real.shape, [&](ArrayRef<Term> sums, Indices i, Indices k) {
        Term angle =
            op.getInverse() ? -angleOf(real, i, k) : angleOf(real, i, k);
        Term cosine = math(MathFunction::Cos, angle),
             sine = math(MathFunction::Sin, angle);
        Term x = number.flush(real(i[0], k[0], k[1])),
             y = number.flush(imaginary(i[0], k[0], k[1]));
        Term along =
            number.add(number.multiply(x, cosine), number.multiply(y, sine));
        Term across = number.subtract(number.multiply(y, cosine),
                                      number.multiply(x, sine));
        return Terms{number.add(sums[0], along), number.add(sums[1], across)};
      });
}

static Objects realTransform(Translator &b, RFFT2dOp op) {
  Tensor real = signalOf(b, op.getInputReal());
  Number number(b, real.element());
  Shape shape{real.shape[0], real.shape[1], real.shape[2] / 2 + 1};
  return transform(
      b, real, shape, [&](ArrayRef<Term> sums, Indices i, Indices k) {
        Term angle = angleOf(real, i, k),
             x = number.flush(real(i[0], k[0], k[1]));
        auto times = [&](MathFunction function) {
          return number.multiply(x, math(function, angle));
        };
        // At whole half turns the sine is exactly 0, and its product may be
        // left out.
        auto isHalfTurn = [&](size_t d) {
          return eq(phase(real, i, k, d) * 2 % real.shape[d + 1], 0);
        };
        Term withoutSine =
            select(b.chooses(Knob::MultiplyPadding), sums[1] - x * 0, sums[1]);
        return Terms{
            number.add(sums[0], times(MathFunction::Cos)),
            select(isHalfTurn(0) & isHalfTurn(1), withoutSine,
                   number.subtract(sums[1], times(MathFunction::Sin)))};
      });
}

void addTosaFourierOps(OpTable &ops) {
  ops.add("2.3.6", complexTransform);
  ops.add("2.3.9", realTransform);

  ops.reads<FFT2dOp>({"inverse"});
  ops.waives<FFT2dOp, RFFT2dOp>("local_bound",
                                "it bears only on the error bound");
}

} // namespace tosatv

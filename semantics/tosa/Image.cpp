// RESIZE: section 2.12.

#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {
namespace {

/// Where an output position falls between two input positions.
struct Sample {
  Term low, high;
  /// The distance from `low`, in units of 1 / `unit`.
  Term distance, unit;
};

/// The height or the width of a resize.
struct Axis {
  Axis(Translator &b, ResizeOp op, size_t d)
      : inputSize(b[op.getInput()].shape[d + 1]),
        numerator(b[op.getScale()].shape[2 * d]),
        denominator(b[op.getScale()].shape[2 * d + 1]),
        offset(b[op.getOffset()].shape[d]) {
    Term border = b[op.getBorder()].shape[d];
    b.require(between(numerator, 1, 2048) & (denominator > 0) &
                  (denominator < numerator * 16),
              "a scale must be above 1/16, with a numerator from 1 to 2048");
    b.require((offset >= -numerator) & (offset < numerator * 16),
              "an offset must be from -1 up to 16 pixels");
    b.require((border >= numerator * -16) & (border < numerator),
              "a border must be from -16 up to 1 pixel");
    Term span = (inputSize - 1) * numerator - offset + border;
    b.require(eq(span % denominator, 0),
              "the scale must give a whole output size");
    outputSize = span / denominator + 1;
    b.require(max(inputSize, outputSize) < 16384,
              "an image must be smaller than 16384");
  }

  Sample sample(Term output) const {
    Term position = output * denominator + offset, pixel = position / numerator;
    return {max(pixel, 0), min(pixel + 1, inputSize - 1), position % numerator,
            numerator};
  }

  Term inputSize, outputSize, numerator, denominator, offset;
};

} // namespace

/// The weights of `high` and of `low`.
static std::pair<Term, Term> weightsOf(const Sample &sample, Sort sort) {
  auto number = [&](Term index) {
    return sort.isFloat()
               ? convert(Op::SIToFP, fromIndex(index, Sort::integer(32)), sort)
               : fromIndex(index, sort);
  };
  Term distance = number(sample.distance), unit = number(sample.unit);
  if (!sort.isFloat())
    return {distance, unit - distance};
  return {distance / unit, like(unit, 1) - distance / unit};
}

static Tensor resizeImage(Translator &b, ResizeOp op) {
  Tensor input = operandOfRank(b, op.getInput(), 4);
  Number in(b, op.getInput()), out(b, op.getType());
  Axis height(b, op, 0), width(b, op, 1);
  Shape shape{input.shape[0], height.outputSize, width.outputSize,
              input.shape[3]};
  return b.tensor(shape, [&](Indices i) {
    Sample y = height.sample(i[1]), x = width.sample(i[2]);
    auto pixel = [&](Term row, Term column) {
      b.require(inBounds(row, height.inputSize) &
                    inBounds(column, width.inputSize),
                "a sample must lie in the image");
      return input(i[0], row, column, i[3]);
    };
    if (op.getMode() == ResizeMode::NEAREST_NEIGHBOR) {
      auto nearest = [&](const Sample &sample) {
        Term isHigh = out.isFloat() ? weightsOf(sample, out.sort).first >=
                                          b.real(out.sort, 0.5)
                                    : sample.distance * 2 >= sample.unit;
        return select(isHigh, sample.high, sample.low);
      };
      // A float is only moved, and so is not flushed.
      Term value = pixel(nearest(y), nearest(x));
      return in.sort == out.sort ? value : in.to(out.sort, value);
    }
    auto [down, up] = weightsOf(y, out.sort);
    auto [right, left] = weightsOf(x, out.sort);
    Term sum;
    for (auto [row, rowWeight] : {std::pair(y.low, up), {y.high, down}})
      for (auto [column, columnWeight] :
           {std::pair(x.low, left), {x.high, right}}) {
        Term share = out.multiply(
            out.multiply(in.to(out.sort, pixel(row, column)), rowWeight),
            columnWeight);
        sum = sum ? out.flush(sum + share) : share;
      }
    return sum;
  });
}

void addTosaImageOps(OpTable &ops) {
  ops.add("2.12.1", resizeImage);
  ops.reads<ResizeOp>({"mode"});
}

} // namespace tosatv

// RESIZE: section 2.12.

#include "semantics/tosa/Tosa.h"

using namespace mlir;
using namespace mlir::tosa;

namespace tosatv {
namespace {

/// Where an output position falls between the input positions `i0` and `i1`.
struct Sample {
  Term i0, i1;
  /// The distance from `i0`, in units of 1 / `scaleN`.
  Term remainder, scaleN;
};

/// The height or the width of a resize, with its ERROR_IFs. The scale is
/// `scaleN` / `scaleD`.
struct Axis {
  Axis(Translator &b, ResizeOp op, size_t d)
      : inputSize(b[op.getInput()].shape[d + 1]),
        scaleN(b[op.getScale()].shape[2 * d]),
        scaleD(b[op.getScale()].shape[2 * d + 1]),
        offset(b[op.getOffset()].shape[d]) {
    Term border = b[op.getBorder()].shape[d];
    b.require(between(scaleN, 1, 2048) & (scaleD > 0) & (scaleD < scaleN * 16),
              "a scale must be above 1/16, with a numerator from 1 to 2048");
    b.require((offset >= -scaleN) & (offset < scaleN * 16),
              "an offset must be from -1 up to 16 pixels");
    b.require((border >= scaleN * -16) & (border < scaleN),
              "a border must be from -16 up to 1 pixel");
    Term span = (inputSize - 1) * scaleN - offset + border;
    b.require(eq(span % scaleD, 0), "the scale must give a whole output size");
    outputSize = span / scaleD + 1;
    b.require(max(inputSize, outputSize) < 16384,
              "an image must be smaller than 16384");
  }

  Sample sample(Term output) const {
    Term position = output * scaleD + offset, pixel = position / scaleN;
    return {max(pixel, 0), min(pixel + 1, inputSize - 1), position % scaleN,
            scaleN};
  }

  Term inputSize, outputSize, scaleN, scaleD, offset;
};

} // namespace

/// How far a sample is from `i0`, and how far `i1` would be: the
/// specification's `dy` and `unit_y`, or `dx` and `unit_x`.
static std::pair<Term, Term> distanceAndUnit(const Sample &sample, Sort sort) {
  if (!sort.isFloat())
    return {fromIndex(sample.remainder, sort), fromIndex(sample.scaleN, sort)};
  auto real = [&](Term index) {
    return convert(Op::SIToFP, fromIndex(index, Sort::integer(32)), sort);
  };
  Term distance = real(sample.remainder) / real(sample.scaleN);
  return {distance, like(distance, 1)};
}

static Term nearest(const Sample &sample, Sort sort) {
  Term isPastHalf = sample.remainder * 2 >= sample.scaleN;
  if (sort.isFloat()) {
    Term distance = distanceAndUnit(sample, sort).first;
    isPastHalf = distance >= realLike(distance, 0.5);
  }
  return select(isPastHalf, sample.i1, sample.i0);
}

/// RESIZE, section 2.12.1.
static Tensor resizeImage(Translator &b, ResizeOp op) {
  Tensor input = operandOfRank(b, op.getInput(), 4);
  auto [batches, inHeight, inWidth, channels] = input.sizes<4>();
  Number in(b, op.getInput()), out(b, op.getType());
  Axis rows(b, op, 0), cols(b, op, 1);

  auto pixelAt = [&](Term n, Term oy, Term ox, Term c) {
    // This is no ERROR_IF, but what `tensor_read` requires of every read. An
    // offset or a border can carry a sample past the last pixel.
    auto pixel = [&](Term iy, Term ix) {
      b.require(inBounds(iy, inHeight) & inBounds(ix, inWidth),
                "a sample must lie in the image");
      return input(n, iy, ix, c);
    };
    Sample y = rows.sample(oy), x = cols.sample(ox);
    if (op.getMode() == ResizeMode::NEAREST_NEIGHBOR) {
      Term value = pixel(nearest(y, out.sort), nearest(x, out.sort));
      // A float is only moved, and so is not flushed.
      return in.sort == out.sort ? value : in.to(out.sort, value);
    }

    Term iy0 = y.i0, iy1 = y.i1, ix0 = x.i0, ix1 = x.i1;
    auto [dy, unitY] = distanceAndUnit(y, out.sort);
    auto [dx, unitX] = distanceAndUnit(x, out.sort);
    auto weigh = [&](Term value, Term alongY, Term alongX) {
      return out.multiply(out.multiply(in.to(out.sort, value), alongY), alongX);
    };
    Term acc = weigh(pixel(iy0, ix0), unitY - dy, unitX - dx);
    acc = out.flush(acc + weigh(pixel(iy0, ix1), unitY - dy, dx));
    acc = out.flush(acc + weigh(pixel(iy1, ix0), dy, unitX - dx));
    return out.flush(acc + weigh(pixel(iy1, ix1), dy, dx));
  };
  return b.tensor({batches, rows.outputSize, cols.outputSize, channels},
                  pixelAt);
}

void addTosaImageOps(OpTable &ops) {
  ops.add("2.12.1", resizeImage);
  ops.reads<ResizeOp>({"mode"});
}

} // namespace tosatv

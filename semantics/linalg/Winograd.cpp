// The Winograd transforms. Each multiplies a tile by a matrix on the left and
// by its transpose on the right; a dimension of size 1 is left alone.

#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::linalg;

namespace tosatv {
namespace {

/// A matrix is its entries, row by row, over `denominator`.
struct Matrix {
  int64_t rows, columns;
  float denominator;
  std::vector<int> numerators;
};

/// The interpolation points and scaling of MLIR's minimal filters F(m, r).
struct Filter {
  Matrix filter, input, output;
  /// What the output transform still owes, for each dimension.
  int64_t scale;
};

} // namespace

static const Filter &filterOf(WinogradConv2DFmr kind) {
  // clang-format off
  static const Filter f23{
      {4, 3, 2, {-2, 0, 0,  1, -1, 1,  1, 1, 1,  0, 0, 2}},
      {4, 4, 1, {-1, 0, 1, 0,  0, -1, 1, 0,  0, 1, 1, 0,  0, -1, 0, 1}},
      {2, 4, 1, {1, 1, 1, 0,  0, -1, 1, 1}},
      1};
  static const Filter f43{
      {6, 3, 12, {12, 0, 0,  -4, 4, -4,  -4, -4, -4,
                  1, -2, 4,  1, 2, 4,  0, 0, 12}},
      {6, 6, 16, {4, 0, -5, 0, 1, 0,  0, 4, -4, -1, 1, 0,  0, -4, -4, 1, 1, 0,
                  0, 4, -2, -4, 2, 0,  0, -4, -2, 4, 2, 0,  0, 4, 0, -5, 0, 1}},
      {4, 6, 8, {1, 2, 2, 1, 1, 0,  0, -2, 2, -2, 2, 0,
                 0, 2, 2, 4, 4, 0,  0, -2, 2, -8, 8, 4}},
      32};
  static const Filter f25{
      {6, 5, 60, {60, 0, 0, 0, 0,  10, -10, 10, -10, 10,
                  -10, -10, -10, -10, -10,  -16, 8, -4, 2, -1,
                  1, 2, 4, 8, 16,  0, 0, 0, 0, 60}},
      {6, 6, 16, {2, 3, -4, -3, 2, 0,  0, 2, 1, -5, 2, 0,  0, -2, -5, -1, 2, 0,
                  0, 4, -2, -4, 2, 0,  0, -2, -4, 2, 4, 0,  0, 2, 3, -4, -3, 2}},
      {2, 6, 2, {1, 2, 2, 4, 2, 0,  0, -2, 2, -2, 4, 1}},
      16};
  // clang-format on
  return kind == WinogradConv2DFmr::F_2_3   ? f23
         : kind == WinogradConv2DFmr::F_4_3 ? f43
                                            : f25;
}

/// Element (y, x) of the transform of `tile`. The last sum starts from `init`.
static Term transform(Translator &b, const Matrix &matrix, bool left,
                      bool right, Term y, Term x, Term init,
                      function_ref<Term(Term, Term)> tile) {
  if (!init.sort().isFloat())
    b.unsupported("a type that is not a float");
  SmallVector<uint64_t> entries;
  for (int numerator : matrix.numerators)
    entries.push_back(
        b.real(init.sort(), static_cast<float>(numerator) / matrix.denominator)
            .payload());
  Term table = b.context.table(b.workspace.tables.copy(
      init.sort(), {matrix.rows, matrix.columns}, entries));

  auto dot = [&](Term row, Term start, function_ref<Term(Term)> element) {
    return b.fold(b.index(matrix.columns), start, [&](Term sum, Indices k) {
      return sum + read(table, {row, k[0]}) * element(k[0]);
    });
  };
  auto column = [&](Term at, Term start) {
    return left ? dot(y, start, [&](Term k) { return tile(k, at); })
                : tile(y, at);
  };
  return right ? dot(x, init, [&](Term k) { return column(k, like(init, 0)); })
               : column(x, init);
}

static bool isTransformed(Translator &b, Term size) {
  if (!size.isConst())
    b.unsupported("a tile of dynamic size");
  return size.value() != 1;
}

static Tensor filterTransform(Translator &b, WinogradFilterTransformOp op) {
  Tensor filter = b[op.getFilter()], output = b[op.getOutput()];
  bool left = isTransformed(b, filter.shape[1]),
       right = isTransformed(b, filter.shape[2]);
  const Matrix &matrix = filterOf(op.getFmr()).filter;
  b.requireSameShape(
      output.shape,
      {b.index(left ? matrix.rows : 1), b.index(right ? matrix.rows : 1),
       filter.shape[3], filter.shape[0]},
      "the output must hold one tile for each channel and filter");
  return b.tensor(output.shape, [&](Indices i) {
    return transform(b, matrix, left, right, i[0], i[1],
                     b.constant(output.element(), 0), [&](Term y, Term x) {
                       return floatCast(filter(i[3], y, x, i[2]),
                                        output.element());
                     });
  });
}

static Tensor inputTransform(Translator &b, WinogradInputTransformOp op) {
  Tensor input = b[op.getInput()], output = b[op.getOutput()];
  bool left = isTransformed(b, output.shape[0]),
       right = isTransformed(b, output.shape[1]);
  const Filter &kind = filterOf(op.getFmr());
  int64_t m = kind.output.rows;
  return b.tensor(output.shape, [&](Indices i) {
    return transform(b, kind.input, left, right, i[0], i[1],
                     b.constant(output.element(), 0), [&](Term y, Term x) {
                       Terms at{i[4], i[2] * (left ? m : 1) + y,
                                i[3] * (right ? m : 1) + x, i[5]};
                       b.require(inBounds(b.context, at, input.shape),
                                 "each tile must lie in the input");
                       return floatCast(input(at), output.element());
                     });
  });
}

static Tensor outputTransform(Translator &b, WinogradOutputTransformOp op) {
  Tensor value = b[op.getValue()], output = b[op.getOutput()];
  bool left = isTransformed(b, value.shape[0]),
       right = isTransformed(b, value.shape[1]);
  const Filter &kind = filterOf(op.getFmr());
  int64_t height = left ? kind.output.rows : 1,
          width = right ? kind.output.rows : 1;
  int64_t scale = (left ? kind.scale : 1) * (right ? kind.scale : 1);
  b.requireSameShape(output.shape,
                     {value.shape[4], value.shape[2] * height,
                      value.shape[3] * width, value.shape[5]},
                     "the tiles must cover the output");
  return b.tensor(output.shape, [&](Indices i) {
    Term old = output(i);
    Term sum = transform(
        b, kind.output, left, right, i[1] % height, i[2] % width,
        scale == 1 ? old : like(old, 0), [&](Term y, Term x) {
          return floatCast(value(y, x, i[1] / height, i[2] / width, i[0], i[3]),
                           output.element());
        });
    return scale == 1 ? sum : sum * scale + old;
  });
}

void addLinalgWinogradOps(OpTable &ops) {
  StringRef section = "linalg dialect",
            limit = "floats, in tiles of static size";
  ops.add(section, filterTransform).limit = limit;
  ops.add(section, inputTransform).limit = limit;
  ops.add(section, outputTransform).limit = limit;

  ops.reads<WinogradFilterTransformOp, WinogradInputTransformOp,
            WinogradOutputTransformOp>({"fmr"});
}

} // namespace tosatv

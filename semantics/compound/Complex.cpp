// The ops of the complex dialect that MLIR lowers in one way. The others, and
// any with a fast-math flag, are opaque.

#include "semantics/compound/Elementwise.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;
using namespace mlir::complex;

namespace tosatv {
namespace {

struct Complex {
  Term re, im;
};

} // namespace

constexpr StringLiteral section = "complex dialect";

/// `semantics` takes one or two complex numbers, and gives the result's parts.
template <typename OpType, typename Semantics>
static void add(OpTable &ops, Semantics semantics) {
  OpInfo &info = ops.add(section, [semantics](Translator &b, OpType op) {
    auto flags =
        op->template getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
    if (flags && flags.getValue() != arith::FastMathFlags::none)
      return b.runOpaque(op);
    return mapParts(b, [&](const Elements &x) {
      if constexpr (std::is_invocable_v<Semantics, Complex>)
        return Elements{semantics(Complex{x[0][0], x[0][1]})};
      else
        return Elements{
            semantics(Complex{x[0][0], x[0][1]}, Complex{x[1][0], x[1][1]})};
    });
  });
  info.takesCompounds = true;
  if (llvm::is_contained(OpType::getAttributeNames(), "fastmath"))
    ops.reads<OpType>({"fastmath"});
}

/// The real part lies in the low bits.
static Objects castBits(Translator &b, BitcastOp op) {
  Parts to(b, op.getType());
  return mapParts(b, [&](const Elements &x) {
    Terms words, parts;
    for (Term part : x[0])
      words.push_back(bitcast(part, Sort::integer(part.sort().width)));
    for (uint64_t k = 0; k < to.size(); ++k)
      parts.push_back(bitcast(
          sliceBits(words, k * to.sort.width, to.sort.width, like(words[0], 0)),
          to.sort));
    // An integer is poison as a whole.
    if (!isa<ComplexType>(op.getType()))
      for (Term &part : parts)
        part = poisonIf(isPoison(x[0].front()) | isPoison(x[0].back()), part);
    return Elements{parts};
  });
}

void addComplexOps(OpTable &ops) {
  ops.add(section, [](Translator &b, ConstantOp op) {
    return Parts(b, op.getType())
        .join(constantParts(b, op.getValue(), op.getType()));
  });
  ops.add(section, [](Translator &b, CreateOp op) {
    return Parts(b, op.getType())
        .join({b[op.getReal()].data, b[op.getImaginary()].data});
  });
  ops.add(section, castBits);
  ops.takesCompounds<BitcastOp, ConstantOp, CreateOp>();
  ops.reads<ConstantOp>({"value"});

  add<ReOp>(ops, [](Complex x) { return Terms{x.re}; });
  add<ImOp>(ops, [](Complex x) { return Terms{x.im}; });
  add<NegOp>(ops, [](Complex x) { return Terms{-x.re, -x.im}; });
  add<ConjOp>(ops, [](Complex x) { return Terms{x.re, -x.im}; });
  add<AddOp>(ops, [](Complex x, Complex y) {
    return Terms{x.re + y.re, x.im + y.im};
  });
  add<SubOp>(ops, [](Complex x, Complex y) {
    return Terms{x.re - y.re, x.im - y.im};
  });
  add<MulOp>(ops, [](Complex x, Complex y) {
    return Terms{x.re * y.re - x.im * y.im, x.im * y.re + x.re * y.im};
  });
  add<EqualOp>(ops, [](Complex x, Complex y) {
    return Terms{eq(x.re, y.re) & eq(x.im, y.im)};
  });
  add<NotEqualOp>(ops, [](Complex x, Complex y) {
    return Terms{ne(x.re, y.re) | ne(x.im, y.im)};
  });
}

} // namespace tosatv

// The index dialect, at 64 bits.

#include "semantics/core/Arith.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"

using namespace mlir::index;
using mlir::arith::CmpIPredicate;

namespace tosatv {

static CmpIPredicate inArith(IndexCmpPredicate predicate) {
  switch (predicate) {
  case IndexCmpPredicate::EQ:
    return CmpIPredicate::eq;
  case IndexCmpPredicate::NE:
    return CmpIPredicate::ne;
  case IndexCmpPredicate::SLT:
    return CmpIPredicate::slt;
  case IndexCmpPredicate::SLE:
    return CmpIPredicate::sle;
  case IndexCmpPredicate::SGT:
    return CmpIPredicate::sgt;
  case IndexCmpPredicate::SGE:
    return CmpIPredicate::sge;
  case IndexCmpPredicate::ULT:
    return CmpIPredicate::ult;
  case IndexCmpPredicate::ULE:
    return CmpIPredicate::ule;
  case IndexCmpPredicate::UGT:
    return CmpIPredicate::ugt;
  case IndexCmpPredicate::UGE:
    return CmpIPredicate::uge;
  }
  llvm_unreachable("unknown predicate");
}

void addIndexOps(OpTable &ops) {
  llvm::StringRef section = "index dialect";
  ops.addScalar<AddOp>(section, [](Args x) { return x[0] + x[1]; });
  ops.addScalar<SubOp>(section, [](Args x) { return x[0] - x[1]; });
  ops.addScalar<MulOp>(section, [](Args x) { return x[0] * x[1]; });
  ops.addScalar<DivSOp>(section, [](Translator &b, auto, Args x) {
    return divideSigned(b, x[0], x[1]);
  });
  ops.addScalar<DivUOp>(section, [](Translator &b, auto, Args x) {
    return divideUnsigned(b, x[0], x[1]);
  });
  ops.addScalar<CeilDivSOp>(section, [](Translator &b, auto, Args x) {
    return divideSigned(b, x[0], x[1], Rounding::Up);
  });
  ops.addScalar<CeilDivUOp>(section, [](Translator &b, auto, Args x) {
    return divideUnsigned(b, x[0], x[1], Rounding::Up);
  });
  ops.addScalar<FloorDivSOp>(section, [](Translator &b, auto, Args x) {
    return divideSigned(b, x[0], x[1], Rounding::Down);
  });
  ops.addScalar<RemSOp>(section, [](Translator &b, auto, Args x) {
    return remainder(b, Op::Rem, x[0], x[1]);
  });
  ops.addScalar<RemUOp>(section, [](Translator &b, auto, Args x) {
    return remainder(b, Op::URem, x[0], x[1]);
  });
  ops.addScalar<MinSOp>(section, [](Args x) { return min(x[0], x[1]); });
  ops.addScalar<MaxSOp>(section, [](Args x) { return max(x[0], x[1]); });
  ops.addScalar<MinUOp>(section, [](Args x) { return umin(x[0], x[1]); });
  ops.addScalar<MaxUOp>(section, [](Args x) { return umax(x[0], x[1]); });
  ops.addScalar<AndOp>(section, [](Args x) { return x[0] & x[1]; });
  ops.addScalar<OrOp>(section, [](Args x) { return x[0] | x[1]; });
  ops.addScalar<XOrOp>(section, [](Args x) { return x[0] ^ x[1]; });
  ops.addScalar<ShlOp>(section,
                       [](Args x) { return shift(Op::Shl, x[0], x[1]); });
  ops.addScalar<ShrSOp>(section,
                        [](Args x) { return shift(Op::AShr, x[0], x[1]); });
  ops.addScalar<ShrUOp>(section,
                        [](Args x) { return shift(Op::LShr, x[0], x[1]); });
  ops.addScalar<CmpOp>(section, [](Translator &, CmpOp op, Args x) {
    return compareIntegers(inArith(op.getPred()), x[0], x[1]);
  });
  ops.addScalar<CastSOp>(section, [](Translator &b, CastSOp op, Args x) {
    return resize(x[0], b.elementOf(op));
  });
  ops.addScalar<CastUOp>(section, [](Translator &b, CastUOp op, Args x) {
    return resize(x[0], b.elementOf(op), /*isUnsigned=*/true);
  });
  ops.add(section, [](Translator &b, ConstantOp op) {
    return b.constantScalar(op.getValueAttr());
  });
  ops.add(section, [](Translator &b, BoolConstantOp op) {
    return b.boolean(op.getValue());
  });
  ops.add(section,
          [](Translator &b, SizeOfOp) { return fromIndex(b.index(64)); });

  ops.reads<BoolConstantOp, ConstantOp>({"value"});
  ops.reads<CmpOp>({"pred"});
}

} // namespace tosatv

// Scalar terms as arith, math and scf.

#include "encoder/lowering/Emitter.h"

#include "semantics/term/Arithmetic.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

static bool isAffineOperator(Term term) {
  if (!term.sort().isIndex())
    return false;
  if (term.is(Op::Div) || term.is(Op::Rem))
    return term[1].isConst() && term[1].value() > 0;
  if (term.is(Op::Mul))
    return term[0].isConst() || term[1].isConst();
  return term.is(Op::Add) || term.is(Op::Sub);
}

AffineExpr toAffine(Term index, MLIRContext *context,
                    function_ref<AffineExpr(Term)> leaf) {
  if (index.isConst())
    return getAffineConstantExpr(index.value(), context);
  if (!isAffineOperator(index))
    return leaf(index);
  AffineExpr x = toAffine(index[0], context, leaf),
             y = toAffine(index[1], context, leaf);
  if (!x || !y)
    return {};
  switch (index.op()) {
  case Op::Add:
    return x + y;
  case Op::Sub:
    return x - y;
  case Op::Mul:
    return x * y;
  case Op::Div:
    return x.floorDiv(y);
  case Op::Rem:
    return x % y;
  default:
    llvm_unreachable("not an affine operator");
  }
}

void Emitter::unsupported(const Twine &what) {
  throw Unsupported(
      ("'" + op->getName().getStringRef() + "': " + what + " is not supported")
          .str(),
      loc);
}

Type Emitter::typeOf(Sort sort) {
  if (sort.kind == Sort::Index)
    return b.getIndexType();
  if (sort.kind == Sort::Int)
    return b.getIntegerType(sort.width);
  for (FloatType type : std::initializer_list<FloatType>{
           b.getF32Type(), b.getF16Type(), b.getBF16Type(), b.getF64Type(),
           b.getTF32Type(), b.getType<Float8E4M3FNType>(),
           b.getType<Float8E5M2Type>(), b.getType<Float8E8M0FNUType>(),
           b.getType<Float6E2M3FNType>(), b.getType<Float6E3M2FNType>(),
           b.getType<Float4E2M1FNType>(), b.getType<Float8E4M3Type>(),
           b.getType<Float8E3M4Type>(), b.getType<Float8E4M3FNUZType>(),
           b.getType<Float8E5M2FNUZType>(), b.getType<Float8E4M3B11FNUZType>()})
    if (&type.getFloatSemantics() == &sort.semantics())
      return type;
  unsupported("this float format");
}

Value Emitter::constant(Sort sort, uint64_t bits) {
  APInt value(sort.width, bits);
  Type type = typeOf(sort);
  return arith::ConstantOp::create(
      b, loc,
      sort.isFloat()
          ? TypedAttr(b.getFloatAttr(type, APFloat(sort.semantics(), value)))
          : b.getIntegerAttr(type, value));
}

Value Emitter::scalar(Term term) {
  if (Value known = scalars.lookup(term))
    return known;
  Value value = compute(term);
  return scalars[term] = value;
}

Value Emitter::affineApply(Term index) {
  llvm::SetVector<Value> leaves;
  AffineExpr expr = toAffine(index, b.getContext(), [&](Term leaf) {
    Value value = scalar(leaf);
    leaves.insert(value);
    return b.getAffineDimExpr(llvm::find(leaves, value) - leaves.begin());
  });
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return leaves[dim.getPosition()];
  return affine::AffineApplyOp::create(
      b, loc, AffineMap::get(leaves.size(), 0, expr), leaves.getArrayRef());
}

Value Emitter::choose(Term select) {
  // Any value may stand in for poison.
  if (select[1].is(Op::Poison) || select[2].is(Op::Poison))
    return scalar(select[select[1].is(Op::Poison) ? 2 : 1]);
  // Where a result is open, the usual one is given, so there is no choice.
  if (select[2].is(Op::Loose) && select[2][0] == select[1])
    return scalar(select[1]);
  Value condition = scalar(select[0]);

  // A load or a division may trap in the arm that is not chosen.
  auto isPending = [&](Term term) {
    return !scalars.contains(term) && !term.sort().isTensor();
  };
  auto mayTrap = [&](Term term) {
    bool divides = term.is(Op::Div) || term.is(Op::Rem) || term.is(Op::UDiv);
    return isPending(term) &&
           (term.is(Op::Read) ||
            (divides && !term.sort().isFloat() && !isAffineOperator(term)));
  };
  ArrayRef<Term> arms = select.operands().drop_front();
  if (llvm::none_of(postOrder(arms, isPending), mayTrap)) {
    Value x = scalar(arms[0]), y = scalar(arms[1]);
    return arith::SelectOp::create(b, loc, condition, x, y);
  }
  auto branch = scf::IfOp::create(b, loc, typeOf(select.sort()), condition,
                                  /*withElseRegion=*/true);
  for (auto [arm, region] : llvm::zip_equal(arms, branch->getRegions())) {
    OpBuilder::InsertionGuard guard(b);
    llvm::SaveAndRestore scope(scalars);
    b.setInsertionPointToEnd(&region.front());
    scf::YieldOp::create(b, loc, scalar(arm));
  }
  return branch.getResult(0);
}

Value Emitter::castFloat(Term cast) {
  Value x = scalar(cast[0]);
  Sort from = cast[0].sort(), to = cast.sort();
  if (from.width < to.width &&
      (to.width >= 32 ||
       APFloat::isRepresentableBy(from.semantics(), to.semantics())))
    return arith::ExtFOp::create(b, loc, typeOf(to), x);
  if (from.width <= to.width)
    x = arith::ExtFOp::create(b, loc, b.getF32Type(), x);
  auto narrowed = arith::TruncFOp::create(b, loc, typeOf(to), x);
  auto mode = static_cast<llvm::RoundingMode>(cast.payload());
  if (mode == llvm::RoundingMode::TowardZero)
    narrowed.setRoundingmode(arith::RoundingMode::toward_zero);
  else if (mode == llvm::RoundingMode::TowardPositive)
    narrowed.setRoundingmode(arith::RoundingMode::upward);
  else if (mode != llvm::RoundingMode::NearestTiesToEven)
    unsupported("this rounding of a cast");
  return narrowed;
}

/// The op for a strict operator, or nothing. The terms of a TOSA op let no
/// oversized shift, division by 0 or overflowing conversion reach a result, so
/// it does no harm that arith leaves those undefined.
static std::string opNameOf(Term term) {
  bool isFloat = term.sort().isFloat();
  switch (term.op()) {
  case Op::Add:
    return isFloat ? "arith.addf" : "arith.addi";
  case Op::Sub:
    return isFloat ? "arith.subf" : "arith.subi";
  case Op::Mul:
    return isFloat ? "arith.mulf" : "arith.muli";
  case Op::Div:
    return isFloat                 ? "arith.divf"
           : term.sort().isIndex() ? "arith.floordivsi"
                                   : "arith.divsi";
  case Op::Min:
    return isFloat ? "arith.minimumf" : "arith.minsi";
  case Op::Max:
    return isFloat ? "arith.maximumf" : "arith.maxsi";
  case Op::UDiv:
    return "arith.divui";
  case Op::And:
    return "arith.andi";
  case Op::Or:
    return "arith.ori";
  case Op::Xor:
    return "arith.xori";
  case Op::Shl:
    return "arith.shli";
  case Op::LShr:
    return "arith.shrui";
  case Op::AShr:
    return "arith.shrsi";
  case Op::Clz:
    return "math.ctlz";
  case Op::Neg:
    return "arith.negf";
  case Op::Abs:
    return "math.absf";
  case Op::Round:
    switch (static_cast<llvm::RoundingMode>(term.payload())) {
    case llvm::RoundingMode::TowardPositive:
      return "math.ceil";
    case llvm::RoundingMode::TowardNegative:
      return "math.floor";
    case llvm::RoundingMode::NearestTiesToEven:
      return "math.roundeven";
    default:
      return "";
    }
  case Op::Math: {
    auto function = static_cast<MathFunction>(term.payload());
    return function == MathFunction::Pow ? "math.powf"
                                         : "math." + nameOf(function).str();
  }
  case Op::SExt:
    return "arith.extsi";
  case Op::ZExt:
    return "arith.extui";
  case Op::Trunc:
    return "arith.trunci";
  case Op::ToIndex:
  case Op::FromIndex:
    return "arith.index_cast";
  case Op::SIToFP:
    return "arith.sitofp";
  case Op::UIToFP:
    return "arith.uitofp";
  case Op::FPToSI:
    return "arith.fptosi";
  case Op::FPToUI:
    return "arith.fptoui";
  default:
    return "";
  }
}

Value Emitter::compute(Term term) {
  if (isAffineOperator(term))
    return affineApply(term);
  auto valuesOf = [&](ArrayRef<Term> terms) {
    return llvm::map_to_vector(terms, [&](Term x) { return scalar(x); });
  };
  switch (term.op()) {
  case Op::Const:
    return constant(term.sort(), term.payload());
  case Op::Poison:
    return constant(term.sort(), 0);
  case Op::Quiet:
  case Op::Loose:
    return scalar(term[0]);
  case Op::Symbol: {
    auto [value, dimension] = origins.at(term);
    return dimension ? tensor::DimOp::create(b, loc, value, *dimension) : value;
  }
  case Op::Select:
    return choose(term);
  case Op::FloatCast:
    return castFloat(term);
  case Op::Read: {
    SmallVector<Value> index = valuesOf(term.operands().drop_front());
    return tensor::ExtractOp::create(b, loc, stored(term[0]).value, index);
  }
  case Op::IsNaN: {
    Value x = scalar(term[0]);
    return arith::CmpFOp::create(b, loc, arith::CmpFPredicate::UNO, x, x);
  }
  case Op::Eq:
  case Op::Lt:
  case Op::ULt: {
    Value x = scalar(term[0]), y = scalar(term[1]);
    using enum arith::CmpFPredicate;
    using Predicate = arith::CmpIPredicate;
    if (term[0].sort().isFloat())
      return arith::CmpFOp::create(b, loc, term.is(Op::Eq) ? OEQ : OLT, x, y);
    return arith::CmpIOp::create(b, loc,
                                 term.is(Op::Eq)   ? Predicate::eq
                                 : term.is(Op::Lt) ? Predicate::slt
                                                   : Predicate::ult,
                                 x, y);
  }
  case Op::Rem:
    if (term.sort().isIndex())
      return scalar(term[0] - term[0] / term[1] * term[1]);
    break;
  default:
    break;
  }
  std::string name = opNameOf(term);
  if (name.empty())
    unsupported("an operator in its semantics");
  SmallVector<Value> operands = valuesOf(term.operands());
  return b.create(loc, b.getStringAttr(name), operands, typeOf(term.sort()))
      ->getResult(0);
}

} // namespace tosatv

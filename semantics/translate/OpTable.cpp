#include "semantics/translate/OpTable.h"

#include "semantics/translate/Freedom.h"

using namespace mlir;

namespace tosatv {

const OpInfo *OpTable::find(StringRef name) const {
  auto found = ops.find(name);
  return found == ops.end() ? nullptr : &found->second;
}

OpInfo &OpTable::add(StringRef name, StringRef section,
                     decltype(OpInfo::translate) translate) {
  OpInfo &info = ops[name];
  info.section = section;
  info.translate = std::move(translate);
  return info;
}

void OpTable::wrapForCompounds(StringRef name, const Wrapper &wrapper) {
  OpInfo &info = ops[name];
  info.takesCompounds = true;
  info.translate = [wrapper, usual = std::move(info.translate)](Translator &b,
                                                                Operation *op) {
    return namesCompound(op) ? wrapper(b, op, usual) : usual(b, op);
  };
}

void OpTable::wrap(StringRef dialect, const Wrapper &wrapper) {
  for (auto &[name, info] : ops)
    if (info.translate && name.split('.').first == dialect)
      info.translate = [wrapper, inner = std::move(info.translate)](
                           Translator &b, Operation *op) {
        return wrapper(b, op, inner);
      };
}

bool mayBearOnMeaning(StringRef attribute) {
  return !attribute.contains('.') && !attribute.starts_with("_") &&
         attribute != "operandSegmentSizes";
}

/// Whether a transform script in the file of `op` finds its targets by `name`.
static bool isMarker(Operation *op, StringRef name) {
  while (op->getParentOp())
    op = op->getParentOp();
  return op
      ->walk([&](Operation *match) {
        auto wanted = match->getAttrOfType<DictionaryAttr>("op_attrs");
        return wanted && wanted.contains(name) &&
                       match->getName().getStringRef() ==
                           "transform.structured.match"
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

void OpTable::checkAttributes(Operation *function) const {
  SmallVector<Operation *> nested;
  function->walk([&](Operation *op) { nested.push_back(op); });
  for (Operation *op : nested)
    if (const OpInfo *info = find(op->getName().getStringRef()))
      for (NamedAttribute attribute : op->getAttrDictionary())
        if (StringRef name = attribute.getName();
            mayBearOnMeaning(name) && !info->attributes.contains(name) &&
            !(isa<UnitAttr>(attribute.getValue()) &&
              !op->getInherentAttr(name) && isMarker(op, name)))
          throw Unsupported(("'" + op->getName().getStringRef() +
                             "': the attribute '" + name + "' is not supported")
                                .str(),
                            op->getLoc());
}

/// The flags that can change what `op` gives.
static unsigned flagsThatBearOn(Op op, Sort sort) {
  using enum FastMath::Flag;
  if (sort.isBool() || op == Op::Abs)
    return 0;
  switch (op) {
  case Op::Min:
  case Op::Max:
  case Op::Round:
    return NoSignedZeros;
  case Op::Add:
  case Op::Sub:
  case Op::Neg:
  case Op::Fma:
  case Op::FloatCast:
    return Contract | Reassociate | NoSignedZeros;
  case Op::Mul:
    return ~Approximate;
  default:
    return ~0U;
  }
}

static FastMath permissionsOf(arith::FastMathFlags flags, Args operands,
                              Term result) {
  using enum arith::FastMathFlags;
  FastMath permits;
  if (result.operands() == operands)
    permits.op = result.op();
  for (auto [theirs, own] : {std::pair(contract, FastMath::Contract),
                             {reassoc, FastMath::Reassociate},
                             {arcp, FastMath::Reciprocal},
                             {nsz, FastMath::NoSignedZeros},
                             {afn, FastMath::Approximate}})
    if (bitEnumContainsAny(flags, theirs))
      permits.flags |= own & flagsThatBearOn(permits.op, result.sort());
  return permits;
}

/// `nnan` and `ninf` give poison. The other flags leave the result open, unless
/// nothing rounds anyway.
Term applyFastMath(Translator &b, arith::FastMathFlags flags, Args operands,
                   Term result) {
  using enum arith::FastMathFlags;
  if (FastMath permits = permissionsOf(flags, operands, result);
      permits.flags && !b.context.isOverReals) {
    permits.commutes =
        b.op()->hasTrait<OpTrait::IsCommutative>() && operands.size() == 2;
    result = anyValue(b,
                      b.op()->getName().getStringRef() + " " +
                          Twine(unsigned(permits.flags)),
                      result, operands, permits);
  }
  Term forbidden = b.boolean(false);
  for (Term value : llvm::concat<const Term>(operands, ArrayRef(result))) {
    if (!value.sort().isFloat())
      continue;
    if (bitEnumContainsAny(flags, nnan))
      forbidden = forbidden | isNaN(value);
    if (bitEnumContainsAny(flags, ninf))
      forbidden = forbidden | isInfinite(value);
  }
  return poisonIf(forbidden, result);
}

Objects OpTable::mapScalarOp(Translator &b, Operation *op,
                             function_ref<Terms(Args)> semantics) {
  auto element = [&](Indices i) {
    Terms operands;
    for (Value operand : op->getOperands())
      operands.push_back(isa<TensorType, VectorType>(operand.getType())
                             ? b[operand](i)
                             : b[operand].data);
    Terms results = semantics(operands);
    if (auto fast = dyn_cast<arith::ArithFastMathInterface>(op))
      if (arith::FastMathFlagsAttr flags = fast.getFastMathFlagsAttr())
        for (Term &result : results)
          result = applyFastMath(b, flags.getValue(), operands, result);
    return results;
  };

  std::optional<Shape> shape;
  for (Value operand : op->getOperands()) {
    if (isa<BaseMemRefType>(operand.getType()))
      b.unsupported("a memref as an operand");
    if (!isa<TensorType, VectorType>(operand.getType()))
      continue;
    if (shape)
      b.requireSameShape(*shape, b[operand].shape,
                         "the operands must have one shape");
    else
      shape = b[operand].shape;
  }
  Objects results;
  if (shape)
    llvm::append_range(results, b.tensors(*shape, element));
  else
    llvm::append_range(results, element({}));
  return results;
}

} // namespace tosatv

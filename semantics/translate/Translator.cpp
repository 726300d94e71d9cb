#include "semantics/translate/Translator.h"

#include "semantics/translate/Domain.h"
#include "semantics/translate/NaNBits.h"
#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace tosatv {

void checkSupported(Type type, Location location) {
  if (isSupported(type))
    return;
  std::string reason;
  llvm::raw_string_ostream(reason)
      << "the type " << type << " has no semantics";
  throw Unsupported(reason, location);
}

Objects Translator::operator[](ValueRange values) const {
  Objects result;
  for (Value value : values)
    result.push_back((*this)[value]);
  return result;
}

Term Translator::definite(Term scalar, const Twine &role) {
  if (scalar.sort().isTensor())
    unsupported(role + " of this type");
  require(~isPoison(scalar), role + " must not be poison");
  return scalar;
}

Term Translator::indexOf(OpFoldResult value) {
  if (auto attribute = dyn_cast<Attribute>(value))
    return index(cast<IntegerAttr>(attribute).getInt());
  return toIndex(
      definite((*this)[cast<Value>(value)].data, "an index or size"));
}

Terms Translator::indicesOf(ArrayRef<OpFoldResult> values) {
  Terms result;
  for (OpFoldResult value : values)
    result.push_back(indexOf(value));
  return result;
}

Terms Translator::indicesOf(ValueRange values) {
  return indicesOf(SmallVector<OpFoldResult>(values.begin(), values.end()));
}

Shape Translator::shapeOf(ShapedType type, ValueRange dynamicSizes) {
  Shape shape;
  auto next = dynamicSizes.begin();
  for (int64_t size : type.getShape()) {
    shape.push_back(ShapedType::isDynamic(size) ? indexOf(*next++)
                                                : index(size));
    require(shape.back() >= 0, "a size must not be negative");
  }
  return shape;
}

Shape Translator::shapeOf(VectorType type) {
  Shape shape = indices(type.getShape());
  for (auto [size, isScalable] : llvm::zip_equal(shape, type.getScalableDims()))
    if (isScalable)
      size = size * workspace.vscale(type.getContext());
  return shape;
}

Sort Translator::elementOf(Value value) {
  return *sortOf(scalarTypeOf(value.getType()));
}

void Translator::require(Term condition, const Twine &rule) {
  requireOf(nullptr, condition, rule);
}

void Translator::requireOf(std::shared_ptr<const History> history,
                           Term condition, const Twine &rule) {
  if (condition.isTrue())
    return;
  // Only in a loop can a later op come first.
  if (history && iteration.empty())
    history = std::make_shared<History>(*history);
  workspace.rules.push_back({rule.str(), current, std::move(history)});
  check(context.build(Op::Require, Sort::status(), condition,
                      workspace.rules.size()));
}

void Translator::requireSufficient(Term condition, const Twine &rule) {
  require(sufficient(condition), rule);
}

Term Translator::sufficient(Term condition) {
  if (condition.isTrue())
    return condition;
  return select(select(isPoison(condition), boolean(false), condition),
                boolean(true), ~doubt());
}

Term Translator::doubt() {
  return unknown(side == Side::Before ? "doubt before" : "doubt after",
                 boolean(false));
}

Term Translator::unknown(const Twine &name, Term usual,
                         ArrayRef<Term> operands) {
  if (!workspace.isCompared)
    return usual;
  return context.build(Op::Opaque, usual.sort(), operands,
                       workspace.opaqueFunction(name.str()));
}

/// In `after` they may be poison, since a proof would take two reads of one
/// unknown value to agree.
Tensor Translator::unsettled(const Tensor &contents) {
  if (side == Side::Before)
    return {unknown(freshName(), contents.data, iteration), contents.shape};
  Term isLost = unknown(freshName(), boolean(false));
  return tensor(contents.shape,
                [&](Indices i) { return poisonIf(isLost, contents(i)); });
}

Term Translator::isProof() {
  return workspace.isCompared ? workspace.isProof() : boolean(false);
}

Term Translator::takesShortcuts() {
  return side == Side::After ? workspace.takesShortcuts() : boolean(false);
}

std::string Translator::freshName() {
  return (side == Side::Before ? "before " : "after ") +
         std::to_string(numFreshNames++);
}

void Translator::requireSameShape(Indices a, Indices b, const Twine &rule) {
  requireStatically(a.size() == b.size(), rule);
  require(allEqual(context, a, b), rule);
}

void Translator::requireStatically(bool condition, const Twine &rule) {
  if (condition)
    return;
  if (!isUnconditional())
    unsupported("a broken rule inside control flow (" + rule + ")");
  require(boolean(false), rule);
  throw NeverDefined();
}

Object Translator::conform(Object object, Type type, const Twine &rule) {
  VectorType vector = vectorIn(type);
  type = withScalarElements(type);
  auto shaped = dyn_cast<ShapedType>(type);
  if (object.data && (shaped || sortOf(type)))
    requireStatically(object.element() == sortOf(getElementTypeOrSelf(type)),
                      "the element types must agree");
  if (!shaped || !shaped.hasRank())
    return object;
  requireStatically(static_cast<int64_t>(object.rank()) == shaped.getRank(),
                    rule);
  Shape stated;
  for (int64_t size :
       shaped.getShape().drop_back(vector ? vector.getRank() : 0))
    stated.push_back(ShapedType::isDynamic(size) ? Term() : index(size));
  if (vector)
    stated.append(shapeOf(vector));
  for (auto [size, declared] : llvm::zip_equal(object.shape, stated))
    if (declared && size != declared) {
      // A fixed size in place of a scalable one must not settle `vscale`.
      if (!declared.isConst() && !size.is(Op::Symbol))
        requireSufficient(eq(size, declared), rule);
      else
        require(eq(size, declared), rule);
      size = declared;
    }
  if (auto memref = dyn_cast<MemRefType>(type); memref && object.view)
    memory.adoptLayout(object, memref);
  return object;
}

void Translator::unsupported(const Twine &what) {
  throw Unsupported(("'" + current->getName().getStringRef() + "': " + what +
                     " is not supported")
                        .str(),
                    current->getLoc());
}

Term Translator::chooses(Knob knob, bool likely) {
  if (context.isOverReals && isAboutRounding(knob))
    return boolean(false);
  workspace.consulted.set(static_cast<size_t>(knob));
  if (workspace.reading[knob] != Permitted::Either)
    return boolean(workspace.reading.has(knob));
  return workspace.choice(side, knob, current->getName().getStringRef(),
                          likely);
}

void Translator::bind(Value value, const Object &object) {
  objects[value] = object;
  if (isUnconditional() && object.data)
    program.trace.emplace_back(value, object);
}

void Translator::runOp(Operation *op) {
  current = op;
  for (Type type : op->getResultTypes())
    checkSupported(type, op->getLoc());
  const OpInfo *info = workspace.ops.find(op->getName().getStringRef());
  if (info && !info->takesCompounds && namesCompound(op)) {
    // Only arithmetic is known to take all NaNs alike.
    if (!llvm::is_contained({"arith", "math"},
                            op->getName().getDialectNamespace()) ||
        llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>))
      unsupported("this type of element");
    info = nullptr;
  }
  auto requireOfValue =
      [&, rule = workspace.ops.valueRules.lookup(
              op->getName().getDialectNamespace())](const Object &value) {
        if (rule && value.data)
          rule(*this, value);
      };
  for (Value operand : op->getOperands())
    requireOfValue((*this)[operand]);
  memory.requireOperandsHeld(op);

  Objects results =
      info && info->translate ? info->translate(*this, op) : runOpaque(op);
  current = op;
  for (auto [value, result] : llvm::zip_equal(op->getResults(), results)) {
    result = conform(result, value.getType(), "the result must fit its type");
    requireOfValue(result);
    if (result.data)
      requireOrdinary(*this, result);
    memory.placeResult(value, result);
    bind(value, result);
  }

  // A branch or a call gives what its ops have computed. A short loop gives
  // their terms with its start put in.
  if (!isa<LoopLikeOpInterface>(op) &&
      (op->getNumRegions() > 0 || Callee::isCall(op)))
    return;
  TermSet given;
  for (Value operand : op->getOperands())
    given.insert_range(nanSourcesOf((*this)[operand]));
  for (const Object &result : results)
    for (Term source : nanSourcesOf(result))
      if (!given.contains(source) && !computed.insert(source).second)
        program.repeated.insert(source);
}

static std::string withOperandTypes(StringRef description, Operation *op) {
  std::string text = description.str();
  for (Type type : op->getOperandTypes())
    text += " " + Callee::meaningOf(type);
  return text;
}

Objects Translator::runOpaque(Operation *op) {
  auto isBuffer = llvm::IsaPred<BaseMemRefType>;
  // The text of these attributes does not show what they stand for.
  bool refersElsewhere = false;
  op->getAttrDictionary().walk([&](Attribute attribute) {
    refersElsewhere |= isa<SymbolRefAttr, DenseResourceElementsAttr>(attribute);
  });
  if (refersElsewhere || op->getNumRegions() != 0 ||
      (op->isRegistered() && (!isMemoryEffectFree(op) ||
                              llvm::any_of(op->getOperandTypes(), isBuffer) ||
                              llvm::any_of(op->getResultTypes(), isBuffer))))
    throw Unsupported(
        ("the op '" + op->getName().getStringRef() + "' has no semantics")
            .str(),
        op->getLoc());
  if (!op->isRegistered())
    return outside.call(op);

  std::string description;
  llvm::raw_string_ostream text(description);
  text << op->getName() << op->getAttrDictionary()
       << op->getPropertiesAsAttribute();
  Objects operands = (*this)[op->getOperands()];
  require(opaque(withOperandTypes(description, op) + " is defined",
                 Sort::boolean(), operands),
          "an op without semantics must be defined");
  return opaqueResults(description, operands);
}

Objects Translator::opaqueResults(StringRef description,
                                  ArrayRef<Object> operands) {
  Objects results;
  bool seesFloats = llvm::any_of(operands, [](const Object &operand) {
    return operand.data && operand.element().isFloat();
  });
  workspace.assumptions.insert(
      ("'" + current->getName().getStringRef() +
       "' is an opaque function of its operands" +
       (seesFloats ? ", and takes all NaNs alike" : ""))
          .str());
  for (OpResult result : current->getResults())
    results.push_back(opaqueValue(withOperandTypes(description, current) + "#" +
                                      Twine(result.getResultNumber()),
                                  result.getType(), operands));
  return results;
}

Term Translator::opaque(const Twine &description, Sort sort,
                        ArrayRef<Object> operands) {
  Terms terms;
  for (const Object &operand : operands) {
    terms.append(operand.shape);
    if (operand.data)
      terms.push_back(operand.data);
  }
  return context.build(Op::Opaque, sort, terms,
                       workspace.opaqueFunction(description.str()));
}

Tensor Translator::opaqueValue(const Twine &description, Sort element,
                               std::optional<Indices> shape,
                               ArrayRef<Object> operands) {
  auto unknownOf = [&](const Twine &name, Sort sort) {
    return opaque(name, shape ? sort.tensor(shape->size()) : sort, operands);
  };
  Term value = unknownOf(description, element),
       isPoison = unknownOf(description + " is poison", Sort::boolean());
  if (!shape)
    return {poisonIf(isPoison, value), {}};
  return tensor(*shape, [&](Indices i) {
    return poisonIf(read(isPoison, i), read(value, i));
  });
}

Tensor Translator::opaqueValue(const Twine &description, Type type,
                               ArrayRef<Object> operands) {
  std::string name = description.str();
  llvm::raw_string_ostream(name) << type;
  VectorType vector = vectorIn(type);
  type = withScalarElements(type);
  if (std::optional<Sort> scalar = sortOf(type))
    return opaqueValue(name, *scalar, {}, operands);
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped || !shaped.hasRank())
    unsupported("an opaque result that is neither a scalar nor ranked");
  Shape shape;
  for (auto [d, size] : llvm::enumerate(
           shaped.getShape().drop_back(vector ? vector.getRank() : 0)))
    shape.push_back(
        ShapedType::isDynamic(size)
            ? max(opaque(name + Twine(d), Sort::index(), operands), 0)
            : index(size));
  if (vector)
    shape.append(shapeOf(vector));
  return opaqueValue(name, *sortOf(shaped.getElementType()), shape, operands);
}

} // namespace tosatv

#include "encoder/lowering/Structure.h"

#include "semantics/translate/Program.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace mlir;

namespace tosatv {

Value castTensor(OpBuilder &b, Location loc, Value tensor, Type type) {
  if (tensor.getType() == type)
    return tensor;
  return tensor::CastOp::create(b, loc, type, tensor);
}

static SmallVector<Value> castAll(OpBuilder &b, Location loc, ValueRange values,
                                  TypeRange types) {
  SmallVector<Value> results;
  for (auto [value, type] : llvm::zip(values, types))
    results.push_back(castTensor(b, loc, value, type));
  return results;
}

static Value conditionIn(OpBuilder &b, Location loc, Value tensor) {
  auto type = cast<TensorType>(tensor.getType());
  if (!type.hasRank())
    throw Unsupported("a condition of unknown rank", loc);
  SmallVector<Value> zeros(type.getRank(),
                           arith::ConstantIndexOp::create(b, loc, 0));
  return tensor::ExtractOp::create(b, loc, tensor, zeros);
}

/// Moves the ops of `from` to the end of `to`, where it leaves the builder, and
/// gives what they yielded.
static SmallVector<Value> moveBody(OpBuilder &b, Location loc, Region &from,
                                   Block *to, ValueRange arguments) {
  Block &body = from.front();
  b.setInsertionPointToEnd(to);
  for (auto [argument, value] : llvm::zip(body.getArguments(), arguments))
    argument.replaceAllUsesWith(castTensor(b, loc, value, argument.getType()));
  SmallVector<Value> yielded(body.back().getOperands());
  body.back().erase();
  to->getOperations().splice(to->end(), body.getOperations());
  return yielded;
}

static void lowerIf(tosa::IfOp op) {
  OpBuilder b(op);
  Location loc = op.getLoc();
  auto branch = scf::IfOp::create(b, loc, op.getResultTypes(),
                                  conditionIn(b, loc, op.getCondition()),
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  for (auto [from, to] : llvm::zip(op->getRegions(), branch->getRegions())) {
    SmallVector<Value> yielded =
        moveBody(b, loc, from, &to.front(), op.getInputList());
    scf::YieldOp::create(b, loc, castAll(b, loc, yielded, op.getResultTypes()));
  }
  op->replaceAllUsesWith(branch);
  op.erase();
}

/// The type that holds both a loop's first value and its later ones.
static Type carriedType(Type first, Type later) {
  auto a = dyn_cast<RankedTensorType>(first),
       b = dyn_cast<RankedTensorType>(later);
  if (!a || !b || a.getRank() != b.getRank())
    return later;
  SmallVector<int64_t> shape;
  for (auto [x, y] : llvm::zip_equal(a.getShape(), b.getShape()))
    shape.push_back(x == y ? x : ShapedType::kDynamic);
  return a.clone(shape);
}

static void lowerWhile(tosa::WhileOp op) {
  OpBuilder b(op);
  Location loc = op.getLoc();
  SmallVector<Type> types;
  for (auto [first, later] :
       llvm::zip(op.getOperandTypes(),
                 op.getBodyGraph().front().back().getOperandTypes()))
    types.push_back(carriedType(first, later));
  SmallVector<Location> locations(types.size(), loc);
  auto loop = scf::WhileOp::create(b, loc, types,
                                   castAll(b, loc, op.getInputList(), types));

  Block *test = b.createBlock(&loop.getBefore(), {}, types, locations);
  Value goesOn =
      moveBody(b, loc, op.getCondGraph(), test, test->getArguments())[0];
  scf::ConditionOp::create(b, loc, conditionIn(b, loc, goesOn),
                           test->getArguments());
  Block *body = b.createBlock(&loop.getAfter(), {}, types, locations);
  SmallVector<Value> next =
      moveBody(b, loc, op.getBodyGraph(), body, body->getArguments());
  scf::YieldOp::create(b, loc, castAll(b, loc, next, types));

  b.setInsertionPoint(op);
  op->replaceAllUsesWith(
      castAll(b, loc, loop.getResults(), op.getResultTypes()));
  op.erase();
}

void lowerControlFlow(ModuleOp module) {
  llvm::for_each(opsIn<tosa::IfOp>(module), lowerIf);
  llvm::for_each(opsIn<tosa::WhileOp>(module), lowerWhile);
}

static void declareGlobal(tosa::VariableOp op) {
  RankedTensorType type = tosa::getVariableType(op);
  if (!type.hasStaticShape())
    throw Unsupported("'tosa.variable': a dynamic size is not supported",
                      op.getLoc());
  auto module = op->getParentOfType<ModuleOp>();
  auto initial = dyn_cast_or_null<ElementsAttr>(op.getInitialValueAttr());
  Location loc = op.getLoc();
  StringRef name = op.getSymName();
  op.erase();
  auto b = OpBuilder::atBlockBegin(module.getBody());
  // Several functions may declare one variable.
  if (!module.lookupSymbol<memref::GlobalOp>(name))
    memref::GlobalOp::create(
        b, loc, name, b.getStringAttr("private"),
        MemRefType::get(type.getShape(), type.getElementType()),
        initial ? Attribute(initial) : b.getZeroAttr(signless(type)),
        /*constant=*/false, /*alignment=*/nullptr);
}

static TypedValue<MemRefType> globalFor(OpBuilder &b, Operation *op,
                                        StringRef name) {
  auto global =
      op->getParentOfType<ModuleOp>().lookupSymbol<memref::GlobalOp>(name);
  if (!global)
    throw Unsupported("'" + name.str() + "': the variable is not declared",
                      op->getLoc());
  return memref::GetGlobalOp::create(b, op->getLoc(), global.getType(), name);
}

void lowerVariables(ModuleOp module) {
  llvm::for_each(opsIn<tosa::VariableOp>(module), declareGlobal);
  for (auto op : opsIn<tosa::VariableReadOp>(module)) {
    OpBuilder b(op);
    Location loc = op.getLoc();
    TypedValue<MemRefType> global = globalFor(b, op, op.getName());
    // The value must not change with a later write.
    Value copy = memref::AllocOp::create(b, loc, global.getType());
    memref::CopyOp::create(b, loc, global, copy);
    Value value = bufferization::ToTensorOp::create(
        b, loc, memref::getTensorTypeFromMemRefType(copy.getType()), copy,
        /*restrict=*/true, /*writable=*/true);
    op.replaceAllUsesWith(castTensor(b, loc, value, op.getType()));
    op.erase();
  }
  for (auto op : opsIn<tosa::VariableWriteOp>(module)) {
    OpBuilder b(op);
    Location loc = op.getLoc();
    TypedValue<MemRefType> global = globalFor(b, op, op.getName());
    Value value =
        castTensor(b, loc, op.getInput1(),
                   memref::getTensorTypeFromMemRefType(global.getType()));
    bufferization::MaterializeInDestinationOp::create(b, loc, value, global)
        .setWritable(true);
    op.erase();
  }
}

Type signless(Type type) {
  if (auto function = dyn_cast<FunctionType>(type)) {
    auto all = [](TypeRange types) {
      return llvm::map_to_vector(types, [](Type t) { return signless(t); });
    };
    return function.clone(all(function.getInputs()),
                          all(function.getResults()));
  }
  if (auto shaped = dyn_cast<ShapedType>(type))
    return shaped.clone(signless(shaped.getElementType()));
  std::optional<Sort> sort = sortOf(type);
  if (!sort || sort->isFloat() || type.isIndex())
    return type;
  return IntegerType::get(type.getContext(), sort->width);
}

ElementsAttr signless(ElementsAttr attribute) {
  auto type = cast<ShapedType>(signless(attribute.getType()));
  if (type == attribute.getType())
    return attribute;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    return DenseResourceElementsAttr::get(type, resource.getRawHandle());
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attribute))
    return DenseElementsAttr::getFromRawBuffer(type, dense.getRawData());
  return DenseElementsAttr::get(type,
                                llvm::to_vector(attribute.getValues<APInt>()));
}

void makeSignless(Operation *op) {
  for (Value result : op->getResults())
    result.setType(signless(result.getType()));
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments())
        argument.setType(signless(argument.getType()));
  for (NamedAttribute named : op->getAttrDictionary()) {
    if (auto type = dyn_cast<TypeAttr>(named.getValue()))
      op->setAttr(named.getName(), TypeAttr::get(signless(type.getValue())));
    else if (auto elements = dyn_cast<ElementsAttr>(named.getValue()))
      op->setAttr(named.getName(), signless(elements));
  }
}

void returnOnly(func::FuncOp function, ValueRange results) {
  Block &body = function.front();
  body.getTerminator()->setOperands(results);
  function.removeResAttrsAttr();
  function.setType(FunctionType::get(
      function.getContext(), function.getArgumentTypes(), results.getTypes()));
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      op.erase();
}

} // namespace tosatv

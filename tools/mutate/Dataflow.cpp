// Changes to which ops there are, and to how they are connected.

#include "tools/mutate/Editor.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Verifier.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv::mutate {

static std::string nameOf(Operation *op) {
  return op->getName().getStringRef().str();
}

static bool computes(Operation *op) {
  return op->getNumOperands() > 0 && op->getNumResults() > 0;
}

/// The `return`, if the function has only one block.
static Operation *exitOf(Editor &editor) {
  Region &body = editor.function.getBody();
  return body.hasOneBlock() && isa<func::ReturnOp>(body.front().back())
             ? &body.front().back()
             : nullptr;
}

/// The results at the top level that are no leaves.
static Value anyIntermediate(Editor &editor) {
  return editor.random.anyOf(editor.values([&](Value value) {
    return value.getParentBlock() == &editor.function.front() &&
           !editor.isLeaf(value);
  }));
}

std::string changeOperands(Editor &editor) {
  Random &random = editor.random;
  Operation *op = random.anyOf(
      editor.ops([](Operation *op) { return op->getNumOperands() > 1; }));
  if (!op)
    return "";
  OpOperand &first = op->getOpOperand(random.pick(op->getNumOperands())),
            &second = op->getOpOperand(random.pick(op->getNumOperands()));
  Value old = first.get();
  editor.touch(op);
  if (&first != &second &&
      getElementTypeOrSelf(old) == getElementTypeOrSelf(second.get())) {
    first.set(second.get());
    second.set(old);
    return fmt::format("operands {} and {} of {} swap",
                       first.getOperandNumber(), second.getOperandNumber(),
                       nameOf(op));
  }
  DominanceInfo dominance(editor.function);
  Value other = random.anyOf(editor.values([&](Value value) {
    return value != old && value.getType() == old.getType() &&
           dominance.properlyDominates(value, op);
  }));
  if (!other)
    return "";
  first.set(other);
  return fmt::format("operand {} of {} becomes {}", first.getOperandNumber(),
                     nameOf(op), editor.nameOf(other));
}

std::string addUse(Editor &editor) {
  Operation *exit = exitOf(editor);
  Value value = anyIntermediate(editor);
  if (!exit || !value || llvm::is_contained(exit->getOperands(), value))
    return "";
  exit->insertOperands(exit->getNumOperands(), value);
  return editor.nameOf(value) + " is returned too";
}

std::string changeLeaf(Editor &editor) {
  Value leaf = editor.random.anyOf(editor.values([&](Value value) {
    return editor.isLeaf(value) && !value.use_empty() &&
           getElementTypeOrSelf(value).isIntOrIndexOrFloat();
  }));
  if (!leaf)
    return "";
  std::string name = editor.nameOf(leaf);
  if (Operation *op = leaf.getDefiningOp()) {
    leaf.replaceAllUsesWith(editor.addArgument(leaf.getType()));
    editor.erase(op);
    return name + " becomes an argument";
  }
  TypedAttr value = editor.anyConstant(leaf.getType());
  if (!value)
    return "";
  leaf.replaceAllUsesWith(editor.addConstant(value));
  return name + " becomes a constant";
}

/// Many rewrites are about an op that is applied twice.
static std::string repeat(Editor &editor, Operation *op) {
  Value result = op->getResult(0);
  auto same = llvm::find(op->getOperandTypes(), result.getType());
  if (same == op->getOperandTypes().end())
    return "";
  OpBuilder builder(op->getContext());
  builder.setInsertionPointAfter(op);
  Operation *again = builder.clone(*op);
  result.replaceAllUsesWith(again->getResult(0));
  again->setOperand(same - op->getOperandTypes().begin(), result);
  editor.touch(again);
  return nameOf(op) + " is applied twice";
}

/// Another op of the same dialect that takes the same operands.
static std::string replaceBySibling(Editor &editor, Operation *op) {
  auto siblings =
      llvm::filter_to_vector(op->getContext()->getRegisteredOperations(),
                             [&](RegisteredOperationName name) {
                               return &name.getDialect() == op->getDialect();
                             });
  editor.random.shuffle(siblings);
  OpBuilder builder(op);
  for (RegisteredOperationName sibling : siblings) {
    if (sibling == op->getName() ||
        sibling.getAttributeNames() != op->getName().getAttributeNames())
      continue;
    OperationState state(op->getLoc(), sibling, op->getOperands(),
                         op->getResultTypes(),
                         op->getAttrDictionary().getValue());
    Operation *other = builder.create(state);
    if (succeeded(verify(other))) {
      op->replaceAllUsesWith(other);
      std::string text = nameOf(op) + " becomes " + nameOf(other);
      editor.erase(op);
      return text;
    }
    other->erase();
  }
  return "";
}

std::string changeOp(Editor &editor) {
  Operation *op = editor.random.anyOf(editor.ops(computes));
  if (!op)
    return "";
  return op->getNumRegions() > 0 || editor.random.oneIn(3)
             ? repeat(editor, op)
             : replaceBySibling(editor, op);
}

std::string returnLess(Editor &editor) {
  Operation *exit = exitOf(editor);
  Value value = anyIntermediate(editor);
  if (!exit || !value)
    return "";
  exit->setOperands(value);
  return "only " + editor.nameOf(value) + " is returned";
}

std::string bypassOp(Editor &editor) {
  Random &random = editor.random;
  Operation *op = random.anyOf(editor.ops([](Operation *op) {
    return !op->hasTrait<OpTrait::IsTerminator>() &&
           !op->hasTrait<OpTrait::ConstantLike>();
  }));
  if (!op)
    return "";
  for (Value result : op->getResults()) {
    SmallVector<Value> alike;
    llvm::copy_if(
        op->getOperands(), std::back_inserter(alike),
        [&](Value operand) { return operand.getType() == result.getType(); });
    result.replaceAllUsesWith(alike.empty() || random.oneIn(3)
                                  ? editor.addArgument(result.getType())
                                  : random.anyOf(alike));
  }
  std::string text = nameOf(op) + " is removed";
  editor.erase(op);
  return text;
}

std::string dropInput(Editor &editor) {
  auto op = cast_if_present<linalg::GenericOp>(
      editor.random.anyOf(editor.ops(llvm::IsaPred<linalg::GenericOp>)));
  if (!op || op.getInputs().empty())
    return "";
  auto number = static_cast<unsigned>(editor.random.pick(op.getNumDpsInputs()));
  if (!op.getBody()->getArgument(number).use_empty())
    return "";
  SmallVector<Attribute> maps(op.getIndexingMaps().getValue());
  maps.erase(maps.begin() + number);
  op.setIndexingMapsAttr(ArrayAttr::get(op.getContext(), maps));
  op.getInputsMutable().erase(number);
  op.getBody()->eraseArgument(number);
  return "an input of linalg.generic is removed";
}

} // namespace tosatv::mutate

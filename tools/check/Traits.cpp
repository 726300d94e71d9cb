#include "tools/check/Traits.h"

#include "semantics/translate/Program.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv {

using Names = std::set<std::string>;

static std::string classOf(Type type) {
  type = getElementTypeOrSelf(type);
  return type.isInteger(1)      ? "bool"
         : isa<FloatType>(type) ? "float"
         : isUnsigned(type)     ? "unsigned"
                                : "integer";
}

/// The types that `op` works on.
static std::string describeTypes(Operation *op) {
  if (op->getNumOperands() == 0 || op->getNumResults() == 0)
    return "";
  std::string from = classOf(op->getOperand(0).getType()),
              to = classOf(op->getResult(0).getType());
  return from == to ? from : from + " to " + to;
}

static bool hasConstantOperands(Operation *op) {
  return llvm::all_of(op->getOperands(), [](Value operand) {
    Operation *source = operand.getDefiningOp();
    return source && source->hasTrait<OpTrait::ConstantLike>();
  });
}

/// The names of the ops of `first` that are such, and that `second` lacks.
static Names onlyIn(Operation *first, Operation *second,
                    function_ref<bool(Operation *)> isSuch) {
  Names names;
  first->walk([&](Operation *op) {
    if (isSuch(op))
      names.insert(op->getName().getStringRef().str());
  });
  if (second)
    second->walk([&](Operation *op) {
      names.erase(op->getName().getStringRef().str());
    });
  return names;
}

/// A rewrite of structured ops has a case for each op that it makes, and may
/// overlook any op of a payload.
static void describeStructure(Operation *before, Operation *after,
                              std::vector<std::string> &parts) {
  auto isPayload = [](Operation *op) {
    return isa<linalg::GenericOp>(op->getParentOp()) &&
           op->getNumOperands() == 1 && op->getNumResults() == 1;
  };
  if (!after ||
      onlyIn(before, nullptr, llvm::IsaPred<linalg::LinalgOp>).empty())
    return;
  if (Names made = onlyIn(after, before, llvm::IsaPred<linalg::LinalgOp>);
      !made.empty())
    parts.push_back("makes " + llvm::join(made, " "));
  if (Names lost = onlyIn(before, after, isPayload); !lost.empty())
    parts.push_back("loses " + llvm::join(lost, " "));
}

std::string traitsOfStep(const Blame &blame, FunctionOpInterface before,
                         FunctionOpInterface after) {
  std::vector<std::string> parts;
  Operation *last = nullptr;
  before->walk([&](Operation *op) {
    if (op->getName().getStringRef() == blame.op)
      last = op;
  });
  // A folder or a lowering has a case for each kind of element.
  if (last && blame.step != Blame::Step::Pattern &&
      (blame.kind == Mismatch::Value || blame.kind == Mismatch::Poison) &&
      !isa<linalg::LinalgOp>(last) && !describeTypes(last).empty())
    parts.push_back(describeTypes(last));
  describeStructure(before, after, parts);
  return llvm::join(parts, ", ");
}

std::string traitsOfFunction(FunctionOpInterface before,
                             FunctionOpInterface after) {
  Names types;
  before->walk([&](Operation *op) {
    if (std::string text = describeTypes(op); !text.empty())
      types.insert((hasConstantOperands(op) ? "constant " : "") + text);
  });
  std::vector<std::string> parts(types.begin(), types.end());
  describeStructure(before, after, parts);
  return llvm::join(parts, ", ");
}

} // namespace tosatv

#include "semantics/core/Reductions.h"

#include "semantics/core/Tensor.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace mlir::arith;

namespace tosatv {

static bool takesBoth(ValueRange operands, Block &block) {
  return operands.size() == 2 &&
         std::is_permutation(operands.begin(), operands.end(),
                             block.args_begin());
}

/// The usual combiners need no check, which would stand in a replay's way.
static bool isUsual(Block &block) {
  Operation *op = block.getTerminator()->getOperand(0).getDefiningOp();
  if (!op)
    return false;
  if (auto choice = dyn_cast<SelectOp>(op)) {
    auto test = choice.getCondition().getDefiningOp<CmpIOp>();
    return test && test.getPredicate() != CmpIPredicate::eq &&
           test.getPredicate() != CmpIPredicate::ne &&
           takesBoth(test.getOperands(), block) &&
           takesBoth(choice.getOperands().drop_front(), block);
  }
  // Whether a sum overflows depends on its order.
  if (auto flags = dyn_cast<ArithIntegerOverflowFlagsInterface>(op);
      flags && (flags.hasNoSignedWrap() || flags.hasNoUnsignedWrap()))
    return false;
  return takesBoth(op->getOperands(), block) &&
         isa<AddIOp, MulIOp, AndIOp, OrIOp, XOrIOp, MinSIOp, MinUIOp, MaxSIOp,
             MaxUIOp, AddFOp, MulFOp, MinimumFOp, MaximumFOp, MinNumFOp,
             MaxNumFOp, index::AddOp, index::MulOp>(op);
}

static Term alike(Term x, Term y) {
  return select(isPoison(x) | isPoison(y), eq(isPoison(x), isPoison(y)),
                same(x, y));
}

void requireAnyOrder(Translator &b, Region &combiner) {
  StringRef rule = "a parallel reduction must be associative and commutative";
  Block &block = combiner.front();
  if (!llvm::all_of(block,
                    [](Operation &op) { return isMemoryEffectFree(&op); }))
    return b.requireSufficient(b.boolean(false), rule);
  // Being speculatable is not enough: `tensor.extract` is, and has a check.
  if (isUsual(block) &&
      llvm::all_of(block.without_terminator(), [](Operation &op) {
        return isa_and_nonnull<ArithDialect, index::IndexDialect>(
                   op.getDialect()) &&
               isSpeculatable(&op);
      }))
    return;
  std::optional<Sort> sort = sortOf(block.getArgument(0).getType());
  // What an iteration defines may differ from one use of the combiner to the
  // next.
  bool seesIteration = false;
  combiner.walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      seesIteration |= operand.getParentRegion() == combiner.getParentRegion();
  });
  if (!sort || seesIteration)
    return b.requireSufficient(b.boolean(false), rule);

  auto lawsOn = [&](Term x, Term y, Term z) {
    auto combine = [&](Term u, Term v) { return runPure(b, combiner, {u, v}); };
    Term xy = combine(x, y);
    return alike(xy, combine(y, x)) &
           alike(combine(xy, z), combine(x, combine(y, z)));
  };
  // Any operands, poison too. Both sides take the same ones, so that the laws
  // of a combiner in `before` show those of its like in `after`.
  std::string type;
  llvm::raw_string_ostream(type) << block.getArgument(0).getType();
  auto operand = [&](StringRef name) {
    return poisonIf(b.unknown(name + " is poison", b.boolean(false)),
                    b.unknown(name + " of type " + type, b.constant(*sort, 0)));
  };
  Term always, onSample;
  std::vector<Term> checks = b.collectChecks([&] {
    always = lawsOn(operand("x"), operand("y"), operand("z"));
    onSample = lawsOn(b.constant(*sort, 1), b.constant(*sort, 2),
                      b.constant(*sort, 4));
  });
  // The combiner's own checks may pass in one order only.
  if (!checks.empty())
    return b.requireSufficient(b.boolean(false), rule);
  b.require(onSample, rule);
  b.require(always, rule);
}

} // namespace tosatv

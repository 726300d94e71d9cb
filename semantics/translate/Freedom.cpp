#include "semantics/translate/Freedom.h"

#include "semantics/term/Arithmetic.h"

#include "mlir/Interfaces/LoopLikeInterface.h"

#include <cmath>

namespace tosatv {

Term withAnyNaN(Term x) {
  Sort sort = x.sort();
  bool hasSeveral = sort.isFloat() && !x.context().isOverReals &&
                    isNaN(sort, fromDouble(sort, NAN) ^ sort.signBit());
  return hasSeveral ? apply(Op::Quiet, x) : x;
}

Term anyValue(Translator &b, const llvm::Twine &description, Term usual,
              ArrayRef<Term> operands, FastMath permits) {
  std::set<uint64_t> inputs;
  for (const Object &operand : b[b.op()->getOperands()])
    inputs.insert(operand.data.id());
  Program::Site site = b.calls;
  site.push_back(b.op());
  b.program.looseOps[description.str()][inputs].insert(site);
  Terms parts{usual};
  llvm::append_range(parts, operands);
  return b.context.build(
      Op::Loose, usual.sort(), parts,
      permits.payloadFor(b.workspace.opaqueFunction(description.str())));
}

static bool isInLoop(const Program::Site &site) {
  return llvm::any_of(site, [](mlir::Operation *op) {
    return op->getParentOfType<mlir::LoopLikeOpInterface>();
  });
}

llvm::StringMap<size_t> countLooseTwins(const Program &program, Side side) {
  llvm::StringMap<size_t> counts;
  for (const auto &[description, byInputs] : program.looseOps)
    for (const auto &[inputs, sites] : byInputs) {
      size_t &count = counts[description];
      bool repeats = side == Side::Before && llvm::any_of(sites, isInLoop);
      count = llvm::SaturatingAdd(count, repeats ? SIZE_MAX : sites.size() - 1);
    }
  return counts;
}

/// What keeps the choices of the current op apart. Ops of one kind share them,
/// so that one op of `before` can follow the copies that tiling or unrolling
/// makes of it. With nothing to follow them, the ops of `after` share none.
static std::string variantOf(Translator &b) {
  auto isFreeZeroOfBefore = [](const Symbol &symbol) {
    return symbol.kind == Symbol::Choice && symbol.side == Side::Before &&
           symbol.knob == Knob::OrderedZeros;
  };
  if (b.side == Side::Before ||
      llvm::any_of(b.workspace.symbols, isFreeZeroOfBefore))
    return "";
  return " #" + std::to_string(b.workspace.symbols.size());
}

/// What `op` gives for operands that compare equal, in each of the four ways.
static Term freeTie(Translator &b, Op op, Term x, Term y) {
  std::string variant = variantOf(b);
  // Canonicalization commutes just these ops, so they must choose apart.
  if (x.isConst() && !y.isConst() &&
      b.op()->hasTrait<mlir::OpTrait::IsCommutative>()) {
    std::swap(x, y);
    variant += " with its constant moved last";
  }
  auto orders = [&](const std::string &which) {
    return b.workspace.choice(b.side, Knob::OrderedZeros,
                              b.op()->getName().getStringRef(), /*likely=*/true,
                              which);
  };
  Term ordersRising = orders(variant);
  Term ordersFalling = orders(variant + " with swapped operands");
  bool isMax = op == Op::Max;
  return select(ordersRising,
                select(ordersFalling, apply(op, x, y), isMax ? y : x),
                select(ordersFalling, isMax ? x : y,
                       apply(isMax ? Op::Min : Op::Max, x, y)));
}

Term floatExtreme(Translator &b, Op op, Term x, Term y, Zeros zeros,
                  bool ignoresNaN) {
  auto mayBeZero = [](Term operand) {
    return !operand.isConst() ||
           toDouble(operand.sort(), operand.payload()) == 0;
  };
  Term result = apply(op, x, y);
  if (b.context.isOverReals)
    return result;
  if (zeros != Zeros::Ordered && mayBeZero(x) && mayBeZero(y)) {
    Term byPosition = op == Op::Max ? x : y;
    result = select(eq(x, y),
                    zeros == Zeros::Free ? freeTie(b, op, x, y) : byPosition,
                    result);
  }
  return ignoresNaN
             ? withAnyNaN(select(isNaN(y), x, select(isNaN(x), y, result)))
             : result;
}

} // namespace tosatv

// What a structured op promises by calling a loop parallel: that no iteration
// of it depends on another, through an output or through memory.

#include "semantics/linalg/Structured.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using linalg::LinalgOp;

namespace tosatv {

/// Leaves aside what the op's regions do.
static bool mayWrite(Operation *op) {
  if (isa<cf::AssertOp>(op))
    return false;
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
        op, call.getCalleeAttr());
    return callee.isExternal() ||
           !llvm::all_of(callee.getOps(), [](Operation &inner) {
             return isMemoryEffectFree(&inner);
           });
  }
  return isa<MemoryEffectOpInterface>(op)
             ? hasEffect<MemoryEffects::Write, MemoryEffects::Free>(op)
             : !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
}

/// Whether memory may carry a dependence that the maps do not show.
bool StructuredOp::mayRace(ArrayRef<Object> memrefs) {
  Objects touched(memrefs);
  bool isUnclear = false;
  op.getBlock()->walk([&](Operation *nested) {
    isUnclear |= mayWrite(nested);
    for (Value operand : nested->getOperands()) {
      if (!isa<BaseMemRefType>(operand.getType()))
        continue;
      if (op->isAncestor(operand.getParentBlock()->getParentOp()))
        isUnclear = true;
      else
        touched.push_back(b[operand]);
    }
  });
  return isUnclear || llvm::any_of(inits(), [&](size_t n) {
           return outputsRepeat ||
                  llvm::count_if(touched, [&](const Object &other) {
                    return b.memory.mayOverlap(memrefs[n], other);
                  }) > 1;
         });
}

/// Compares the iterations of the parallel loops, each with all its reductions.
void StructuredOp::requireNoRace(ArrayRef<Object> memrefs,
                                 function_ref<void(Indices)> body) {
  auto isParallel =
      llvm::map_to_vector(op.getIteratorTypesArray(), [](auto type) {
        return type == utils::IteratorType::parallel;
      });
  Shape outerBounds, innerBounds;
  for (auto [bound, isOuter] : llvm::zip_equal(bounds, isParallel))
    (isOuter ? outerBounds : innerBounds).push_back(bound);
  auto iteration = [&](Indices outer) {
    if (innerBounds.empty())
      return body(outer);
    b.loop(innerBounds, memrefs, [&](Indices inner, ArrayRef<Object> state) {
      Terms point;
      Indices rest = outer;
      for (bool isOuter : isParallel)
        point.push_back((isOuter ? rest : inner).consume_front());
      body(point);
      return Objects(state);
    });
  };
  // `requireParallel` lets such iterations write one value, so that a race
  // among them shows nothing.
  bool sharesElements =
      llvm::any_of(inits(), [&](size_t n) { return !loopsSharing(n).empty(); });
  b.when(sharesElements ? b.doubt() : b.boolean(true),
         [&] { b.memory.requireNoRace(outerBounds, memrefs, iteration); });
}

bool StructuredOp::variesAlong(Value value, unsigned loop) {
  return llvm::any_of(sourcesOf(value), [&](Value source) {
    if (auto index = source.getDefiningOp<linalg::IndexOp>())
      return index.getDim() == loop && index->getParentOfType<LinalgOp>() == op;
    auto argument = dyn_cast<BlockArgument>(source);
    return argument && argument.getOwner() == op.getBlock() &&
           maps[argument.getArgNumber()].isFunctionOfDim(loop);
  });
}

/// Iterations of the parallel loop `d` that write one element of output `n`
/// carry a dependence, unless they all write the same value and none reads it.
void StructuredOp::requireIndependent(size_t n, unsigned d) {
  // Where `d` moves the element, other loops that do so can make up for it.
  bool moves = maps[n].isFunctionOfDim(d), varies = false;
  for (unsigned other = 0; other < bounds.size(); ++other)
    if (other == d || (moves && maps[n].isFunctionOfDim(other)))
      varies |= variesAlong(yielded(n), other);
  bool isRead = llvm::any_of(inits(), [&](size_t reader) {
    return sourcesOf(yielded(reader)).contains(argumentOf(n));
  });
  if (yielded(n) == argumentOf(n))
    return;
  // A check may read the element though no result does.
  bool mayBeRead = isRead || (!argumentOf(n).use_empty() &&
                              (!isFunctional() || bodyHasChecks()));
  if (!varies && !mayBeRead)
    return;

  // The values are known beforehand if they come from no running output.
  bool isKnown =
      !mayBeRead && isFunctional() && llvm::all_of(inits(), [&](size_t other) {
        return maps[other].isPermutation() ||
               !sourcesOf(yielded(n)).contains(argumentOf(other));
      });
  Tensor written;
  if (isKnown)
    b.collectChecks([&] {
      written = b.tensor(bounds, [&](Indices point) {
        return runBody(point, [&](size_t m) {
          Tensor value = operands[m].view ? b.memory.contentsOf(operands[m])
                                          : Tensor(operands[m]);
          return Terms{value(indexOf(m, point))};
        })[n - firstInit];
      });
    });
  StringRef rule = "a parallel loop must not carry a dependence";
  auto require = [&](Term areApart, Indices one, Indices other) {
    if (isKnown)
      b.require(
          select(areApart, b.boolean(true), same(written(one), written(other))),
          rule);
    else if (isRead)
      b.require(areApart, rule);
    else
      b.requireSufficient(areApart, rule);
  };

  if (moves) {
    b.forAll(bounds, [&](Indices one) {
      b.forAll(bounds, [&](Indices other) {
        require(eq(one[d], other[d]) |
                    ~allEqual(b.context, indexOf(n, one), indexOf(n, other)),
                one, other);
      });
    });
  } else if (isKnown) {
    b.forAll(bounds, [&](Indices point) {
      Terms first(point);
      first[d] = b.index(0);
      require(eq(point[d], 0), point, first);
    });
  } else {
    Term isAlone = eq(bounds[d], 1);
    for (Term bound : bounds)
      isAlone = isAlone | eq(bound, 0);
    require(isAlone, {}, {});
  }
}

/// The parallel loops whose iterations may write one element of output `n`.
SmallVector<unsigned> StructuredOp::loopsSharing(size_t n) {
  SmallVector<unsigned> loops;
  for (auto [d, iterator] : llvm::enumerate(op.getIteratorTypesArray()))
    if (iterator == utils::IteratorType::parallel && !bounds[d].isValue(1) &&
        !llvm::is_contained(maps[n].getResults(),
                            getAffineDimExpr(d, op.getContext())))
      loops.push_back(d);
  return loops;
}

void StructuredOp::requireParallel() {
  for (size_t n : inits())
    for (unsigned d : loopsSharing(n))
      requireIndependent(n, d);
}

} // namespace tosatv

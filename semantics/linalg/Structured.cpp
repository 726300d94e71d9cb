// One meaning for every structured Linalg op, from its maps and its region.

#include "semantics/core/Affine.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Freedom.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using linalg::LinalgOp;

namespace tosatv {
namespace {

class StructuredOp {
public:
  StructuredOp(Translator &b, LinalgOp op)
      : b(b), op(op), maps(op.getIndexingMapsArray()),
        operands(b[op->getOperands()]), firstInit(op.getNumDpsInputs()) {}

  Objects translate();

private:
  void findBounds();
  bool isFunctional();
  Tensor valueOf(size_t operand);
  Terms indexOf(size_t operand, Indices point) {
    return applyAffineMap(b, maps[operand], point, /*wraps=*/false);
  }
  Terms runBody(Indices point, function_ref<Term(size_t operand)> element);
  SmallVector<Tensor, 2> asFolds(ArrayRef<Tensor> values,
                                 ArrayRef<size_t> group);
  void asLoops(ArrayRef<Object> memrefs);
  bool mayRace(ArrayRef<Object> memrefs);
  void requireNoRace(ArrayRef<Object> memrefs,
                     function_ref<void(Indices)> body);
  SmallVector<unsigned> loopsSharing(size_t init);
  void requireParallel();
  void requireIndependent(size_t init, unsigned loop);
  bool bodyHasChecks();
  Term reaches(size_t operand);

  /// The values in the region, and from outside it, that `value` is made from.
  llvm::DenseSet<Value> sourcesOf(Value value);
  bool variesAlong(Value value, unsigned loop);
  Value yielded(size_t init) {
    return op.getBlock()->getTerminator()->getOperand(init - firstInit);
  }
  Value argumentOf(size_t operand) {
    return op.getBlock()->getArgument(operand);
  }
  auto inits() { return llvm::seq(firstInit, operands.size()); }

  Translator &b;
  LinalgOp op;
  SmallVector<AffineMap> maps;
  Objects operands;
  size_t firstInit;
  Shape bounds;
};

} // namespace

/// A loop takes its bound from the first dimension that it alone indexes.
void StructuredOp::findBounds() {
  bounds.resize(op.getNumLoops());
  for (auto [map, operand] : llvm::zip_equal(maps, operands)) {
    if (map.getNumSymbols() != 0)
      b.unsupported("a symbol in an indexing map");
    b.requireStatically(map.getNumResults() == operand.rank(),
                        "an operand must have its map's rank");
    for (auto [expr, size] : llvm::zip_equal(map.getResults(), operand.shape)) {
      auto dim = dyn_cast<AffineDimExpr>(expr);
      if (!dim)
        continue;
      Term &bound = bounds[dim.getPosition()];
      if (bound && bound != size)
        b.require(eq(bound, size), "the operands' sizes must agree");
      if (!bound || size.isConst())
        bound = size;
    }
  }
  if (llvm::is_contained(bounds, Term()))
    b.unsupported("a loop that no operand bounds");

  // A sum of loop indices is least and greatest at corners of the domain.
  Term runs = b.boolean(true);
  for (Term bound : bounds)
    runs = runs & (bound > 0);
  for (size_t n = 0; n < operands.size(); ++n)
    for (size_t d = 0; d < operands[n].rank(); ++d) {
      AffineExpr expr = maps[n].getResult(d);
      if (isa<AffineDimExpr>(expr))
        continue;
      auto check = [&](Indices point) {
        b.require(
            inBounds(applyAffineMap(b, maps[n].getSubMap(d), point, false)[0],
                     operands[n].shape[d]),
            "an indexing map must stay in bounds");
      };
      bool grows = expr.isPureAffine();
      expr.walk([&](AffineExpr part) {
        auto number = dyn_cast<AffineConstantExpr>(part);
        grows &= part.getKind() != AffineExprKind::Mod &&
                 !(number && number.getValue() < 0);
      });
      Terms last;
      for (Term bound : bounds)
        last.push_back(bound - 1);
      if (grows)
        b.when(runs, [&] { check(last); });
      else
        b.forAll(bounds, check);
    }
}

llvm::DenseSet<Value> StructuredOp::sourcesOf(Value value) {
  llvm::DenseSet<Value> sources;
  SmallVector<Value> pending{value};
  while (!pending.empty()) {
    Value next = pending.pop_back_val();
    Operation *producer = next.getDefiningOp();
    if (sources.insert(next).second && producer &&
        op->isProperAncestor(producer))
      producer->walk([&](Operation *nested) {
        llvm::append_range(pending, nested->getOperands());
        sources.insert_range(nested->getResults());
      });
  }
  return sources;
}

Terms StructuredOp::runBody(Indices point, function_ref<Term(size_t)> element) {
  Objects arguments;
  for (BlockArgument argument : op.getBlock()->getArguments()) {
    size_t n = argument.getArgNumber();
    if (!isa<ShapedType>(op->getOperand(n).getType()))
      arguments.push_back(operands[n]);
    else
      arguments.push_back(argument.use_empty()
                              ? b.context.poison(b.elementOf(argument))
                              : element(n));
  }
  b.loopIndices[op] = Terms(point);
  llvm::SaveAndRestore outer(b.iteration);
  llvm::append_range(b.iteration, point);
  Terms results;
  for (const Object &result : b.run(op->getRegion(0), arguments))
    results.push_back(result.data);
  return results;
}

/// Whether no iteration can see, through memory, what another one wrote.
bool StructuredOp::isFunctional() {
  bool pure = llvm::all_of(*op.getBlock(), [](Operation &nested) {
    return isMemoryEffectFree(&nested);
  });
  for (size_t n : inits())
    for (size_t other = 0; other < operands.size(); ++other) {
      pure &= !Memory::mayOverlapItself(operands[n]);
      bool inPlace = other < firstInit &&
                     operands[n].view == operands[other].view &&
                     maps[n] == maps[other] && maps[n].isPermutation();
      pure &= other == n || inPlace ||
              !Memory::mayOverlap(operands[n], operands[other]);
    }
  return pure;
}

/// Whether the loops that do not index `operand` run at all.
Term StructuredOp::reaches(size_t operand) {
  Term runs = b.boolean(true);
  for (auto [d, bound] : llvm::enumerate(bounds))
    if (!llvm::is_contained(maps[operand].getResults(),
                            getAffineDimExpr(d, op.getContext())))
      runs = runs & (bound > 0);
  return runs;
}

/// Being speculatable does not tell: `tensor.extract` is, and has a check.
bool StructuredOp::bodyHasChecks() {
  Terms point;
  for (Term bound : bounds)
    point.push_back(b.context.variable(bound.sort()));
  return !b.collectChecks([&] {
             runBody(point, [&](size_t n) {
               return b.context.variable(b.elementOf(argumentOf(n)));
             });
           }).empty();
}

Tensor StructuredOp::valueOf(size_t n) {
  const Object &operand = operands[n];
  if (!operand.view)
    return operand;
  if (argumentOf(n).use_empty())
    return b.memory.contentsOf(operand);
  if (maps[n].isProjectedPermutation() || !b.memory.isComparingIterations())
    return b.memory.load(operand, reaches(n));
  // An element that the map skips is not read, and so is in no race.
  b.loop(bounds, operand, [&](Indices point, ArrayRef<Object> state) {
    b.memory.load(operand, indexOf(n, point));
    return Objects(state);
  });
  return b.memory.contentsOf(operand);
}

/// The outputs in `group`, which share a map. Each element folds over the
/// loops that its index does not fix, and skips points that write elsewhere.
SmallVector<Tensor, 2> StructuredOp::asFolds(ArrayRef<Tensor> values,
                                             ArrayRef<size_t> group) {
  size_t lead = group.front();
  return b.tensors(values[lead].shape, [&](Indices element) {
    Terms point(bounds.size()), freeBounds, initial;
    for (auto [expr, i] : llvm::zip_equal(maps[lead].getResults(), element))
      if (auto dim = dyn_cast<AffineDimExpr>(expr))
        point[dim.getPosition()] = i;
    for (auto [i, bound] : llvm::zip_equal(point, bounds))
      if (!i)
        freeBounds.push_back(bound);
    for (size_t n : group)
      initial.push_back(values[n](element));

    return b.fold(
        freeBounds, initial, [&](ArrayRef<Term> current, Indices free) {
          for (Term &i : point)
            i = i ? i : free.consume_front();
          Term writesHere = allEqual(b.context, indexOf(lead, point), element);
          Terms results, next;
          b.when(writesHere, [&] {
            results = runBody(point, [&](size_t n) {
              const auto *member = llvm::find(group, n);
              return member != group.end() ? current[member - group.begin()]
                                           : values[n](indexOf(n, point));
            });
          });
          for (auto [n, old] : llvm::zip_equal(group, current))
            next.push_back(select(writesHere, results[n - firstInit], old));
          return next;
        });
  });
}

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
           return Memory::mayOverlapItself(memrefs[n]) ||
                  llvm::count_if(touched, [&](const Object &other) {
                    return Memory::mayOverlap(memrefs[n], other);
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

/// The plain loop nest, on buffers.
void StructuredOp::asLoops(ArrayRef<Object> memrefs) {
  auto body = [&](Indices point) {
    Terms results = runBody(point, [&](size_t n) {
      Terms index = indexOf(n, point);
      return memrefs[n].view ? b.memory.load(memrefs[n], index)
                             : memrefs[n](index);
    });
    for (size_t n : inits())
      b.memory.store(memrefs[n], indexOf(n, point), results[n - firstInit]);
  };
  if (op.getNumParallelLoops() > 0 && mayRace(memrefs))
    requireNoRace(memrefs, body);
  b.loop(bounds, memrefs, [&](Indices point, ArrayRef<Object> state) {
    body(point);
    return Objects(state);
  });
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
          return value(indexOf(m, point));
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

Objects StructuredOp::translate() {
  findBounds();
  requireParallel();

  // Outputs with one map are computed together. They cannot follow the running
  // value of an output with another map.
  llvm::MapVector<AffineMap, SmallVector<size_t>> groups;
  bool functional = isFunctional() && !inits().empty();
  for (size_t n : inits()) {
    groups[maps[n]].push_back(n);
    // Only a projection ties the sizes of the outputs that share it.
    functional &=
        maps[n].isProjectedPermutation() ||
        (operands[n].shape == operands[groups[maps[n]].front()].shape &&
         !(operands[n].view && b.memory.isComparingIterations()));
    for (size_t other : inits())
      if (functional && maps[other] != maps[n] && !maps[other].isPermutation())
        functional = !sourcesOf(yielded(n)).contains(argumentOf(other)) &&
                     (argumentOf(other).use_empty() || !bodyHasChecks());
  }

  Objects results(operands);
  if (functional) {
    SmallVector<Tensor> values;
    for (size_t n = 0; n < operands.size(); ++n)
      values.push_back(valueOf(n));
    for (auto &[map, group] : groups)
      for (auto [n, value] : llvm::zip_equal(group, asFolds(values, group))) {
        results[n] = value;
        if (operands[n].view)
          b.memory.store(operands[n], value, reaches(n));
      }
  } else {
    for (size_t n : inits())
      if (!operands[n].view)
        results[n] = b.memory.allocate(operands[n], Buffer::Stack);
    asLoops(results);
    for (size_t n : inits())
      results[n] = b.memory.contentsOf(results[n]);
  }

  Objects tensors;
  for (size_t n : inits())
    if (!operands[n].view)
      tensors.push_back(results[n]);
  return tensors;
}

static void addStructuredOp(OpTable &ops, StringRef name,
                            ArrayRef<StringRef> attributes) {
  OpInfo &info = ops.add(
      name, "linalg dialect, structured", [](Translator &b, Operation *op) {
        return StructuredOp(b, cast<LinalgOp>(op)).translate();
      });
  // An op's maps are made from the first three.
  for (StringRef key : attributes)
    if (key == "indexing_maps" || key == "strides" || key == "dilations")
      info.attributes[key] = "";
    else if (key == "cast")
      info.attributes[key] = "the region says it";
}

template <typename... OpTypes> static void addStructured(OpTable &ops) {
  (addStructuredOp(ops, OpTypes::getOperationName(),
                   OpTypes::getAttributeNames()),
   ...);
}

/// exp(x - max) / sum, along one dimension.
static Objects softmax(Translator &b, linalg::SoftmaxOp op) {
  Object input = b[op.getInput()], output = b[op.getOutput()];
  b.requireSameShape(input.shape, output.shape,
                     "the operands must have one shape");
  if (input.view != output.view)
    b.requireSufficient(b.boolean(!Memory::mayOverlap(input, output)),
                        "the operands must not overlap in part");
  if (Memory::mayOverlapItself(output))
    b.unsupported("an output whose stride may be 0");
  Tensor x = input.view ? b.memory.load(input) : input;
  if (x.element().kind != Sort::Float)
    b.unsupported("a type that is not a float");
  size_t axis = op.getDimension();
  Shape rows = x.shape;
  rows[axis] = b.index(1);
  auto with = [&](Indices i, Term position) {
    Terms index(i);
    index[axis] = position;
    return index;
  };
  auto reduce = [&](const Tensor &values, double init,
                    function_ref<Term(Term, Term)> step) {
    return b.tensor(rows, [&](Indices i) {
      return b.fold(x.shape[axis], b.real(x.element(), init),
                    [&](Term acc, Indices k) {
                      return step(values(with(i, k[0])), acc);
                    });
    });
  };
  double none = hasNaN(x.element()) ? NAN : -INFINITY;
  Tensor greatest = reduce(x, none, [&](Term value, Term acc) {
    return floatExtreme(b, Op::Max, value, acc, Zeros::Free,
                        /*ignoresNaN=*/true);
  });
  Tensor powers = b.tensor(x.shape, [&](Indices i) {
    return math(MathFunction::Exp, x(i) - greatest(with(i, b.index(0))));
  });
  Tensor sum = reduce(powers, 0, std::plus<>());
  Tensor result = b.tensor(
      x.shape, [&](Indices i) { return powers(i) / sum(with(i, b.index(0))); });
  if (!output.view)
    return {result};
  b.memory.store(output, result);
  return {};
}

void addLinalgStructuredOps(OpTable &ops) {
  addStructured<
#define GET_OP_LIST
#include "mlir/Dialect/Linalg/IR/LinalgStructuredOps.cpp.inc"
      >(ops);
  StringRef section = "linalg dialect";
  ops.add(section, [](Translator &b, linalg::IndexOp op) {
    return fromIndex(
        b.loopIndices.at(op->getParentOfType<LinalgOp>())[op.getDim()]);
  });
  ops.add(section, softmax);
  ops.addTerminators<linalg::YieldOp>(section);

  ops.reads<linalg::IndexOp>({"dim"});
  ops.reads<linalg::SoftmaxOp>({"dimension"});
  ops.reads<linalg::GenericOp>({"iterator_types"});
  ops.reads<linalg::BroadcastOp, linalg::ReduceOp>({"dimensions"});
  ops.reads<linalg::TransposeOp>({"permutation"});
  ops.waives<linalg::ElementwiseOp>("kind", "the region says it");
  ops.waives<linalg::GenericOp>("doc", "it is a comment");
  ops.waives<linalg::GenericOp>("library_call",
                                "it names a function that does the same");
}

} // namespace tosatv

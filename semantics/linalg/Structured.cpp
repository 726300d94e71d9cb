#include "semantics/linalg/Structured.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using linalg::LinalgOp;

namespace tosatv {

/// A loop takes its bound from the first dimension that it alone indexes.
void StructuredOp::findBounds() {
  bounds.resize(op.getNumLoops());
  for (auto [n, map] : llvm::enumerate(maps)) {
    Indices shape = partsOf(n).shapeOf(operands[n]);
    if (map.getNumSymbols() != 0)
      b.unsupported("a symbol in an indexing map");
    b.requireStatically(map.getNumResults() == shape.size(),
                        "an operand must have its map's rank");
    for (auto [expr, size] : llvm::zip_equal(map.getResults(), shape)) {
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
    for (size_t d = 0; d < maps[n].getNumResults(); ++d) {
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

Terms StructuredOp::runBody(Indices point,
                            function_ref<Terms(size_t)> element) {
  Objects arguments;
  for (BlockArgument argument : op.getBlock()->getArguments()) {
    size_t n = argument.getArgNumber();
    Parts parts = partsOf(n);
    if (argument.getType() == op->getOperand(n).getType())
      arguments.push_back(operands[n]);
    else
      arguments.push_back(
          parts.join(argument.use_empty()
                         ? Terms(parts.size(), b.context.poison(parts.sort))
                         : element(n)));
  }
  b.loopIndices[op] = Terms(point);
  llvm::SaveAndRestore outer(b.iteration);
  llvm::append_range(b.iteration, point);
  Terms results;
  for (Objects yielded = b.run(op->getRegion(0), arguments);
       auto [n, result] : llvm::zip(inits(), yielded))
    results.append(partsOf(n).at(result));
  return results;
}

/// Whether no iteration can see, through memory, what another one wrote.
bool StructuredOp::isFunctional() {
  bool pure =
      !outputsRepeat && llvm::all_of(*op.getBlock(), [](Operation &nested) {
        return isMemoryEffectFree(&nested);
      });
  for (size_t n : inits())
    for (size_t other = 0; other < operands.size(); ++other) {
      bool inPlace = other < firstInit &&
                     operands[n].view == operands[other].view &&
                     maps[n] == maps[other] && maps[n].isPermutation();
      pure &= other == n || inPlace ||
              !b.memory.mayOverlap(operands[n], operands[other]);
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
               Terms parts(partsOf(n).size());
               for (Term &part : parts)
                 part = b.context.variable(partsOf(n).sort);
               return parts;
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
  Indices shape = partsOf(lead).shapeOf(values[lead]);
  // A list of outputs has the parts of each in turn.
  auto partsIn = [&](auto list, ArrayRef<size_t> outputs, size_t n) {
    for (; outputs.front() != n; outputs.consume_front())
      list = list.drop_front(partsOf(outputs.front()).size());
    return list.take_front(partsOf(n).size());
  };
  auto allOutputs = llvm::to_vector(inits());
  SmallVector<Tensor, 2> folds = b.tensors(shape, [&](Indices element) {
    Terms point(bounds.size()), freeBounds, initial;
    for (auto [expr, i] : llvm::zip_equal(maps[lead].getResults(), element))
      if (auto dim = dyn_cast<AffineDimExpr>(expr))
        point[dim.getPosition()] = i;
    for (auto [i, bound] : llvm::zip_equal(point, bounds))
      if (!i)
        freeBounds.push_back(bound);
    for (size_t n : group)
      initial.append(partsOf(n).at(values[n], element));

    return b.fold(
        freeBounds, initial, [&](ArrayRef<Term> current, Indices free) {
          for (Term &i : point)
            i = i ? i : free.consume_front();
          Term writesHere = allEqual(b.context, indexOf(lead, point), element);
          Terms results, next;
          b.when(writesHere, [&] {
            results = runBody(point, [&](size_t n) {
              return llvm::is_contained(group, n)
                         ? Terms(partsIn(current, group, n))
                         : partsOf(n).at(values[n], indexOf(n, point));
            });
          });
          for (size_t n : group)
            llvm::append_range(next, partsIn(Indices(results), allOutputs, n));
          for (auto [result, old] : llvm::zip_equal(next, current))
            result = select(writesHere, result, old);
          return next;
        });
  });
  return llvm::map_to_vector<2>(group, [&](size_t n) {
    return partsOf(n).join(shape, partsIn(ArrayRef(folds), group, n));
  });
}

/// The plain loop nest, on buffers.
void StructuredOp::asLoops(ArrayRef<Object> memrefs) {
  auto body = [&](Indices point) {
    Terms results = runBody(point, [&](size_t n) {
      Terms index = indexOf(n, point);
      return Terms{memrefs[n].view ? b.memory.load(memrefs[n], index)
                                   : memrefs[n](index)};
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

Objects StructuredOp::translate() {
  for (BlockArgument argument : op.getBlock()->getArguments())
    if (VectorType vector = vectorIn(argument.getType());
        !isSupported(argument.getType()) || (vector && vector.isScalable()))
      b.unsupported("this type of element");
  findBounds();
  // Calls from its iterations would come in any order.
  if (b.side == Side::After && op.getNumParallelLoops() > 0 &&
      b.outside.isReachedFrom(op))
    b.requireSufficient(b.boolean(false), "a parallel loop must not call out");
  Term repeats = b.boolean(false);
  for (size_t n : inits())
    repeats = orElse(repeats, b.memory.mayOverlapItself(operands[n]));
  auto computeWhere = [&](bool doRepeat) {
    outputsRepeat = doRepeat;
    return compute();
  };
  return b.branch(
      repeats, [&] { return computeWhere(true); },
      [&] { return computeWhere(false); });
}

Objects StructuredOp::compute() {
  // Only folds take elements apart.
  bool hasParts =
      !llvm::all_of(op.getBlock()->getArgumentTypes(),
                    [](Type type) { return sortOf(type).has_value(); });
  if (hasParts &&
      (b.memory.isComparingIterations() || llvm::any_of(inits(), [&](size_t n) {
         return !loopsSharing(n).empty();
       })))
    b.unsupported("this type of element where iterations may meet");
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
    if (hasParts)
      b.unsupported("this type of element where iterations may meet");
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
  info.takesCompounds = true;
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
  ops.addTerminators<linalg::YieldOp>(section);

  ops.reads<linalg::IndexOp>({"dim"});
  ops.reads<linalg::GenericOp>({"iterator_types"});
  ops.reads<linalg::BroadcastOp, linalg::ReduceOp>({"dimensions"});
  ops.reads<linalg::TransposeOp>({"permutation"});
  ops.waives<linalg::ElementwiseOp>("kind", "the region says it");
  ops.waives<linalg::GenericOp>("doc", "it is a comment");
  ops.waives<linalg::GenericOp>("library_call",
                                "it names a function that does the same");
}

} // namespace tosatv

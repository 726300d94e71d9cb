// Maps and folds as `linalg.generic`.

#include "encoder/lowering/Emitter.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

/// The loops of one `linalg.generic`: first those of its outputs, and then
/// those that it reduces over.
struct Emitter::Nest {
  Terms indices, bounds;
  size_t numParallel = 0;
  Terms accumulators;

  bool reduces() const { return indices.size() > numParallel; }
};

namespace {
struct Range {
  int64_t low, high;
};
} // namespace

/// Bounds on the values of `expr`, if its loops are static.
static std::optional<Range> rangeOf(AffineExpr expr, Indices bounds) {
  if (auto number = dyn_cast<AffineConstantExpr>(expr))
    return Range{number.getValue(), number.getValue()};
  if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
    Term bound = bounds[dim.getPosition()];
    if (!bound.isConst())
      return std::nullopt;
    return Range{0, bound.value() - 1};
  }
  auto binary = cast<AffineBinaryOpExpr>(expr);
  std::optional<Range> x = rangeOf(binary.getLHS(), bounds),
                       y = rangeOf(binary.getRHS(), bounds);
  if (!x || !y)
    return std::nullopt;
  // The right side of all but a sum is a constant.
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return Range{x->low + y->low, x->high + y->high};
  case AffineExprKind::Mul:
    return Range{std::min(x->low * y->low, x->high * y->low),
                 std::max(x->low * y->low, x->high * y->low)};
  case AffineExprKind::FloorDiv:
    return Range{llvm::divideFloorSigned(x->low, y->low),
                 llvm::divideFloorSigned(x->high, y->low)};
  case AffineExprKind::Mod:
    return Range{0, y->low - 1};
  case AffineExprKind::CeilDiv:
  case AffineExprKind::Constant:
  case AffineExprKind::DimId:
  case AffineExprKind::SymbolId:
    break;
  }
  return std::nullopt;
}

static SmallVector<AffineExpr> firstDims(size_t count, MLIRContext *context) {
  return SmallVector<AffineExpr>(
      AffineMap::getMultiDimIdentityMap(count, context).getResults());
}

void Emitter::assume(Term check) {
  if (check.is(Op::Eq))
    equalSizes.insert({check[0], check[1]});
  else if (check.is(Op::Require) || check.is(Op::And))
    for (Term part : check.operands())
      assume(part);
}

bool Emitter::areEqual(Term x, Term y) const {
  return x == y || equalSizes.contains({x, y}) || equalSizes.contains({y, x});
}

SmallVector<OpFoldResult> Emitter::sizes(Indices shape) {
  return llvm::map_to_vector(shape, [&](Term size) -> OpFoldResult {
    if (size.isConst())
      return b.getIndexAttr(size.value());
    return scalar(size);
  });
}

Value Emitter::empty(Indices shape, Type element) {
  return tensor::EmptyOp::create(b, loc, sizes(shape), element);
}

Emitter::Stored Emitter::stored(Term data) {
  if (auto found = tensors.find(data); found != tensors.end())
    return found->second;
  if (origins.contains(data))
    return {origins.at(data).value, {}};
  if (!data.is(Op::Map) || !data.isClosed())
    unsupported("this kind of tensor in its semantics");
  Shape shape = Binder(data).bounds;
  return {tensor({data, shape}), shape};
}

Value Emitter::tensor(const Tensor &wanted) {
  Term data = wanted.data;
  if (data.is(Op::Splat))
    return map({}, wanted.shape, data[0]);
  if (tensors.contains(data) || !data.is(Op::Map))
    return stored(data).value;
  Binder parts(data);
  Value value = map(parts.indices, wanted.shape, parts.body);
  provide(wanted, value);
  return value;
}

Value Emitter::map(Indices indices, Indices bounds, Term element) {
  if (element.is(Op::Result))
    return fold(element[0], indices, bounds)[element.payload()];
  // A last step on a sum, such as adding a bias, needs no buffer of its own.
  const Term *sum = llvm::find_if(element.operands(), [&](Term operand) {
    return isStrict(element.op()) && operand.is(Op::Result) &&
           operand.sort() == element.sort();
  });
  Value output = sum == element.operands().end()
                     ? empty(bounds, typeOf(element.sort()))
                     : map(indices, bounds, *sum);
  if (element.isConst() || indices.size() != bounds.size())
    return linalg::FillOp::create(b, loc, scalar(element), output).getResult(0);
  return generic({Terms(indices), Terms(bounds), indices.size(), {}}, element,
                 output)[0];
}

/// The accumulators of `loop`, for each value of the indices around it.
SmallVector<Value> Emitter::fold(Term loop, Indices indices, Indices bounds) {
  if (auto found = folds.find(loop); found != folds.end())
    return found->second;
  auto isIndex = [&](Term var) { return llvm::is_contained(indices, var); };
  if (!loop.is(Op::Fold) || !llvm::all_of(loop.freeVars(), isIndex))
    unsupported("this kind of loop in its semantics");
  Binder parts(loop);
  SmallVector<Value> outputs;
  for (Term init : parts.inits)
    outputs.push_back(map(indices, bounds, init));
  Nest nest{Terms(indices), Terms(bounds), indices.size(), parts.accumulators};
  nest.indices.append(parts.indices);
  nest.bounds.append(parts.bounds);
  outputs = generic(nest, parts.steps, outputs);
  return folds[loop] = outputs;
}

/// Linalg loads each operand at each point. So a read that a select guards
/// becomes an operand only if it stays in bounds, or padding can make it so.
std::optional<Emitter::Access> Emitter::accessOf(const Nest &nest, Term read,
                                                 bool isGuarded) {
  auto [value, shape] = stored(read[0]);
  if (shape.size() + 1 != read.operands().size())
    return std::nullopt;
  Context &context = read.context();
  Access access{read, value, {}};
  Terms low, high, kept;
  bool pads = false, cuts = false;
  for (auto [index, size] :
       llvm::zip_equal(read.operands().drop_front(), shape)) {
    AffineExpr expr = toAffine(index, b.getContext(), [&](Term leaf) {
      const Term *found = llvm::find(nest.indices, leaf);
      return found == nest.indices.end()
                 ? AffineExpr()
                 : b.getAffineDimExpr(found - nest.indices.begin());
    });
    if (!expr)
      return std::nullopt;
    auto boundOf = [&](AffineExpr e) {
      auto dim = dyn_cast<AffineDimExpr>(e);
      return dim ? nest.bounds[dim.getPosition()] : Term();
    };
    int64_t before = 0, after = 0;
    if (isGuarded && !(boundOf(expr) && areEqual(boundOf(expr), size))) {
      std::optional<Range> range = rangeOf(expr, nest.bounds);
      if (!range || !size.isConst())
        return std::nullopt;
      before = std::max<int64_t>(-range->low, 0);
      after = std::max<int64_t>(range->high + 1 - size.value(), 0);
    }
    pads |= before != 0 || after != 0;
    low.push_back(context.index(before));
    high.push_back(context.index(after));
    access.index.push_back(expr + before);
    // A dimension that one loop indexes must have just that loop's size.
    kept.push_back(size + (before + after));
    if (Term bound = boundOf(access.index.back());
        bound && !areEqual(bound, kept.back())) {
      kept.back() = bound;
      cuts = true;
    }
  }
  // A padded copy pays only where its elements are read many times.
  if (pads && !nest.reduces())
    return std::nullopt;
  if (pads)
    access.value = tensor::PadOp::create(b, loc, Type(), value, sizes(low),
                                         sizes(high), constant(read.sort(), 0));
  if (cuts) {
    SmallVector<OpFoldResult> zeros(kept.size(), b.getIndexAttr(0)),
        ones(kept.size(), b.getIndexAttr(1));
    access.value = tensor::ExtractSliceOp::create(b, loc, access.value, zeros,
                                                  sizes(kept), ones);
  }
  return access;
}

SmallVector<Emitter::Access> Emitter::accessesOf(const Nest &nest,
                                                 ArrayRef<Term> results) {
  auto isScalarOp = [](Term term) {
    return !term.is(Op::Result) && !term.sort().isTensor();
  };
  TermSet unguarded;
  for (Terms pending(results); !pending.empty();) {
    Term term = pending.pop_back_val();
    if (unguarded.insert(term).second && isScalarOp(term))
      llvm::append_range(pending, term.is(Op::Select)
                                      ? term.operands().take_front()
                                      : term.operands());
  }
  SmallVector<Access> accesses;
  for (Term term : postOrder(results, isScalarOp)) {
    if (term.is(Op::Result)) {
      if (!unguarded.contains(term))
        unsupported("a loop under a condition in its semantics");
      accesses.push_back(
          {term, fold(term[0], nest.indices, nest.bounds)[term.payload()],
           firstDims(nest.indices.size(), b.getContext())});
    } else if (term.is(Op::Read)) {
      if (auto access = accessOf(nest, term, !unguarded.contains(term)))
        accesses.push_back(*access);
    }
  }
  return accesses;
}

/// The loops from the outermost in. A reduction gets its last output loop as
/// the innermost if each operand can be contiguous along it: many sums then
/// advance side by side, which vectorizes and keeps the order of each.
SmallVector<unsigned> Emitter::orderLoops(const Nest &nest,
                                          MutableArrayRef<Access> accesses) {
  auto order = llvm::to_vector(llvm::seq<unsigned>(nest.indices.size()));
  if (!nest.reduces() || nest.numParallel == 0)
    return order;
  unsigned inner = nest.numParallel - 1;
  auto uses = [](const Access &access, unsigned loop) {
    return llvm::find_if(
               access.index,
               [&](AffineExpr expr) { return expr.isFunctionOfDim(loop); }) -
           access.index.begin();
  };
  SmallVector<Access *> strided;
  for (Access &access : accesses) {
    auto rank = static_cast<int64_t>(access.index.size());
    int64_t place = uses(access, inner);
    auto type = cast<RankedTensorType>(access.value.getType());
    if (place >= rank || llvm::all_of(type.getShape().drop_front(place + 1),
                                      [](int64_t size) { return size == 1; }))
      continue;
    bool isReused = llvm::any_of(order, [&](unsigned loop) {
      return uses(access, loop) == rank && !nest.bounds[loop].isValue(1);
    });
    if (!isReused)
      return order;
    strided.push_back(&access);
  }
  // LLVM may regroup an integer sum, and so vectorizes a long one as it is.
  constexpr int64_t longSum = 32;
  Term length = nest.bounds.back();
  if (nest.bounds[inner].isValue(1) ||
      (!strided.empty() && nest.accumulators[0].sort().isInt() &&
       length.isConst() && length.value() >= longSum))
    return order;

  auto moveToEnd = [](auto &list, size_t place) {
    std::rotate(list.begin() + place, list.begin() + place + 1, list.end());
  };
  for (Access *access : strided) {
    size_t place = uses(*access, inner);
    auto permutation =
        llvm::to_vector(llvm::seq<int64_t>(access->index.size()));
    SmallVector<OpFoldResult> shape =
        tensor::getMixedSizes(b, loc, access->value);
    moveToEnd(permutation, place);
    moveToEnd(shape, place);
    moveToEnd(access->index, place);
    Value output =
        tensor::EmptyOp::create(b, loc, shape, typeOf(access->term.sort()));
    access->value =
        linalg::TransposeOp::create(b, loc, access->value, output, permutation)
            ->getResult(0);
  }
  moveToEnd(order, inner);
  return order;
}

SmallVector<Value> Emitter::generic(const Nest &nest, ArrayRef<Term> results,
                                    ValueRange outputs) {
  SmallVector<Access> accesses = accessesOf(nest, results);
  SmallVector<unsigned> order = orderLoops(nest, accesses);
  size_t count = order.size();

  // Each loop takes its bound from an operand that it alone indexes.
  Access window;
  Shape windowShape;
  for (size_t loop = nest.numParallel; loop < count; ++loop) {
    AffineExpr dim = b.getAffineDimExpr(loop);
    if (llvm::none_of(accesses, [&](const Access &access) {
          return llvm::is_contained(access.index, dim);
        })) {
      window.index.push_back(dim);
      windowShape.push_back(nest.bounds[loop]);
    }
  }
  if (!windowShape.empty()) {
    window.value = empty(windowShape, b.getI8Type());
    accesses.push_back(window);
  }

  SmallVector<AffineExpr> renamed(count);
  SmallVector<utils::IteratorType> iterators;
  for (auto [place, loop] : llvm::enumerate(order)) {
    renamed[loop] = b.getAffineDimExpr(place);
    iterators.push_back(loop < nest.numParallel
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);
  }
  auto mapOf = [&](ArrayRef<AffineExpr> index) {
    return AffineMap::get(count, 0, index, b.getContext())
        .replaceDimsAndSymbols(renamed, {}, count, 0);
  };
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (const Access &access : accesses) {
    inputs.push_back(access.value);
    maps.push_back(mapOf(access.index));
  }
  maps.append(outputs.size(),
              mapOf(firstDims(nest.numParallel, b.getContext())));

  // The body is built afterwards, since an exception must not cross MLIR.
  auto made = linalg::GenericOp::create(
      b, loc, outputs.getTypes(), inputs, outputs, maps, iterators,
      [](OpBuilder &, Location, ValueRange) {});
  OpBuilder::InsertionGuard guard(b);
  llvm::SaveAndRestore scope(scalars);
  b.setInsertionPointToEnd(made.getBody());
  ValueRange elements = made.getBody()->getArguments();
  for (auto [access, element] : llvm::zip(accesses, elements))
    if (access.term)
      scalars[access.term] = element;
  for (auto [accumulator, element] :
       llvm::zip(nest.accumulators, elements.drop_front(inputs.size())))
    scalars[accumulator] = element;
  // An index may not be taken inside a branch, so each is taken first.
  for (auto [place, loop] : llvm::enumerate(order))
    scalars[nest.indices[loop]] = linalg::IndexOp::create(b, loc, place);
  linalg::YieldOp::create(b, loc, llvm::map_to_vector(results, [&](Term term) {
                            return scalar(term);
                          }));
  for (Term index : nest.indices)
    if (scalars[index].use_empty())
      scalars[index].getDefiningOp()->erase();
  return made.getResults();
}

} // namespace tosatv

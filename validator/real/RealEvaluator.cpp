// Each term has one cell, which keeps its last value. Each binding of a
// variable gets a new stamp, and is undone when its binder ends. So a value is
// still right if the latest stamp among the term's variables is the one that it
// was computed under. In
//
//   fold(k < n: acc + exp(m[i]) * x[i, k])
//
// a new k leaves that stamp as it is for exp(m[i]), which is computed once.

#include "validator/real/RealEvaluator.h"

#include "semantics/eval/Shapes.h"
#include "semantics/term/Table.h"
#include "validator/real/DotRows.h"

#include <deque>

namespace tosatv {
namespace {

using Index = SmallVector<int64_t, 6>;
struct Scope;

struct Cell {
  Term term;
  SmallVector<Cell *, 3> operands = {}, freeVars = {};
  uint64_t stamp = ~uint64_t(0);
  RealValue value = RealValue::unknown();
  Scope *scope = nullptr;
};
using Cells = SmallVector<Cell *, 4>;

/// A factor of a sum of products, with its rows by the values of `outer`.
struct Factor {
  Cell *cell = nullptr, *guard = nullptr;
  Cells outer;
  std::map<Index, DotRow> rows;
};

/// The parts of a binder.
struct Scope {
  Cells indices, bounds, accumulators, inits, steps;
  Cell *body = nullptr, *condition = nullptr;
  /// Empty unless it is a sum of products.
  SmallVector<Factor, 2> factors;
};

/// A tensor, with the values that its free variables had.
struct Array {
  Cell *cell;
  SmallVector<RealValue, 0> captured = {};
  std::optional<Index> shape = std::nullopt;
  std::vector<std::optional<RealValue>> dense = {};
  std::map<Index, RealValue> sparse = {};
};

/// Gives some variables their values and stamps back, when it ends.
class Saved {
public:
  explicit Saved(std::initializer_list<ArrayRef<Cell *>> groups) {
    for (ArrayRef<Cell *> group : groups)
      for (Cell *variable : group)
        old.push_back({variable, variable->stamp, variable->value});
  }
  Saved(const Saved &) = delete;
  ~Saved() {
    for (const auto &[variable, stamp, value] : llvm::reverse(old)) {
      variable->stamp = stamp;
      variable->value = value;
    }
  }

private:
  struct Binding {
    Cell *variable;
    uint64_t stamp;
    RealValue value;
  };
  SmallVector<Binding, 8> old;
};

} // namespace

constexpr Work cellWork = 4, keptElementWork = 100, arrayWork = 1000;
constexpr uint64_t maxDense = 1 << 23, maxKeptCalls = 1 << 16,
                   leastDotLength = 16, maxDotLength = 1 << 20,
                   maxRowBytes = uint64_t(1) << 29;

bool forEachIndex(ArrayRef<int64_t> bounds,
                  function_ref<bool(ArrayRef<int64_t>, size_t)> visit) {
  if (llvm::any_of(bounds, [](int64_t bound) { return bound <= 0; }))
    return true;
  Index index(bounds.size(), 0);
  for (size_t changed = 0; visit(index, changed); --changed) {
    changed = index.size();
    while (changed > 0 && ++index[changed - 1] == bounds[changed - 1])
      index[--changed] = 0;
    if (changed == 0)
      return true;
  }
  return false;
}

static std::optional<bool> isPassing(Sort sort, RealValue check) {
  if (!check.isKnown())
    return std::nullopt;
  return sort.isBool() == (check.bits != 0);
}

class RealEvaluator::Machine {
public:
  Machine(RealWorld world, Work fuel) : world(std::move(world)), fuel(fuel) {}

  Cell *cellOf(Term term);
  RealValue get(Cell *cell);
  RealValue read(RealValue tensor, ArrayRef<int64_t> index);
  void bind(Cell *variable, RealValue value) {
    variable->value = value;
    variable->stamp = ++clock;
  }

  Work spent = 0;

private:
  Cells cellsOf(ArrayRef<Term> terms);
  Scope &scopeOf(Cell *binder);
  void findFactors(Scope &scope, const Binder &loop);
  void spend(Work amount);
  RealValue compute(Cell *cell);
  RealValue choose(Cell *cell);
  RealValue makeArray(Cell *cell);
  RealValue computeElement(Array &array, ArrayRef<int64_t> index);
  std::optional<Index> getIndices(ArrayRef<Cell *> cells);
  void forEachPoint(Scope &scope, ArrayRef<int64_t> bounds,
                    function_ref<bool()> visit);
  RealValue checkAll(Cell *cell);
  const DotRow *rowOf(Scope &scope, Factor &factor, ArrayRef<int64_t> bounds);
  std::optional<Ball> addProducts(Scope &scope, ArrayRef<int64_t> bounds);
  RealValue runLoop(Cell *result);

  RealWorld world;
  Work fuel;
  uint64_t clock = 0, numRowBytes = 0;
  llvm::DenseMap<Term, Cell *> known;
  llvm::DenseMap<std::tuple<unsigned, uint64_t, uint64_t, uint64_t>, RealValue>
      calls;
  std::deque<Cell> cells;
  std::deque<Scope> scopes;
  std::deque<Array> arrays;
};

Cells RealEvaluator::Machine::cellsOf(ArrayRef<Term> terms) {
  Cells result;
  for (Term term : terms)
    result.push_back(cellOf(term));
  return result;
}

Cell *RealEvaluator::Machine::cellOf(Term term) {
  if (Cell *cell = known.lookup(term))
    return cell;
  Cell *cell = known[term] = &cells.emplace_back(Cell{term});
  if (term.is(Op::Var)) {
    cell->stamp = 0;
    return cell;
  }
  llvm::append_range(cell->freeVars, cellsOf(term.freeVars()));
  return cell;
}

Scope &RealEvaluator::Machine::scopeOf(Cell *binder) {
  if (binder->scope)
    return *binder->scope;
  Binder parts(binder->term);
  Scope &scope = *(binder->scope = &scopes.emplace_back());
  scope.indices = cellsOf(parts.indices);
  scope.bounds = cellsOf(parts.bounds);
  scope.accumulators = cellsOf(parts.accumulators);
  scope.inits = cellsOf(parts.inits);
  scope.steps = cellsOf(parts.steps);
  scope.body = cellOf(parts.body);
  scope.condition = parts.condition ? cellOf(parts.condition) : nullptr;
  if (parts.op == Op::Fold && parts.steps.size() == 1 &&
      parts.steps[0].sort().isFloat() && world.slack != Slack::Operations)
    findFactors(scope, parts);
  return scope;
}

/// Looks for `acc + a * b`, which may be behind a guard.
void RealEvaluator::Machine::findFactors(Scope &scope, const Binder &loop) {
  Term step = loop.steps[0], sum = loop.accumulators[0], guard;
  if (step.is(Op::Select) && step[2] == sum) {
    guard = step[0];
    step = step[1];
  }
  if (!step.is(Op::Add) || !llvm::is_contained(step.operands(), sum))
    return;
  Term product = step[step[0] == sum];
  if (!product.is(Op::Mul) || product.uses(sum) || (guard && guard.uses(sum)))
    return;
  auto outerOf = [&](Term term) {
    Terms outer(term.freeVars());
    llvm::erase_if(outer, [&](Term variable) {
      return llvm::is_contained(loop.indices, variable);
    });
    return outer;
  };
  for (Term term : product.operands()) {
    Factor &factor = scope.factors.emplace_back();
    Terms outer = outerOf(term);
    factor.cell = cellOf(term);
    // The guard goes with the factor whose rows it does not multiply.
    if (guard && (scope.factors.size() == 2 ||
                  llvm::all_of(outerOf(guard), [&](Term variable) {
                    return term.uses(variable);
                  }))) {
      outer.append(outerOf(guard));
      factor.guard = cellOf(std::exchange(guard, {}));
    }
    factor.outer = cellsOf(outer);
    if (!llvm::all_of(outer, [](Term v) { return v.sort().isIndex(); }))
      return scope.factors.clear();
  }
}

void RealEvaluator::Machine::spend(Work amount) {
  countWork(amount);
  spent += amount;
  if (spent > fuel)
    throw OverBudget();
}

inline RealValue RealEvaluator::Machine::get(Cell *cell) {
  if (cell->term.is(Op::Var))
    return cell->value;
  uint64_t latest = 0;
  for (const Cell *variable : cell->freeVars)
    latest = std::max(latest, variable->stamp);
  if (latest != cell->stamp) {
    cell->value = compute(cell);
    cell->stamp = latest;
  }
  return cell->value;
}

std::optional<Index> RealEvaluator::Machine::getIndices(ArrayRef<Cell *> list) {
  Index values;
  for (Cell *cell : list) {
    RealValue value = get(cell);
    if (!value.isKnown())
      return std::nullopt;
    values.push_back(static_cast<int64_t>(value.bits));
  }
  return values;
}

RealValue RealEvaluator::Machine::choose(Cell *cell) {
  RealValue condition = get(cell->operands[0]);
  if (condition.isKnown())
    return get(cell->operands[condition.bits ? 1 : 2]);
  Sort sort = cell->term.sort();
  if (sort.isTensor() || sort == Sort::status() ||
      condition.state == RealValue::Unknown)
    return RealValue::unknown();
  return condition;
}

RealValue RealEvaluator::Machine::compute(Cell *cell) {
  spend(cellWork);
  Term term = cell->term;
  Op op = term.op();
  if (op == Op::Result)
    return runLoop(cell);
  if (op == Op::All)
    return checkAll(cell);
  if (cell->operands.empty() && !isBinder(op) && op != Op::Opaque)
    llvm::append_range(cell->operands, cellsOf(term.operands()));
  ArrayRef<Cell *> operands = cell->operands;
  if (op == Op::Select)
    return choose(cell);
  if (term.sort().isTensor())
    return makeArray(cell);

  switch (op) {
  case Op::Const:
    return realValueOf(term.sort(), term.payload(), world.slack, true);
  case Op::Poison:
    return {Ball::unknown(), 0, RealValue::Poison};
  case Op::Opaque:
    if (Term formula = world.formulaOf ? world.formulaOf(term) : Term())
      return get(cellOf(formula));
    [[fallthrough]];
  case Op::Symbol:
    return world.valueOf(term, {});
  case Op::Read: {
    RealValue tensor = get(operands[0]);
    std::optional<Index> index = getIndices(operands.drop_front());
    return index ? read(tensor, *index) : RealValue::unknown();
  }
  case Op::IsPoison: {
    RealValue::State state = get(operands[0]).state;
    return state == RealValue::Unknown
               ? RealValue::unknown()
               : RealValue::ofBits(state == RealValue::Poison);
  }
  case Op::Require: {
    RealValue holds = get(operands[0]);
    return holds.isKnown() ? RealValue::ofBits(holds.bits ? 0 : term.payload())
                           : RealValue::unknown();
  }
  case Op::Both: {
    RealValue first = get(operands[0]);
    return first.isKnown() && !first.bits ? get(operands[1]) : first;
  }
  default:
    break;
  }
  SmallVector<RealValue, 3> args;
  for (Cell *operand : operands)
    args.push_back(get(operand));
  if (world.isInNormalForm && op == Op::And && term.sort().isBool() &&
      llvm::any_of(args, [](const RealValue &arg) {
        return arg.isKnown() && !arg.bits;
      }))
    return RealValue::ofBits(false);
  // A batch norm takes the root of one variance at each pixel.
  bool isKept = (op == Op::Math || op == Op::Sqrt) && args.size() == 1 &&
                args[0].isKnown() && calls.size() < maxKeptCalls;
  Ball operand = args[0].number;
  std::tuple key(term.id(), std::bit_cast<uint64_t>(operand.high),
                 std::bit_cast<uint64_t>(operand.low),
                 std::bit_cast<uint64_t>(operand.radius));
  if (op == Op::Math || op == Op::Sqrt)
    if (auto kept = calls.find(key); kept != calls.end() && args[0].isKnown())
      return kept->second;
  // MPFR counts its own work.
  Work start = workSoFar();
  RealValue result = applyOverReals(term, args, world.slack);
  spent += workSoFar() - start;
  if (isKept)
    calls[key] = result;
  return result;
}

RealValue RealEvaluator::Machine::makeArray(Cell *cell) {
  spend(arrayWork);
  Term term = cell->term;
  Array array{cell};
  if (term.is(Op::Table))
    array.shape = Index(term.table().shape());
  if (isBinder(term.op())) {
    array.shape = getIndices(scopeOf(cell).bounds);
    if (!array.shape)
      return RealValue::unknown();
  }
  if (term.is(Op::Opaque) && world.formulaOf)
    if (Term formula = world.formulaOf(term))
      array.cell = cellOf(formula);
  for (const Cell *variable : array.cell->freeVars)
    array.captured.push_back(variable->value);
  arrays.push_back(std::move(array));
  return RealValue::ofBits(arrays.size() - 1);
}

RealValue RealEvaluator::Machine::computeElement(Array &array,
                                                 ArrayRef<int64_t> index) {
  Cell *cell = array.cell;
  ArrayRef<Cell *> indices;
  if (isBinder(cell->term.op()))
    indices = scopeOf(cell).indices;
  Saved saved({cell->freeVars, indices});
  for (auto [variable, value] : llvm::zip_equal(cell->freeVars, array.captured))
    bind(variable, value);
  if (cell->term.is(Op::Splat))
    return get(cell->operands[0]);
  for (auto [variable, i] : llvm::zip_equal(indices, index))
    bind(variable, RealValue::ofBits(i));
  RealValue element = get(cell->scope->body);
  return world.adjust && element.isKnown() &&
                 cell->term.sort().kind == Sort::Float
             ? RealValue::of(world.adjust(cell->term, element.number))
             : element;
}

RealValue RealEvaluator::Machine::read(RealValue tensor,
                                       ArrayRef<int64_t> index) {
  if (!tensor.isKnown())
    return tensor;
  Array &array = arrays[tensor.bits];
  Term term = array.cell->term;
  uint64_t position = 0;
  if (array.shape)
    for (auto [i, size] : llvm::zip_equal(index, *array.shape)) {
      if (i < 0 || i >= size)
        return RealValue::unknown();
      position = position * size + i;
    }
  if (term.is(Op::Table))
    return realValueOf(term.sort().element(), term.table()[position],
                       world.slack, true);
  if (term.is(Op::Symbol) || term.is(Op::Opaque))
    return world.valueOf(term, index);
  if (term.is(Op::Splat))
    return computeElement(array, index);

  // A few reads of a large map should not pay for all of it.
  if (array.shape && array.dense.empty() && term.isClosed())
    if (uint64_t count = countOf(*array.shape);
        count <= maxDense && array.sparse.size() >= count / 256)
      array.dense.resize(count);
  if (!array.dense.empty()) {
    if (std::optional<RealValue> kept = array.dense[position])
      return *kept;
    return array.dense[position].emplace(computeElement(array, index));
  }
  if (auto kept = array.sparse.find(Index(index)); kept != array.sparse.end())
    return kept->second;
  spend(keptElementWork);
  RealValue element = computeElement(array, index);
  return array.sparse[Index(index)] = element;
}

void RealEvaluator::Machine::forEachPoint(Scope &scope,
                                          ArrayRef<int64_t> bounds,
                                          function_ref<bool()> visit) {
  forEachIndex(bounds, [&](ArrayRef<int64_t> index, size_t changed) {
    spend(cellWork);
    for (size_t d = changed; d < index.size(); ++d)
      bind(scope.indices[d], RealValue::ofBits(index[d]));
    return visit();
  });
}

RealValue RealEvaluator::Machine::checkAll(Cell *cell) {
  Scope &scope = scopeOf(cell);
  std::optional<Index> bounds = getIndices(scope.bounds);
  if (!bounds)
    return RealValue::unknown();
  Sort sort = cell->term.sort();
  Saved saved({scope.indices});
  RealValue status = RealValue::ofBits(sort.isBool());
  forEachPoint(scope, *bounds, [&] {
    status = get(scope.body);
    return isPassing(sort, status) == true;
  });
  return status;
}

const DotRow *RealEvaluator::Machine::rowOf(Scope &scope, Factor &factor,
                                            ArrayRef<int64_t> bounds) {
  std::optional<Index> key = getIndices(factor.outer);
  if (!key)
    return nullptr;
  key->append(bounds.begin(), bounds.end());
  if (auto kept = factor.rows.find(*key); kept != factor.rows.end())
    return &kept->second;
  DotRow row;
  forEachPoint(scope, bounds, [&] {
    RealValue counts = factor.guard ? get(factor.guard) : RealValue::ofBits(1);
    row.push(!counts.isKnown() ? Ball::unknown()
             : counts.bits     ? get(factor.cell).number
                               : Ball());
    return true;
  });
  row.finish();
  if (numRowBytes > maxRowBytes)
    for (const DotRow &old :
         llvm::make_second_range(std::exchange(factor.rows, {})))
      numRowBytes -= old.numBytes();
  numRowBytes += row.numBytes();
  return &(factor.rows[*key] = std::move(row));
}

std::optional<Ball>
RealEvaluator::Machine::addProducts(Scope &scope, ArrayRef<int64_t> bounds) {
  if (uint64_t count = countOf(bounds);
      scope.factors.empty() || count < leastDotLength || count > maxDotLength)
    return std::nullopt;
  const DotRow *first = rowOf(scope, scope.factors[0], bounds),
               *second = rowOf(scope, scope.factors[1], bounds);
  if (!first || !second)
    return std::nullopt;
  spend(keptElementWork + countOf(bounds) / 4);
  return dot(*first, *second);
}

RealValue RealEvaluator::Machine::runLoop(Cell *result) {
  Scope &scope = scopeOf(cellOf(result->term[0]));
  size_t wanted = result->term.payload();
  bool wantsStatus = wanted == scope.inits.size();
  std::optional<Index> bounds = getIndices(scope.bounds);
  if (!bounds)
    return RealValue::unknown();
  SmallVector<RealValue, 2> state;
  for (Cell *init : scope.inits)
    state.push_back(get(init));

  Saved saved({scope.indices, scope.accumulators});
  if (!wantsStatus && state[0].isKnown())
    if (std::optional<Ball> sum = addProducts(scope, *bounds))
      return RealValue::of(state[0].number + *sum);
  Sort sort = scope.body->term.sort();
  RealValue status = RealValue::ofBits(sort.isBool());
  bool isLost = false;
  auto iterate = [&] {
    for (auto [variable, value] : llvm::zip_equal(scope.accumulators, state))
      bind(variable, value);
    if (wantsStatus)
      status = get(scope.body);
    if (wantsStatus && isPassing(sort, status) != true)
      return false;
    if (scope.condition) {
      RealValue goesOn = get(scope.condition);
      isLost = !goesOn.isKnown();
      if (isLost || !goesOn.bits)
        return false;
    }
    for (auto [value, step] : llvm::zip_equal(state, scope.steps))
      value = get(step);
    return true;
  };
  if (scope.condition)
    while (iterate())
      spend(cellWork);
  else
    forEachPoint(scope, *bounds, iterate);
  return isLost ? RealValue::unknown() : wantsStatus ? status : state[wanted];
}

RealWorld RealWorld::of(const Inputs &inputs, Slack slack) {
  return {slack, [&inputs, slack](Term leaf, ArrayRef<int64_t> index) {
            if (!leaf.is(Op::Symbol))
              return RealValue::unknown();
            const Input &input = inputs[leaf.payload()];
            if (!llvm::all_of_zip(index, input.shape, [](int64_t i, int64_t n) {
                  return i >= 0 && i < n;
                }))
              return RealValue::unknown();
            Datum datum = input.at(positionOf(index, input.shape));
            return datum.flags ? RealValue::unknown()
                               : realValueOf(leaf.sort().element(), datum.bits,
                                             slack, false);
          }};
}

RealEvaluator::RealEvaluator(RealWorld world, Work fuel)
    : machine(std::make_unique<Machine>(std::move(world), fuel)) {}
RealEvaluator::~RealEvaluator() = default;

RealValue RealEvaluator::at(Term term, ArrayRef<int64_t> index) {
  RealValue value = machine->get(machine->cellOf(term));
  return term.sort().isTensor() ? machine->read(value, index) : value;
}

std::optional<bool> RealEvaluator::passes(Term check) {
  return isPassing(check.sort(), at(check));
}

std::optional<SmallVector<int64_t>>
RealEvaluator::sizesOf(ArrayRef<Term> shape) {
  SmallVector<int64_t> sizes;
  for (Term size : shape) {
    RealValue value = at(size);
    if (!value.isKnown())
      return std::nullopt;
    sizes.push_back(std::max<int64_t>(static_cast<int64_t>(value.bits), 0));
  }
  return sizes;
}

void RealEvaluator::set(Term variable, RealValue value) {
  machine->bind(machine->cellOf(variable), value);
}

Work RealEvaluator::spent() const { return machine->spent; }

} // namespace tosatv

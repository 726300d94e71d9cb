#include "validator/audit/Interpreter.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

namespace tosatv::audit {

/// A term lives in the innermost scope that binds one of its variables, so it
/// is computed once for each value of those.
struct Interpreter::Node {
  Term term;
  unsigned depth, slot;
  /// Of a binder or a loop's result: its bounds, and then its initial values.
  SmallVector<const Node *, 3> operands = {};
  /// Its steps, its body and its condition, in the scope `inner`.
  SmallVector<const Node *, 0> scoped = {};
  const Scope *inner = nullptr;
  size_t numIndices = 0;
  std::optional<Scalar> constant = std::nullopt;
};

namespace {
struct Slot {
  Scalar scalar;
  const Interpreter::Array *array;
  bool isKnown;
};
} // namespace

struct Interpreter::Frame {
  Frame *parent;
  unsigned depth;
  Slot *slots;
};

uint64_t hashOf(uint64_t seed, ArrayRef<Scalar> scalars) {
  for (Scalar scalar : scalars)
    seed = scramble(seed) + static_cast<uint64_t>(scalar + (scalar >> 63));
  return scramble(seed);
}

Interpreter::Interpreter() : scopes(1) {}
Interpreter::~Interpreter() = default;

const Interpreter::Node *Interpreter::compile(Term term, Scope *scope) {
  while (scope->parent && !term.usesAny(scope->variables))
    scope = scope->parent;
  if (const Node *known = scope->nodes.lookup(term))
    return known;
  Node *node = nodes
                   .emplace_back(std::make_unique<Node>(
                       Node{term, scope->depth, scope->numSlots++}))
                   .get();
  scope->nodes[term] = node;
  if (term.isConst())
    node->constant =
        term.sort().isIndex() ? Scalar(term.value()) : term.payload();

  if (!term.is(Op::Result) && !isBinder(term.op())) {
    // A bound variable gets its value from its binder.
    if (!term.is(Op::Var) || !scope->parent)
      for (Term operand : term.operands())
        node->operands.push_back(compile(operand, scope));
    return node;
  }
  Binder binder(term.is(Op::Result) ? term[0] : term);
  for (Term part : llvm::concat<Term>(binder.bounds, binder.inits))
    node->operands.push_back(compile(part, scope));
  Scope *inner =
      &scopes.emplace_back(Scope{scope, binder.variables(), scope->depth + 1});
  for (Term variable : inner->variables)
    compile(variable, inner);
  binder.forEachScoped(
      [&](Term part) { node->scoped.push_back(compile(part, inner)); });
  node->inner = inner;
  node->numIndices = binder.indices.size();
  return node;
}

void Interpreter::start(Valuation values, uint64_t limit) {
  valuation = values;
  fuel = spent + limit;
  isStopped = readOutOfBounds = roundedASum = false;
  arena.Reset();
  elements.clear();
  root = enter(scopes.front(), nullptr, {});
}

Interpreter::Frame *Interpreter::enter(const Scope &scope, Frame *parent,
                                       ArrayRef<Value> variables) {
  spent += 1 + scope.numSlots / 8;
  isStopped |= spent > fuel;
  Slot *slots = arena.Allocate<Slot>(scope.numSlots);
  for (size_t i = 0; i < scope.numSlots; ++i)
    slots[i].isKnown = false;
  for (auto [i, value] : llvm::enumerate(variables))
    slots[i] = {value.scalar, value.array, true};
  return new (arena) Frame{parent, scope.depth, slots};
}

[[gnu::always_inline]] inline Interpreter::Value
Interpreter::get(const Node *node, Frame *frame) {
  if (node->constant)
    return {*node->constant};
  while (frame->depth > node->depth)
    frame = frame->parent;
  const Slot &slot = frame->slots[node->slot];
  return slot.isKnown ? Value{slot.scalar, slot.array} : getFirst(node, frame);
}

Interpreter::Value Interpreter::evaluate(const Node *node) {
  return get(node, root);
}

Interpreter::Value Interpreter::getFirst(const Node *node, Frame *frame) {
  constexpr unsigned maxDepth = 4000;
  llvm::SaveAndRestore nested(depth, depth + 1);
  isStopped |= ++spent > fuel || depth > maxDepth;
  Value value = isStopped ? Value() : compute(node, frame);
  frame->slots[node->slot] = {value.scalar, value.array, true};
  return value;
}

Point Interpreter::scalarsOf(ArrayRef<const Node *> parts, Frame *frame) {
  Point values;
  for (const Node *part : parts)
    values.push_back(get(part, frame).scalar);
  return values;
}

Interpreter::Value Interpreter::compute(const Node *node, Frame *frame) {
  Term term = node->term;
  ArrayRef<const Node *> operands = node->operands;
  if (term.is(Op::Select))
    return get(operands[get(operands[0], frame).scalar ? 1 : 2], frame);
  if (term.is(Op::Result))
    return runLoop(node, frame);
  if (term.sort().isTensor())
    return makeArray(node, frame);
  if (term.is(Op::All))
    return {holdsForAll(node, frame)};
  if (term.is(Op::Read)) {
    const Array *array = get(operands[0], frame).array;
    Point index = scalarsOf(operands.drop_front(), frame);
    return {isStopped ? 0 : read(*array, index)};
  }
  if (isStrict(term.op()) && operands.size() == 2) {
    std::array args{get(operands[0], frame).scalar,
                    get(operands[1], frame).scalar};
    return {computeStrict(term, args)};
  }

  Point args = scalarsOf(operands, frame);
  if (isStopped)
    return {};
  if (isStrict(term.op()))
    return {computeStrict(term, args)};
  if (term.is(Op::Opaque))
    return {read({node, frame, std::nullopt}, {})};
  if (!term.is(Op::Var) && !term.is(Op::Symbol))
    throw std::logic_error("an operator is not of the normal form");
  Scalar value = valuation(term, args);
  isStopped |= args.size() == 1 && (value < 0 || value >= args[0]);
  return {value};
}

Scalar Interpreter::computeIndex(Op op, Scalar a, Scalar b) {
  // Far enough from the limit that a sum, or the next product, is exact.
  constexpr Scalar limit = Scalar(1) << 124;
  auto quotient = [&] {
    Scalar truncated = b == 0 ? 0 : a / b;
    return truncated - (b != 0 && truncated * b != a && (a < 0) != (b < 0));
  };
  Scalar result = 0;
  if (op == Op::Add || op == Op::Sub)
    result = op == Op::Add ? a + b : a - b;
  else if (op == Op::Mul)
    isStopped |= __builtin_mul_overflow(a, b, &result);
  else if (op == Op::Div || op == Op::Rem)
    result = op == Op::Div ? quotient() : a - b * quotient();
  else if (op == Op::Min || op == Op::Max)
    result = op == Op::Min ? std::min(a, b) : std::max(a, b);
  else if (op == Op::Eq || op == Op::Lt)
    result = op == Op::Eq ? a == b : a < b;
  else
    throw std::logic_error("an operator does not apply to indices");
  isStopped |= result > limit || result < -limit;
  return isStopped ? 0 : result;
}

Scalar Interpreter::computeStrict(Term term, ArrayRef<Scalar> args) {
  Sort sort = term.sort(), from = term[0].sort();
  if (term.is(Op::FromIndex))
    return static_cast<uint64_t>(args[0]) & sort.mask();
  if (term.is(Op::ToIndex))
    return llvm::SignExtend64(static_cast<uint64_t>(args[0]), from.width);
  if (from.isIndex())
    return computeIndex(term.op(), args[0], args[1]);
  SmallVector<uint64_t, 4> bits(args.begin(), args.end());
  uint64_t result =
      *tosatv::compute(term.op(), sort, from, term.payload(), bits);
  // Any NaN will do, as long as it does not show the operand's bits.
  if (term.is(Op::Quiet) && isNaN(sort, result))
    return fromDouble(sort, NAN);
  if (sort.isFloat() && term.is(Op::Add)) {
    double x = toDouble(sort, bits[0]), y = toDouble(sort, bits[1]),
           sum = toDouble(sort, result);
    roundedASum |=
        std::isfinite(x) && std::isfinite(y) && (sum - x != y || sum - y != x);
  }
  return result;
}

Interpreter::Value Interpreter::makeArray(const Node *node, Frame *frame) {
  Term term = node->term;
  auto *array = new (arena) Array{node, frame, std::nullopt};
  if (term.is(Op::Table))
    array->shape = ArrayRef<Scalar>(Point(term.table().shape())).copy(arena);
  else if (isBinder(term.op()))
    array->shape =
        ArrayRef<Scalar>(scalarsOf(node->operands, frame)).copy(arena);
  return {0, array};
}

Scalar Interpreter::read(const Array &array, ArrayRef<Scalar> index) {
  const Node *node = array.node;
  Term term = node->term;
  if (array.shape &&
      !llvm::all_of_zip(index, *array.shape, [](Scalar i, Scalar size) {
        return i >= 0 && i < size;
      })) {
    readOutOfBounds = true;
    return hashOf(term.id(), index) & term.sort().mask();
  }
  if (term.is(Op::Splat))
    return get(node->operands[0], array.frame).scalar;
  if (term.is(Op::Table)) {
    Scalar position = 0;
    for (auto [i, size] : llvm::zip_equal(index, *array.shape))
      position = position * size + i;
    return term.table()[static_cast<size_t>(position)];
  }
  if (term.is(Op::Opaque)) {
    // One function that the term may be ignores tensors, and the bits of NaNs.
    Point at = scalarsOf(node->operands, array.frame);
    for (auto [value, operand] : llvm::zip_equal(at, term.operands()))
      if (operand.sort().isFloat() && isNaN(operand.sort(), value))
        value = -1;
    llvm::append_range(at, index);
    return valuation(term, at);
  }
  if (!isBinder(term.op()))
    return valuation(term, index);

  std::pair key(&array, hashOf(0, index));
  if (auto known = elements.find(key); known != elements.end())
    return known->second;
  auto variables =
      llvm::map_to_vector<6>(index, [](Scalar i) { return Value{i}; });
  Scalar element =
      get(node->scoped[0], enter(*node->inner, array.frame, variables)).scalar;
  return elements[key] = element;
}

/// In lexicographic order, while `visit` gives true.
void Interpreter::forEachPoint(ArrayRef<Scalar> bounds,
                               function_ref<bool(ArrayRef<Scalar>)> visit) {
  if (llvm::any_of(bounds, [](Scalar bound) { return bound <= 0; }))
    return;
  for (Point point(bounds.size(), 0); !isStopped && visit(point);) {
    size_t d = point.size();
    for (; d > 0 && ++point[d - 1] == bounds[d - 1]; --d)
      point[d - 1] = 0;
    if (d == 0)
      return;
  }
}

bool Interpreter::canFinish(const Node *binder, ArrayRef<Scalar> bounds) const {
  double trips = 1;
  for (Scalar bound : bounds)
    trips *= static_cast<double>(std::max<Scalar>(bound, 0));
  return trips * binder->inner->numSlots / 2 + static_cast<double>(spent) <=
         static_cast<double>(fuel);
}

bool Interpreter::holdsForAll(const Node *node, Frame *frame) {
  Point bounds = scalarsOf(node->operands, frame);
  // A domain that is too large may still fail at one of its first points.
  constexpr uint64_t fewPoints = 4;
  uint64_t pointsLeft = canFinish(node, bounds) ? UINT64_MAX : fewPoints;
  bool holds = true;
  forEachPoint(bounds, [&](ArrayRef<Scalar> point) {
    auto index =
        llvm::map_to_vector<6>(point, [](Scalar i) { return Value{i}; });
    holds = get(node->scoped[0], enter(*node->inner, frame, index)).scalar;
    isStopped |= holds && pointsLeft-- == 0;
    return holds;
  });
  return holds;
}

Interpreter::Value Interpreter::runLoop(const Node *node, Frame *frame) {
  ArrayRef<const Node *> operands = node->operands;
  size_t numIndices = node->numIndices, wanted = node->term.payload(),
         numSteps = operands.size() - numIndices;
  bool isWhile = node->term[0].is(Op::While), wantsStatus = wanted == numSteps;
  Point bounds = scalarsOf(operands.take_front(numIndices), frame);
  SmallVector<Value, 8> variables(numIndices);
  for (const Node *init : operands.drop_front(numIndices))
    variables.push_back(get(init, frame));
  Value start = wantsStatus ? Value() : variables[numIndices + wanted];

  isStopped |= !canFinish(node, bounds);
  bool passes = true;
  auto iterate = [&](ArrayRef<Scalar> point) {
    for (auto [variable, i] : llvm::zip(variables, point))
      variable = {i};
    Frame *inner = enter(*node->inner, frame, variables);
    passes = !wantsStatus || get(node->scoped[numSteps], inner).scalar;
    if (!passes || (isWhile && !get(node->scoped.back(), inner).scalar))
      return false;
    for (size_t i = 0; i < numSteps; ++i)
      variables[numIndices + i] = get(node->scoped[i], inner);
    return true;
  };
  if (isWhile)
    while (!isStopped && iterate({}))
      ;
  else
    forEachPoint(bounds, iterate);
  if (wantsStatus)
    return {passes};

  Value result = variables[numIndices + wanted];
  if (result.array && result.array == start.array) {
    auto *same = new (arena) Array(*result.array);
    same->isUntouched = true;
    result.array = same;
  }
  return result;
}

} // namespace tosatv::audit

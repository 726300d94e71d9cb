#include "semantics/term/Term.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/MathFunctions.h"
#include "semantics/term/SortCheck.h"
#include "semantics/term/Table.h"

#include <bit>

#include <cmath>

namespace tosatv {

const TableData &Term::table() const {
  return *std::bit_cast<const TableData *>(payload());
}

// A binder's operands are its variables, then a bound or initial value for
// each, then the scoped parts. The payload counts indices and accumulators.
static size_t numIndices(Term binder) { return binder.payload() & 0xffffffff; }
static size_t numAccumulators(Term binder) { return binder.payload() >> 32; }

ArrayRef<Term> boundVars(Term binder) {
  return binder.operands().take_front(numIndices(binder) +
                                      numAccumulators(binder));
}

Binder::Binder(Term term) : op(term.op()) {
  ArrayRef<Term> rest = term.operands();
  auto take = [&](size_t count) {
    Terms taken(rest.take_front(count));
    rest = rest.drop_front(count);
    return taken;
  };
  indices = take(numIndices(term));
  accumulators = take(numAccumulators(term));
  bounds = take(indices.size());
  inits = take(accumulators.size());
  steps = take(accumulators.size());
  body = rest[0];
  if (op == Op::While)
    condition = rest[1];
}

Terms Binder::variables() const {
  Terms all = indices;
  all.append(accumulators);
  return all;
}

void Binder::forEachScoped(function_ref<void(Term &)> visit) {
  for (Term &step : steps)
    visit(step);
  visit(body);
  if (condition)
    visit(condition);
}

Term Context::bind(const Binder &binder) {
  Terms operands = binder.variables();
  operands.append(binder.bounds);
  operands.append(binder.inits);
  operands.append(binder.steps);
  operands.push_back(binder.body);
  if (binder.op == Op::While)
    operands.push_back(binder.condition);

  Sort sort = binder.body.sort();
  if (isLoop(binder.op))
    sort = Sort::tuple();
  else if (binder.op != Op::All)
    sort = sort.tensor(binder.indices.size());
  return intern(binder.op, sort, operands,
                binder.indices.size() | binder.accumulators.size() << 32);
}

bool Context::NodeInfo::isEqual(const Node *a, const Node *b) {
  if (a == b)
    return true;
  for (const Node *node : {a, b})
    if (node == getEmptyKey() || node == getTombstoneKey())
      return false;
  return a->hash == b->hash && a->op == b->op && a->sort == b->sort &&
         a->payload == b->payload && a->operands == b->operands;
}

Term Context::intern(Op op, Sort sort, ArrayRef<Term> operands,
                     uint64_t payload) {
  // This includes what the caller does to decide on the term.
  constexpr Work termCost = 100;
  countWork(termCost);
  budget.check();
  uint64_t hash = scramble(payload) + sort.key() * uint64_t(256) +
                  static_cast<uint64_t>(op);
  for (Term operand : operands)
    hash = scramble(hash) + operand.id();
  Node key{this,
           payload,
           operands,
           {},
           static_cast<unsigned>(nodes.size()),
           static_cast<unsigned>(scramble(hash)),
           sort,
           op};
  if (auto found = nodes.find(&key); found != nodes.end())
    return Term(*found);

  checkSorts(key);
  auto *node = new (arena) Node(key);
  node->operands = operands.copy(arena);
  node->freeVars = collectFreeVars(Term(node));
  nodes.insert(node);
  hasFloatBitcast |= op == Op::Bitcast && (operands[0].sort().isFloat() ||
                                           (isOverReals && sort.isFloat()));
  hasNaNConstant |=
      isOverReals && op == Op::Const && sort.isFloat() && isNaN(sort, payload);
  return Term(node);
}

ArrayRef<Term> Context::collectFreeVars(Term term) {
  if (term.is(Op::Var))
    return ArrayRef(term).copy(arena);
  ArrayRef<Term> bound =
      isBinder(term.op()) ? boundVars(term) : ArrayRef<Term>();
  SmallVector<Term, 16> vars;
  for (auto [i, operand] : llvm::enumerate(term.operands()))
    for (Term var : operand.freeVars()) {
      bool outside = i >= bound.size() && i < 2 * bound.size();
      if ((outside || !llvm::is_contained(bound, var)) &&
          !llvm::is_contained(vars, var))
        vars.push_back(var);
    }
  llvm::sort(vars, byId);
  for (Term operand : term.operands())
    if (operand.freeVars() == ArrayRef(vars))
      return operand.freeVars();
  return ArrayRef(vars).copy(arena);
}

Term Context::constant(Sort sort, int64_t value) {
  return sort.isFloat() ? real(sort, static_cast<double>(value))
                        : bits(sort, value);
}

Term Context::real(Sort sort, double value) {
  return bits(sort, fromDouble(sort, value));
}

Term Context::table(const TableData &data) {
  if (isOverReals && data.sort().isFloat())
    for (size_t position = 0; position < data.size(); ++position)
      hasNaNConstant |= isNaN(data.sort(), data[position]);
  return intern(Op::Table, data.sort().tensor(data.shape().size()), {},
                std::bit_cast<uint64_t>(&data));
}

/// Whether `result` is the real value of a float operator. A constant that may
/// have been rounded stays as it is, since its format says by how much.
static bool foldsOverReals(Op op, Sort sort, Sort from, ArrayRef<uint64_t> args,
                           uint64_t result) {
  if (llvm::is_contained({Op::Neg, Op::Abs, Op::Min, Op::Max, Op::Quiet}, op))
    return true;
  double value = toDouble(sort, result);
  if (op == Op::FloatCast && std::isinf(value))
    return value == toDouble(from, args[0]);
  auto isPlain = [&](uint64_t bits) {
    constexpr double limit = 0x1p50;
    double size = std::abs(numberOf(from, bits));
    return size == 0 || (size < limit && size > 1 / limit &&
                         !(from.isFloat() && mayBeRounded(from, size)));
  };
  return op != Op::Math && op != Op::Fma && op != Op::Rem &&
         llvm::all_of(args, isPlain) && std::isfinite(value) &&
         !mayBeRounded(sort, value) && !wasRounded(op, from, args, value);
}

Term Context::foldConstants(Op op, Sort sort, ArrayRef<Term> operands,
                            uint64_t payload) {
  if (!isStrict(op) || op == Op::Loose)
    return {};
  SmallVector<uint64_t, 3> args;
  for (Term operand : operands) {
    if (!operand.isConst())
      return {};
    args.push_back(operand.payload());
  }
  // The result is a constant, so nothing else would check these operands.
  checkSorts({this, payload, operands, {}, 0, 0, sort, op});
  Sort from = operands[0].sort();
  if (op == Op::Math &&
      !isSpecialCase(static_cast<MathFunction>(payload), from, args))
    return {};
  std::optional<uint64_t> result = compute(op, sort, from, payload, args);
  if (!result || (isOverReals && sort.isFloat() &&
                  !foldsOverReals(op, sort, from, args, *result)))
    return {};
  return bits(sort, *result);
}

Term Context::build(Op op, Sort sort, ArrayRef<Term> operands,
                    uint64_t payload) {
  // A folded NaN would claim bits that arithmetic leaves open.
  if (Term folded = foldConstants(op, sort, operands, payload))
    if (!sort.isFloat() || !scramblesNaN(op) || !isNaN(sort, folded.payload()))
      return folded;

  Term a = operands.empty() ? Term() : operands[0];
  Term b = operands.size() < 2 ? Term() : operands[1];
  switch (op) {
  case Op::IsNaN:
    if (isOverReals)
      return boolean(false);
    break;
  case Op::Same:
    if (isOverReals)
      return build(Op::Eq, sort, operands);
    break;
  case Op::Select:
    if (a.isConst())
      return a.isTrue() ? b : operands[2];
    if (sort == Sort::status() && b == operands[2])
      return b;
    break;
  case Op::IsPoison:
    if (a.isConst() || a.is(Op::Symbol))
      return boolean(false);
    break;
  case Op::Require:
    if (a.isTrue())
      return ok();
    break;
  case Op::Both:
    if (a.isConst() || b.isConst())
      return a == ok() ? b : b == ok() ? a : intern(op, sort, operands);
    break;
  case Op::And:
  case Op::Or:
    if (int64_t neutral = op == Op::And ? -1 : 0;
        a.isValue(neutral) || b.isValue(neutral))
      return a.isValue(neutral) ? b : a;
    break;
  case Op::Add:
  case Op::Mul:
    if (int64_t neutral = op == Op::Mul;
        sort.isIndex() && (a.isValue(neutral) || b.isValue(neutral)))
      return a.isValue(neutral) ? b : a;
    break;
  case Op::Sub:
  case Op::Div:
    if (sort.isIndex() && b.isValue(op == Op::Div))
      return a;
    break;
  case Op::Read:
    if (a.is(Op::Splat))
      return a[0];
    if (a.is(Op::Table))
      if (std::optional<uint64_t> element = a.table().at(operands.drop_front()))
        return bits(sort, *element);
    break;
  default: // No shortcut.
    break;
  }
  return intern(op, sort, operands, payload);
}

std::vector<Term> postOrder(ArrayRef<Term> roots,
                            function_ref<bool(Term)> enter) {
  std::vector<Term> order;
  TermSet seen;
  SmallVector<std::pair<Term, ArrayRef<Term>>, 32> stack{{Term(), roots}};
  while (true) {
    auto &[term, pending] = stack.back();
    if (pending.empty()) {
      if (!term) {
        constexpr Work visitCost = 30;
        countWork(visitCost * order.size());
        return order;
      }
      order.push_back(stack.pop_back_val().first);
      continue;
    }
    Term next = pending.consume_front();
    if (seen.insert(next).second)
      stack.emplace_back(next,
                         enter(next) ? next.operands() : ArrayRef<Term>());
  }
}

std::vector<Term> postOrder(ArrayRef<Term> roots) {
  return postOrder(roots, [](Term) { return true; });
}

} // namespace tosatv

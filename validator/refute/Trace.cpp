#include "validator/refute/Trace.h"

#include "semantics/term/Arithmetic.h"

using namespace mlir;

namespace tosatv {

/// The body of a map at a concrete index.
static Term elementOf(Term map, ArrayRef<int64_t> index) {
  Context &context = map.context();
  ArrayRef<Term> variables = boundVars(map);
  TermMap replaced;
  for (auto [variable, i] : llvm::zip_equal(variables, index))
    replaced[variable] = context.index(i);
  Term body = map.operands().back();
  for (Term term :
       postOrder(body, [&](Term part) { return part.usesAny(variables); })) {
    if (!term.usesAny(variables) || term.is(Op::Var))
      continue;
    Terms operands;
    for (Term operand : term.operands())
      operands.push_back(replaced.lookup_or(operand, operand));
    replaced[term] =
        context.intern(term.op(), term.sort(), operands, term.payload());
  }
  return replaced.lookup_or(body, body);
}

std::vector<TracedValue> traceElement(const Program &program,
                                      Evaluator &evaluator,
                                      const Tensor &output,
                                      ArrayRef<int64_t> index) {
  constexpr size_t maxSteps = 8, maxVisited = 2000;
  llvm::DenseMap<Term, size_t> placeInTrace;
  for (auto [place, entry] : llvm::enumerate(program.trace))
    if (entry.first.getDefiningOp() && !entry.second.data.isConst() &&
        !entry.second.data.is(Op::Symbol))
      placeInTrace.try_emplace(entry.second.data, place);

  std::vector<std::pair<size_t, TracedValue>> found;
  std::deque<std::pair<Term, SmallVector<int64_t>>> pending{
      {output.data, SmallVector<int64_t>(index)}};
  TermSet seen;
  for (; !placeInTrace.empty() && !pending.empty() && found.size() < maxSteps &&
         seen.size() < maxVisited;
       pending.pop_front()) {
    auto [term, at] = pending.front();
    if (auto place = placeInTrace.find(term); place != placeInTrace.end())
      found.push_back({place->second,
                       {program.trace[place->second].first, at,
                        evaluateElement(evaluator, {term, {}}, at)}});
    auto follow = [&](Term next) {
      if (next.sort().isTensor() || seen.insert(next).second)
        pending.emplace_back(
            next, next.sort().isTensor() ? at : SmallVector<int64_t>());
    };
    if (term.is(Op::Map)) {
      follow(elementOf(term, at));
    } else if (term.is(Op::Select)) {
      follow(term[evaluator.scalar(term[0]).bits ? 1 : 2]);
      follow(term[0]);
    } else if (term.is(Op::Read)) {
      if (auto where = evaluateShape(evaluator, term.operands().drop_front()))
        pending.emplace_back(term[0], *where);
    } else if (isStrict(term.op())) {
      llvm::for_each(term.operands(), follow);
    }
  }
  llvm::sort(found, [](const auto &a, const auto &b) {
    return std::tie(a.first, a.second.index) <
           std::tie(b.first, b.second.index);
  });
  std::vector<TracedValue> steps;
  for (auto &[place, traced] : found)
    if (steps.empty() || steps.back().value != traced.value ||
        steps.back().index != traced.index)
      steps.push_back(traced);
  return steps;
}

namespace {

/// A hash of the elements of each value, in whatever layout.
struct Fingerprints {
  Fingerprints(const Program &program, Evaluator &evaluator) {
    // Elements beyond these would cost more than the refutation did.
    constexpr uint64_t maxElements = 100'000'000;
    constexpr uint64_t spareBudget = 200'000'000;
    uint64_t total = 0, budget = 2 * evaluator.spent() + spareBudget;
    for (const auto &[value, tensor] : program.trace) {
      std::optional<SmallVector<int64_t>> shape =
          evaluateShape(evaluator, tensor.shape);
      uint64_t count = shape ? countOf(*shape) : 0;
      if (!shape || tensor.data.is(Op::Splat) || tensor.data.isConst() ||
          count > maxElements / 16 || total + count > maxElements)
        continue;
      total += count;
      if (evaluator.spent() > budget)
        throw OverBudget();
      uint64_t hash = count + evaluator.fingerprint(tensor.data, *shape);
      of[value] = {count, hash};
      all.insert(hash >> 1);
    }
  }

  struct Print {
    uint64_t count, hash;
  };
  llvm::DenseMap<Value, Print> of;
  llvm::DenseSet<uint64_t> all;
};

} // namespace

/// The ops on the way to `output`, back to values that the other side has too.
static llvm::DenseSet<Value> unmatchedBefore(Value output,
                                             const Fingerprints &own,
                                             const Fingerprints &other) {
  llvm::DenseSet<Value> unmatched;
  for (SmallVector<Value> pending{output}; !pending.empty();) {
    Value value = pending.pop_back_val();
    auto print = own.of.find(value);
    if (value && value.getDefiningOp() && print != own.of.end() &&
        !other.all.contains(print->second.hash >> 1) &&
        unmatched.insert(value).second)
      llvm::append_range(pending, value.getDefiningOp()->getOperands());
  }
  return unmatched;
}

std::pair<Value, Value> findFirstDivergence(const Pair &pair, Replay &replay,
                                            size_t output) {
  Value first = pair.before.outputs[output].source,
        second = pair.after.outputs[output].source;
  if (!first || !second)
    return {};
  Fingerprints a(pair.before, replay.evaluator(Side::Before)),
      b(pair.after, replay.evaluator(Side::After));
  auto earliest = [](const Program &program, const llvm::DenseSet<Value> &among,
                     function_ref<bool(Value)> fits) {
    for (const auto &[value, tensor] : program.trace)
      if (among.contains(value) &&
          !value.getDefiningOp()->hasTrait<OpTrait::ConstantLike>() &&
          fits(value))
        return value;
    return Value();
  };
  first = earliest(pair.before, unmatchedBefore(first, a, b),
                   [](Value) { return true; });
  // A lowering makes values on the side, so the partner is one of the same
  // size.
  second =
      earliest(pair.after, unmatchedBefore(second, b, a), [&](Value value) {
        return first && b.of[value].count == a.of[first].count;
      });
  return {first, second};
}

} // namespace tosatv

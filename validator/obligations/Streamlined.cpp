#include "validator/obligations/Streamlined.h"

#include "semantics/eval/Evaluator.h"
#include "validator/obligations/Obligations.h"

namespace tosatv {

/// The statuses of the rules in `check`, in order.
static SmallVector<uint64_t> statusesOf(Term check) {
  SmallVector<uint64_t> statuses;
  for (Term part : postOrder(check, [&](Term term) {
         return term.sort() == Sort::status() ||
                (check.is(Op::Result) && term == check[0]) ||
                (isLoop(term.op()) && !term.isClosed());
       }))
    if (part.is(Op::Require))
      statuses.push_back(part.payload());
  return statuses;
}

static bool writesTensorsInLoops(const Program &program) {
  return llvm::any_of(postOrder(program.roots()), [](Term term) {
    return term.is(Op::Result) && term.sort().isTensor();
  });
}

Normalizer Streamlined::makeNormalizer(std::optional<uint64_t> onlyRule) {
  Normalizer::Options options{symbolsForRuns(pair.workspace, context),
                              pair.workspace.context.readsFloatBits(),
                              /*keepsLoose=*/true,
                              {},
                              onlyRule,
                              /*keepsOperands=*/true};
  return {context, options};
}

/// It is built as given, since the simplifier knows no poison.
Term Streamlined::withPoison(Normal normal, Indices shape) {
  Sort element = normal.value.sort().element();
  auto combine = [&](Term value, Term poison) {
    return context.intern(Op::Select, element,
                          {poison, context.poison(element), value});
  };
  if (!normal.value.sort().isTensor())
    return combine(normal.value, normal.poison);
  Binder map(Op::Map);
  map.bounds.assign(shape);
  map.indices = context.indicesBelow(shape);
  map.body = combine(read(normal.value, map.indices),
                     read(normal.poison, map.indices));
  return context.bind(map);
}

void Streamlined::streamline(Program &program, Normalizer &normalize) {
  // A normal form folds a sum of constants in one of its orders.
  if (!writesTensorsInLoops(program) ||
      pair.workspace.reading.has(Knob::AnyOrder)) {
    llvm::erase_if(program.checks, [&](Term check) {
      return check.is(Op::All) && normalize(check).value.isTrue();
    });
    return;
  }
  for (Term check : std::exchange(program.checks, {})) {
    Term passes = normalize(check).value;
    SmallVector<uint64_t> statuses = statusesOf(check);
    if (passes.isTrue())
      continue;
    program.checks.push_back(
        statuses.empty()
            ? check
            : context.intern(Op::Both, Sort::status(),
                             {context.intern(Op::Require, Sort::status(),
                                             passes, statuses.front()),
                              context.ok()}));
    if (&program == &after && !statuses.empty())
      originals.try_emplace(statuses.front(), check);
  }
  for (Output &output : program.outputs) {
    for (Term &size : output.value.shape)
      size = normalize(size).value;
    if (output.value.data)
      output.value.data =
          withPoison(normalize(output.value.data), output.value.shape);
  }
  program.trace.clear();
}

Streamlined::Streamlined(Pair &pair, Solver &solver, Work work)
    : pair(pair), before(pair.before), after(pair.after) {
  context.budget = Budget(work);
  try {
    Normalizer normalize = makeNormalizer();
    streamline(before, normalize);
    streamline(after, normalize);
    context.budget = Budget::unlimited();
    // A refutation will rest on these steps.
    if (auditSteps(context, AuditMode::Sample, solver, Budget(0))
            .failure.empty())
      return;
  } catch (const OutOfWork &) {
    originals.clear();
  }
  before = pair.before;
  after = pair.after;
}

void Streamlined::exchange() {
  std::swap(before, pair.before);
  std::swap(after, pair.after);
}

uint64_t Streamlined::findBrokenRule(uint64_t status, const Inputs &inputs,
                                     Work fuel) {
  Term check = originals.lookup(status);
  for (uint64_t rule : check ? statusesOf(check) : SmallVector<uint64_t>())
    try {
      Datum passes =
          Evaluator(inputs, fuel).scalar(makeNormalizer(rule)(check).value);
      if (!passes.bits && !passes.flags)
        return rule;
    } catch (const OverBudget &) {
      continue;
    }
  return status;
}

} // namespace tosatv

// A graph has no bound of its own. It conforms if each op does, on the operands
// that the implementation gave it. So the ops are taken in order, and each is
// compared with its operands cut off: `matmul(a + b, c)` is a dot product of
// two unknowns, and `matmul(a, c) + matmul(b, c)` is no implementation of it.

#include "validator/rounding/Conformance.h"

#include "validator/prove/Unknowns.h"
#include "validator/prove/Valuations.h"

namespace tosatv {
namespace {

class Matching {
public:
  Matching(const Pair &pair, Prover &prover, ErrorBounds &bounds,
           function_ref<Normalizer(const TermMap &)> normalizerWith);

  void match(const InexactOp &inexact);

  TermMap cuts;

private:
  /// Its element at an arbitrary index, or null if that may be poison.
  Term elementOf(Normalizer &normalize, const Tensor &tensor);
  /// The first value of `after` that has the type and shape of `model`, and
  /// whose element passes `test`.
  Term findValue(Normalizer &normalize, const Tensor &model,
                 function_ref<bool(Term)> test);
  Term unknownLike(Term tensor);
  bool conformsAsElementwise(const InexactOp &inexact, Term operand,
                             Term after);

  Prover &prover;
  Simplifier &context;
  ErrorBounds &bounds;
  function_ref<Normalizer(const TermMap &)> normalizerWith;
  std::vector<Tensor> values;
  TermSet inAfter;
  /// By the op, and a formula in a placeholder.
  std::map<std::pair<std::string, unsigned>, bool> formulas;
};

} // namespace

Matching::Matching(const Pair &pair, Prover &prover, ErrorBounds &bounds,
                   function_ref<Normalizer(const TermMap &)> normalizerWith)
    : prover(prover), context(prover.proof.context), bounds(bounds),
      normalizerWith(normalizerWith) {
  llvm::append_range(values, llvm::make_second_range(pair.after.trace));
  for (const Output &output : pair.after.outputs)
    if (output.value.data)
      values.push_back(output.value);
  inAfter.insert_range(postOrder(pair.after.roots()));
}

Term Matching::unknownLike(Term tensor) {
  constexpr uint64_t cutName = uint64_t(1) << 59;
  return context.intern(Op::Opaque, tensor.sort(), {},
                        cutName | context.nextName());
}

static Terms shapeOf(Normalizer &normalize, const Tensor &tensor) {
  return llvm::map_to_vector<6>(
      tensor.shape, [&](Term size) { return normalize(size).value; });
}

Term Matching::elementOf(Normalizer &normalize, const Tensor &tensor) {
  Terms index = context.elementIndices(shapeOf(normalize, tensor));
  auto [value, poison] = normalize(tensor.data);
  return prover.prove(~read(poison, index)) ? read(value, index) : Term();
}

Term Matching::findValue(Normalizer &normalize, const Tensor &model,
                         function_ref<bool(Term)> test) {
  Terms shape = shapeOf(normalize, model);
  Facts::Scope inside(prover.proof.facts,
                      isPointOf(context, context.elementIndices(shape), shape));
  TermSet tried;
  for (const Tensor &value : values) {
    if (value.data.sort() != model.data.sort() ||
        !tried.insert(value.data).second || shapeOf(normalize, value) != shape)
      continue;
    Normal normal = normalize(value.data);
    if (test(read(normal.value, context.elementIndices(shape))) &&
        elementOf(normalize, value))
      return value.data;
  }
  return {};
}

bool Matching::conformsAsElementwise(const InexactOp &inexact, Term operand,
                                     Term after) {
  if (after.is(Op::Read) && after[0].is(Op::Named))
    after = context.instantiate(after[0], after.operands().drop_front());
  Term x = context.placeholder(operand, 0),
       formula = Rewriter(
           context,
           [&](Term part) {
             return part != operand && Valuations::isOperator(part);
           },
           [&](Term part) { return part == operand ? x : part; })(after);
  Valuations all({formula, x}, {}, Valuations::isOperator,
                 {.roundsMathCorrectly = true});
  if (all.leaves.size() != 1)
    return false;
  auto [entry, isNew] = formulas.try_emplace(
      {inexact.op->getName().getStringRef().str(), formula.id()});
  if (isNew) {
    constexpr Work checkWork = 6000;
    Work start = workSoFar(), left = context.budget.left();
    Valuations::Ending ending =
        all.forEachRow(bounds.work, checkWork, [&](const Valuations::Row &row) {
          const Lanes &inputs = row.of(x), &results = row.of(formula);
          return !(unionOfFlags(results) & ~Datum::AnyNaN) &&
                 llvm::all_of(llvm::seq(Valuations::rowLength),
                              [&](size_t lane) {
                                return inexact.conforms(inputs[lane].bits,
                                                        results[lane].bits);
                              });
        });
    bounds.work -= std::min(bounds.work, workSoFar() - start);
    bounds.lacksWork |= ending == Valuations::Ending::TooLarge;
    context.budget = Budget(left);
    entry->second = ending == Valuations::Ending::Done;
  }
  if (!entry->second)
    return false;
  bounds.note(Rewrite::EnumerateError);
  if (llvm::any_of(postOrder(formula),
                   [](Term part) { return part.is(Op::Math); }))
    bounds.assumptions.emplace_back(correctLibrary);
  return true;
}

/// The inputs and unknown tensors that `element` reads.
static std::vector<Term> sourcesOf(Term element) {
  std::vector<Term> sources = postOrder(element);
  llvm::erase_if(sources, [](Term term) {
    return !(term.is(Op::Symbol) || term.is(Op::Opaque)) ||
           term.sort().kind != Sort::Float;
  });
  llvm::sort(sources, byId);
  return sources;
}

void Matching::match(const InexactOp &inexact) {
  // Where `after` has the same term, the op has to give just that.
  if (inexact.kind == InexactOp::Other ||
      inAfter.contains(inexact.result.data) ||
      cuts.contains(inexact.result.data))
    return;
  TermMap local = cuts;
  Normalizer outer = normalizerWith(cuts);
  for (const Tensor &operand : inexact.operands) {
    Term element = elementOf(outer, operand);
    if (!element)
      return;
    if (isOperandElement(context, element))
      continue;
    Term value = findValue(outer, operand, [&](Term other) {
      return other == element ||
             (sourcesOf(other) == sourcesOf(element) &&
              context.loopDepth(other) == context.loopDepth(element) &&
              prover.equal(element, other));
    });
    if (!value)
      return;
    local[operand.data] = local[value] =
        local.lookup_or(value, unknownLike(value));
  }

  Normalizer normalize = normalizerWith(local);
  Term before = elementOf(normalize, inexact.result);
  if (!before)
    return;
  std::vector<Term> sources = sourcesOf(before);
  Term value = findValue(normalize, inexact.result, [&](Term after) {
    if (after == before)
      return true;
    if (sourcesOf(after) != sources)
      return false;
    switch (inexact.kind) {
    case InexactOp::Elementwise:
      return conformsAsElementwise(
          inexact, elementOf(normalize, inexact.operands[0]), after);
    case InexactOp::Interpolation:
      return conformsAsInterpolation(inexact, prover, before, after, bounds);
    default:
      return conformsAsDotProduct(inexact, context, before, after, bounds);
    }
  });
  if (value && !local.contains(value))
    cuts[inexact.result.data] = cuts[value] = unknownLike(value);
}

TermMap
findConformingValues(const Pair &pair, Prover &prover, ErrorBounds &bounds,
                     function_ref<Normalizer(const TermMap &)> normalizerWith) {
  Matching matching(pair, prover, bounds, normalizerWith);
  for (const InexactOp &inexact : findInexactOps(pair.before))
    matching.match(inexact);
  return matching.cuts;
}

} // namespace tosatv

#include "validator/audit/Trial.h"

#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"

namespace tosatv::audit {

Trial::Trial(const Lemma &lemma, const LemmaContext &context, bool regroupsSums)
    : lemma(lemma), context(context), regroupsSums(regroupsSums),
      from(interpreter.compile(lemma.from)) {
  Terms roots{lemma.from};
  if (lemma.to) {
    to = interpreter.compile(lemma.to);
    roots.push_back(lemma.to);
  }
  for (Term premise : lemma.premises)
    premises.push_back(interpreter.compile(premise));
  // A rule may rely on a variable's bound though the run does not read it.
  for (Term root : llvm::concat<const Term>(roots, lemma.premises))
    for (Term variable : root.freeVars())
      variables.push_back(interpreter.compile(variable));

  for (Term term : postOrder(roots)) {
    hasInputs |= term.is(Op::Symbol) || term.is(Op::Var) || term.is(Op::Opaque);
    if (term.isConst() && term.sort().isFloat())
      floats.push_back(toDouble(term.sort(), term.payload()));
    else if (term.isConst())
      integers.push_back(term.value());
  }
}

constexpr uint64_t maxSamples = 128, numRandomSamples = 98;

/// Half of the samples keep to small numbers, so that loops are short and
/// indices meet.
Scalar Trial::pickInteger(Interval range, unsigned width, uint64_t noise,
                          uint64_t seed) const {
  constexpr Wide farthest = Wide(1) << 65;
  Wide low = std::max(range.low, std::min(-farthest, range.high)),
       high = std::min(range.high, std::max(farthest, range.low));
  uint64_t more = scramble(noise);
  Wide near = Wide(more % 3) - 1,
       constant = integers[(more >> 8) % integers.size()], value = 0;
  uint64_t kind = seed % 2 == 0 ? seed % 8 / 6 : noise % 8;
  // The last samples visit each side of the step's own constants in turn.
  if (uint64_t turn = seed - numRandomSamples; seed >= numRandomSamples) {
    kind = 2 + turn % 2;
    near = Wide(turn / 2 % 3) - 1;
    constant = integers[integers.size() - 1 - turn / 6 % integers.size()];
  }
  switch (kind) {
  case 0:
    value = more % (seed % 4 == 0 ? 4 : 8);
    break;
  case 1:
    value = Wide(more % 9) - 4;
    break;
  case 2:
    value = constant + near;
    break;
  case 3:
    value = near - constant;
    break;
  case 4:
    value = near < 0 ? low : high;
    break;
  case 5:
    value = near < 0 ? low + (more >> 8) % 3 : high - (more >> 8) % 3;
    break;
  case 6:
    value = llvm::SignExtend64(scramble(more), 1 + more % width);
    break;
  default:
    value = low + more;
  }
  if (value >= low && value <= high)
    return value;
  return low + magnitude(value) % (high - low + 1);
}

uint64_t Trial::pickFloat(Sort sort, uint64_t noise, uint64_t seed) {
  std::vector<uint64_t> &special = corners[sort.key()];
  if (special.empty())
    special = cornerValues(sort);
  uint64_t more = scramble(noise);
  // Corner values soon turn a long sum to NaN, so the first samples are tame.
  switch (seed % 8) {
  case 0:
    return randomValue(sort, regroupsSums ? Spread::Small : Spread::Moderate,
                       noise);
  case 1:
    return randomValue(sort, Spread::Small, noise);
  case 2:
    return special[seed / 8 % special.size()];
  case 3:
    return special[more % 5];
  case 4:
    return randomValue(sort, Spread::Wide, noise);
  case 5:
    return (fromDouble(sort, floats[more % floats.size()]) + noise % 3 - 1) &
           sort.mask();
  default:
    return special[more % special.size()];
  }
}

/// Compares the sides of the lemma, without its premises.
Finding Trial::compare(uint64_t seed) {
  Interpreter::Value a = interpreter.evaluate(from), b;
  bool isExcused = interpreter.readOutOfBounds;
  if (to)
    b = interpreter.evaluate(to);
  if (interpreter.isStopped)
    return Finding::Undecided;

  Sort sort = lemma.from.sort().element();
  if (a.array) {
    // Neither side shows the sizes within which they are said to agree.
    if (a.array->isUntouched && !a.array->shape && b.array && !b.array->shape)
      return Finding::Undecided;
    Point index;
    for (int d = 0; d < lemma.from.sort().rank; ++d) {
      Scalar size = a.array->shape ? (*a.array->shape)[d] : Interval::infinity;
      if (b.array && b.array->shape &&
          (!a.array->shape || a.array->isUntouched || lemma.isSymmetric))
        size = std::min(size, (*b.array->shape)[d]);
      if (size <= 0)
        return Finding::Holds;
      index.push_back(
          pickInteger({0, size - 1}, 32, hashOf(seed, Scalar(d)), seed));
    }
    interpreter.readOutOfBounds = false;
    a.scalar = interpreter.read(*a.array, index);
    isExcused |= interpreter.readOutOfBounds;
    if (to)
      b.scalar = interpreter.read(*b.array, index);
  }
  if (interpreter.isStopped || isExcused ||
      (lemma.isSymmetric && interpreter.readOutOfBounds))
    return Finding::Undecided;

  if (!to) {
    Wide value =
        sort.isIndex() ? a.scalar : llvm::SignExtend64(a.scalar, sort.width);
    bool holds =
        (value >= lemma.range.low || lemma.range.low == -Interval::infinity) &&
        (value <= lemma.range.high || lemma.range.high == Interval::infinity);
    return holds ? Finding::Holds : Finding::Fails;
  }
  if (sort.isFloat() ? isSame(sort, a.scalar, b.scalar) : a.scalar == b.scalar)
    return Finding::Holds;
  return regroupsSums && (lemma.hasBinders || lemma.isSymmetric) &&
                 interpreter.roundedASum
             ? Finding::Undecided
             : Finding::Fails;
}

Finding Trial::run(Valuation values, uint64_t seed, uint64_t fuel) {
  interpreter.start(values, fuel);
  for (const Interpreter::Node *variable : variables)
    interpreter.evaluate(variable);
  if (Finding finding = compare(seed); finding != Finding::Fails)
    return finding;
  // A premise may range over whole tensors, so it comes last.
  interpreter.readOutOfBounds = false;
  bool applies = llvm::all_of(premises, [&](const Interpreter::Node *premise) {
    return interpreter.evaluate(premise).scalar != 0;
  });
  if (interpreter.isStopped || interpreter.readOutOfBounds ||
      (regroupsSums && interpreter.roundedASum))
    return Finding::Undecided;
  return applies ? Finding::Fails : Finding::Holds;
}

Finding Trial::onSamples(uint64_t fuel) {
  Finding best = Finding::Undecided;
  uint64_t end = spent() + fuel;
  for (uint64_t seed = 0; seed < (hasInputs ? maxSamples : 1) && spent() < end;
       ++seed) {
    auto sample = [&](Term leaf, ArrayRef<Scalar> at) -> Scalar {
      Sort sort = leaf.sort().element();
      uint64_t noise = hashOf(scramble(leaf.payload()) + seed * 256 +
                                  static_cast<uint8_t>(leaf.op()),
                              at);
      if (sort.isFloat())
        return pickFloat(sort, noise, seed);
      Interval range = context.rangeOf(leaf);
      if (leaf.is(Op::Var) && !leaf.operands().empty())
        range = {0, std::max<Scalar>(at[0] - 1, 0)};
      Scalar value = pickInteger(range, sort.width, noise, seed);
      return sort.isIndex() ? value : value & sort.mask();
    };
    // A run that never ends must leave something for the next.
    Finding finding = run(sample, seed, fuel / 2);
    if (finding == Finding::Fails)
      return finding;
    best = finding == Finding::Holds ? finding : best;
    // A loop of static size is as long in the next sample.
    constexpr uint64_t maxFruitless = 12;
    if (best == Finding::Undecided && interpreter.isStopped &&
        seed >= maxFruitless)
      break;
  }
  return best;
}

Finding Trial::onModel(const Model &model, uint64_t fuel) {
  auto modelled = [&](Term leaf, ArrayRef<Scalar> at) -> Scalar {
    Sort sort = leaf.sort().element();
    uint64_t bits = model.scalars.lookup(leaf);
    for (const Model::Element &element : model.elements)
      if (element.tensor == leaf && llvm::equal(element.index, at))
        bits = element.bits;
    if (sort.isFloat())
      return bits;
    // What the model leaves open must be in range too.
    Interval range = context.rangeOf(leaf);
    Scalar value = std::clamp<Wide>(llvm::SignExtend64(bits, sort.width),
                                    range.low, range.high);
    return sort.isIndex() ? value : value & sort.mask();
  };
  return run(modelled, 0, fuel);
}

} // namespace tosatv::audit

#include "validator/prove/Simulation.h"

#include "semantics/eval/Evaluator.h"
#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "validator/support/Limits.h"

namespace tosatv {

uint64_t Simulation::leafValue(Term leaf, uint64_t key, size_t sample) {
  Sort sort = leaf.sort();
  uint64_t noise = scramble(key + scramble(sample));
  if (leaf.is(Op::Var) && leaf.operands().size() == 1) {
    auto bound = static_cast<int64_t>(samplesOf(leaf[0])[sample]);
    if (bound <= 0) {
      invalid |= uint64_t(1) << sample;
      return 0;
    }
    return noise % 4 == 0   ? 0
           : noise % 4 == 1 ? bound - 1
                            : scramble(noise) % bound;
  }
  if (Simplifier::isStatus(leaf))
    return true;

  auto &special = corners[sort.key()];
  if (special.empty())
    special = cornerValues(sort);
  // A quarter of the samples are tame, so that deep terms keep some variety.
  uint64_t bits =
      sort.isIndex()    ? (sample % 2 ? noise : sample / 2) % 6
      : sample % 4 == 0 ? randomValue(sort, Spread::Moderate, noise)
      : sample % 4 == 1
          ? randomValue(sort, noise % 3 ? Spread::Wide : Spread::Small, noise)
      : sample % 4 == 2 ? special[noise % special.size()]
                        : special[sample / 4 % special.size()];
  if (sort.isFloat())
    return bits;
  Interval range = context.range(leaf);
  return static_cast<uint64_t>(std::clamp<Wide>(
             llvm::SignExtend64(bits, sort.width), range.low, range.high)) &
         sort.mask();
}

uint64_t Simulation::guidedValue(Term leaf, uint64_t key, size_t sample,
                                 const Model &guide) {
  auto given = guide.unknowns.find(leaf);
  bool isKept =
      given != guide.unknowns.end() && !Simplifier::isStatus(leaf) &&
      (sample == 0 || leaf.sort().isIndex() || scramble(key + sample) & 1);
  if (isKept && leaf.is(Op::Var) && leaf.operands().size() == 1)
    isKept = static_cast<int64_t>(given->second) <
             static_cast<int64_t>(samplesOf(leaf[0])[sample]);
  return guided
      .try_emplace({key, sample},
                   isKept ? given->second : leafValue(leaf, key, sample))
      .first->second;
}

Simulation::Simulation(Simplifier &context, ArrayRef<Term> roots,
                       const Model *guide)
    : context(context), terms(scalarsUnder(roots)) {
  constexpr Work sampleCost = 12;
  countWork(sampleCost * numSamples * terms.size());
  const Inputs none;
  Evaluator constants(none, limits::simulationFuel);
  values.reserve(terms.size());
  for (Term term : terms) {
    SmallVector<const Samples *, 6> operands;
    if (isStrict(term.op()) || term.is(Op::Select) || term.is(Op::Read))
      for (Term operand : term.operands().drop_front(term.is(Op::Read)))
        operands.push_back(&samplesOf(operand));
    Term source = term.is(Op::Read) ? term[0] : term;
    bool isKnown = source.isClosed() && context.isInputFree(source);

    Samples result{};
    SmallVector<uint64_t, 6> args(operands.size());
    for (size_t sample = 0; sample < numSamples; ++sample) {
      for (auto [arg, operand] : llvm::zip_equal(args, operands))
        arg = (*operand)[sample];
      std::optional<uint64_t> value;
      if (term.isConst()) {
        value = term.payload();
      } else if (term.is(Op::Select)) {
        value = args[args[0] ? 1 : 2];
      } else if (isStrict(term.op())) {
        value = compute(term.op(), term.sort(), term[0].sort(), term.payload(),
                        args);
      } else if (isKnown) {
        try {
          value =
              term.is(Op::Read)
                  ? constants
                        .element(source, SmallVector<int64_t>(ArrayRef(args)))
                        .bits
                  : constants.scalar(term).bits;
        } catch (const OverBudget &) {
          value = std::nullopt;
        }
      } else {
        uint64_t key = source.id();
        for (uint64_t arg : args)
          key = scramble(key) + arg;
        value = guide ? guidedValue(term, key, sample, *guide)
                      : leafValue(term, key, sample);
      }
      invalid |= uint64_t(!value) << sample;
      result[sample] = value.value_or(0);
    }
    slots[term] = values.size();
    values.push_back(result);
  }
}

Model Simulation::modelAt(size_t sample,
                          const llvm::DenseMap<Term, uint64_t> &chosen) const {
  auto valueOf = [&](Term term) {
    return chosen.lookup_or(term, samplesOf(term)[sample]);
  };
  Model model;
  for (Term term : terms) {
    if (term.is(Op::Var) || term.is(Op::Symbol))
      model.scalars[term] = valueOf(term);
    if (!term.is(Op::Read) || !term[0].is(Op::Symbol))
      continue;
    Model::Element &element = model.elements.emplace_back(
        term[0], SmallVector<int64_t>(), valueOf(term));
    for (Term i : term.operands().drop_front())
      element.index.push_back(static_cast<int64_t>(valueOf(i)));
  }
  return model;
}

Model Simulation::modelWith(
    const llvm::DenseMap<Term, uint64_t> &chosen) const {
  return modelAt(std::countr_one(invalid) % numSamples, chosen);
}

std::optional<Model> Simulation::falsify(ArrayRef<Term> facts,
                                         Term claim) const {
  for (size_t sample = 0; sample < numSamples; ++sample) {
    auto valueOf = [&](Term term) { return samplesOf(term)[sample]; };
    if (!(invalid >> sample & 1) && !valueOf(claim) &&
        llvm::all_of(facts, valueOf))
      return modelAt(sample, llvm::DenseMap<Term, uint64_t>());
  }
  return std::nullopt;
}

std::optional<uint64_t> Simulation::signatureOf(Term term) const {
  Sort sort = term.sort();
  const Samples &samples = samplesOf(term);
  uint64_t hash = sort.key();
  bool varies = false;
  for (uint64_t bits : samples) {
    varies |= !isSame(sort, bits, samples[0]);
    hash = scramble(hash) +
           (sort.isFloat() && isNaN(sort, bits) ? ~uint64_t(0) : bits);
  }
  return varies ? std::optional(hash >> 1) : std::nullopt;
}

} // namespace tosatv

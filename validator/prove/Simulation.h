// Tries scalar terms on a few values of their leaves. This spares the solver
// most false claims, and shows which subterms may be equal.
#pragma once

#include "encoder/smt/Solver.h"
#include "validator/normal/Simplifier.h"
#include "validator/prove/Unknowns.h"

#include <map>

namespace tosatv {

class Simulation {
public:
  /// With `guide`, each sample takes its indices, and some of its other values.
  Simulation(Simplifier &context, ArrayRef<Term> roots,
             const Model *guide = nullptr);

  /// A sample on which all the facts hold and the claim does not.
  std::optional<Model> falsify(ArrayRef<Term> facts, Term claim) const;
  /// Some sample, in which these terms have other values.
  Model modelWith(const llvm::DenseMap<Term, uint64_t> &chosen) const;
  /// Equal for terms that agree on every sample. Empty if a term never varies.
  std::optional<uint64_t> signatureOf(Term term) const;

private:
  static constexpr size_t numSamples = 48;
  using Samples = std::array<uint64_t, numSamples>;

  Model modelAt(size_t sample,
                const llvm::DenseMap<Term, uint64_t> &chosen) const;
  uint64_t guidedValue(Term leaf, uint64_t key, size_t sample,
                       const Model &guide);
  uint64_t leafValue(Term leaf, uint64_t key, size_t sample);
  const Samples &samplesOf(Term term) const {
    return values[slots.lookup(term)];
  }

  Simplifier &context;
  std::vector<Term> terms;
  llvm::DenseMap<Term, size_t> slots;
  std::vector<Samples> values;
  llvm::DenseMap<uint32_t, std::vector<uint64_t>> corners;
  /// By key and sample, so that two reads of one element agree.
  std::map<std::pair<uint64_t, size_t>, uint64_t> guided;
  /// A bit for each sample that broke a variable's bound or overflowed an
  /// index.
  uint64_t invalid = 0;
};

} // namespace tosatv

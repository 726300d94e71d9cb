// Tries a lemma on values of its symbols.
#pragma once

#include "encoder/smt/Solver.h"
#include "validator/audit/Interpreter.h"
#include "validator/audit/Lemma.h"

namespace tosatv::audit {

enum class Finding : uint8_t { Holds, Fails, Undecided };

class Trial {
public:
  /// With `regroupsSums`, a run in which a sum rounds shows no failure.
  Trial(const Lemma &lemma, const LemmaContext &context, bool regroupsSums);

  /// Seeded samples, of about `fuel` operations in all.
  Finding onSamples(uint64_t fuel);
  Finding onModel(const Model &model, uint64_t fuel);
  uint64_t spent() const { return interpreter.spent; }

private:
  Finding run(Valuation values, uint64_t seed, uint64_t fuel);
  Finding compare(uint64_t seed);
  Scalar pickInteger(Interval range, unsigned width, uint64_t noise,
                     uint64_t seed) const;
  uint64_t pickFloat(Sort sort, uint64_t noise, uint64_t seed);

  const Lemma &lemma;
  const LemmaContext &context;
  bool regroupsSums;

  Interpreter interpreter;
  const Interpreter::Node *from, *to = nullptr;
  SmallVector<const Interpreter::Node *> premises, variables;
  /// The lemma's constants, near which its sides are likeliest to differ.
  SmallVector<Wide> integers{0, 1};
  SmallVector<double> floats{1};
  llvm::SmallDenseMap<uint32_t, std::vector<uint64_t>> corners;
  bool hasInputs = false;
};

} // namespace tosatv::audit

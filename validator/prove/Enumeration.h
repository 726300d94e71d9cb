// Decides a claim about a few bits by running it on each of their values.
#pragma once

#include "validator/prove/Valuations.h"

namespace tosatv {

/// Whatever is no plain arithmetic is a leaf, and takes every value of its
/// sort.
class Enumeration {
public:
  /// It uses those of `facts` that have no other leaves than `claim`.
  Enumeration(ArrayRef<Term> facts, Term claim);

  enum class Answer : uint8_t { Holds, Fails, TooLarge };
  /// Starts only if `work` pays for all the values.
  Answer run(Work work);

  ArrayRef<Term> premises() const { return valuations.premises; }
  /// If it fails: the values of the leaves at which it does.
  llvm::DenseMap<Term, uint64_t> failure;

private:
  Term claim;
  Valuations valuations;
};

} // namespace tosatv

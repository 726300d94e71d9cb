// Narrows a claim that was not proved down to a few values of one op.
#pragma once

#include "semantics/translate/Program.h"
#include "validator/normal/Normalizer.h"
#include "validator/prove/Clues.h"

namespace tosatv {

/// An op of `before`, whose result decides an output element by element. The
/// two programs differ if one of its elements takes a faulty value, but perhaps
/// no input leads there.
struct Suspect {
  mlir::Value value;
  Tensor tensor;
  /// Their bits, in increasing order of value.
  std::vector<uint64_t> faulty;
};

/// Looks for faulty values where an output steps from one number to the
/// next, which is where roundings disagree. `index` and `shape` are those of
/// the output that `open` is about.
std::optional<Suspect> findSuspect(const Program &before, Simplifier &context,
                                   Normalizer &normalize, const OpenClaim &open,
                                   Indices index, Indices shape);

} // namespace tosatv

// Runs in which transcendentals, or roundings, err as far as they may.
#pragma once

#include "semantics/eval/Datum.h"
#include "semantics/term/MathFunctions.h"

namespace tosatv {

/// The `t` of a term of the form 1 / (1 + exp(t)), or else null. That is how a
/// sigmoid is built, and near 1 it may err by more than its parts explain.
Term exponentOfSigmoid(Term term);

/// One of the tolerated results. `site` tells apart the functions and arguments
/// of a run, so that their errors are independent. Seeds 1 and 2 push all the
/// results one way, and every later seed mixes the two ways.
uint64_t pickResult(Sort sort, Tolerated results, uint64_t seed, uint64_t site);

/// The float `result` of `term` on `args` if it is exact, and else a neighbour.
uint64_t roundLoosely(Term term, ArrayRef<uint64_t> args, uint64_t result,
                      uint64_t seed);

/// Samples of an error miss what happens at single points between them. Where
/// an error has carried sin(x) from 0.001 to -0.002, a smaller one gives 0, and
/// so an infinite 1 / sin(x) and a true sin(x) == 0. Gives the result of `term`
/// at such a point, if `args` or `result` have drifted past one.
uint64_t stopAtCrossing(Term term, ArrayRef<Datum> args, Datum result,
                        uint64_t seed);

} // namespace tosatv

// Compares folds that do the same iterations, grouped in other ways: tiled,
// unrolled, peeled, coalesced, or all of these.
//
// One fold is taken as the fine one. For each fold of the other side, a guess
// says which stretch of the fine fold its iteration t does, and the prover
// shows that from any state. The stretches follow each other by construction,
// so by induction the whole fold is one stretch. Say
//
//   a = fold(k < n, s from x: f(s, k))
//   b = n % 2 == 1 ? f(c, n - 1) : c
//   c = fold(t < n / 2, s from x: f(f(s, 2 * t), 2 * t + 1))
//
// Iteration t of c does the two from 2 * t on, so c is the first 2 * (n / 2)
// iterations of a. Then a is cut there. What is left of it is at most one
// iteration, and is unrolled. Both sides now have the same folds.
#pragma once

#include "validator/prove/Proof.h"

namespace tosatv {

class Prover;

/// Whether `a` and `b` are equal once their folds are grouped alike.
bool equalByInduction(Prover &prover, Term a, Term b, Likeness likeness);

/// Whether a fold passes its checks, as it does a stretch of the one whose
/// status is `known`.
bool followsByInduction(Prover &prover, Term known, Term status);

} // namespace tosatv

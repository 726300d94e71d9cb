// Every limit on the effort that a verdict may take. None of them is a time,
// and none bears on whether a verdict is right, only on whether there is one.
// `Strategy.cpp` shares the work out among the stages.
#pragma once

#include "semantics/term/Work.h"

#include <cstddef>

namespace tosatv::limits {

// From `--timeout` to work.

/// What a current core does in a second.
constexpr double workPerSecond = 5e8;
/// The stages and triage together get this share of `--timeout`, so that a
/// machine of a quarter of that speed still ends them before the clock does.
constexpr double stagesShare = 0.2;
/// One run of a whole network needs more than that, and cannot be cut short.
constexpr double largeRunShare = 0.7;

/// Running each input, or steering a network, takes two threads, and is of no
/// use unless it ends.
constexpr double manyRunsShare = 1.5;

constexpr Work workFor(double seconds, double share) {
  return static_cast<Work>(seconds * share * workPerSecond);
}

// Proofs.

/// A proof gets this beyond its stage's share, for each term of the functions.
constexpr Work proofWorkPerTerm = 20'000;
/// Of a proof's share: for one query on the side, and for a thorough proof's
/// query on a whole claim.
constexpr double sideQueryShare = 0.25, wholeQueryShare = 0.7;
/// A quick proof leaves the solver alone once it has given up this often.
constexpr unsigned maxQuickGiveUps = 2;
/// For a quick proof to try each value of a claim on which the solver gave up.
constexpr Work quickEnumerationWork = 100'000'000;
/// For finding out where a proof failed.
constexpr Work diagnosisWork = 500'000'000;
/// For a check of constants that may show `before` to be undefined.
constexpr Work constantCheckFuel = 5'000'000;
/// For the constants under a claim, when it is tried on samples.
constexpr Work simulationFuel = 20'000'000;

/// A thorough proof unrolls further while it has this much work for each term
/// that results, which must also pay for comparing them.
constexpr int64_t maxQuickUnrolling = 16, leastThoroughUnrolling = 1024;
constexpr Work unrolledTermWork = 20'000;
/// A thorough proof takes a domain point by point: at once if it is tiny, and
/// else if a symbolic index fails.
constexpr int64_t maxTinyDomain = 64, maxSmallDomain = 4096;
constexpr unsigned maxCaseDepth = 16;
/// The choices under products that one query is split on.
constexpr unsigned maxOpenCases = 6;
/// The pairs of nonlinear indices that are compared ahead of one query.
constexpr size_t maxIndexPairs = 32;
/// The values of an index that are taken one by one, in unrolled vector code.
constexpr int64_t maxLanes = 256;
/// The tests of one index that go to the solver together.
constexpr size_t maxPieces = 64;
/// Over how many folds a difference is followed, in the hope that it vanishes.
constexpr unsigned maxQuickChase = 1, maxThoroughChase = 3;
/// The partners that are tried for one fold, and how many may be unlike it.
constexpr size_t maxPartners = 12, maxUnlikelyPartners = 2;
/// For two loops: the orders of dimensions, the dimensions that may run
/// backward, and the pairings of accumulators.
constexpr size_t maxOrders = 24, maxReversed = 5, maxPairings = 16;
/// For an induction: how many iterations are unrolled to meet one unrolled
/// body, and how many that no loop of the other side does.
constexpr int64_t maxUnrolledBody = 256, maxUnrolledStretch = 32;
/// How deep inductions nest, and how many steps a quick proof tries.
constexpr unsigned maxInductionDepth = 6, maxQuickInductions = 400;
/// The facts under which a term is narrowed.
constexpr size_t maxNarrowingFacts = 48;
/// The terms of a claim that is proved once for all layers.
constexpr size_t maxGeneralClaim = 200;
/// The facts that are tried alone for a claim.
constexpr size_t maxSingleFacts = 4;
/// The subterms that may look equal in vain, in one claim.
constexpr int maxFalseTwins = 8;
/// The models that a failed proof hands to the search.
constexpr size_t maxModels = 32;
/// Unranked arguments are tried at ranks up to this, and up to this many of
/// them at different ranks.
constexpr unsigned maxRank = 6, maxIndependentRanks = 3;

// Over the reals.

/// For computing one coefficient at each of its indices.
constexpr Work coefficientFuel = 2'000'000'000;
/// However narrow their format, coefficients that are taken as equal differ by
/// no more than this share of their terms.
constexpr double maxCoefficientSlack = 1.0 / 32;
/// Through more loops than this, a replay does not follow the rounding of
/// constants. It asks for a difference of this many times the error of an IEEE
/// run.
constexpr unsigned maxWidenedDepth = 6;
constexpr double realNoiseMargin = 64;
/// For the proof that tells whether a witness is only rounding.
constexpr double realExcuseShare = 0.4;
/// For an identity of integers, in a quick proof.
constexpr Work quickIdentityWork = 20'000'000;
/// For the audit: in all, and for one run of a step. `--audit=solver` allows a
/// multiple.
constexpr Work realAuditWork = 20'000'000, realStepFuel = 200'000,
               thoroughRealAudit = 50;

// The audit.

struct AuditPass {
  Work fuelPerStep, total;
};
/// Each step gets a little fuel first, and the long loops share what is left.
/// `--audit=sample` takes the first two passes.
constexpr AuditPass auditPasses[] = {{8'000, 40'000'000},
                                     {40'000, 300'000},
                                     {1'000'000, 100'000'000},
                                     {10'000'000, 200'000'000}};
/// A large proof repeats its rules, so in the first pass its steps share this,
/// down to a least amount for each.
constexpr Work sharedAuditFuel = 1'500'000, leastAuditFuel = 400;
constexpr Work auditQueryWork = 100'000'000;
/// The runs of both functions after a proof.
constexpr unsigned numAuditRuns = 20;
constexpr Work auditRunFuel = 400'000;

// Refutations.

/// For each side of a run. A function that outgrows this counts as large.
constexpr Work smallRunFuel = 20'000'000;
/// A run with this much may compute its tensors whole, one after the other.
constexpr Work leastSweepFuel = 1'000'000'000;
/// For the normal forms that a large function is run in.
constexpr Work streamlineWorkPerTerm = 2 * proofWorkPerTerm;
/// The ways to choose for `after` that are searched.
constexpr size_t maxCampaigns = 4;
/// Shrinking gets this much of the work that the stages left.
constexpr double shrinkShare = 0.3;
/// A witness is shrunk only if that pays for this many replays.
constexpr Work leastShrinkReplays = 8;
/// The search for a worse witness gets this much of that work, and this many
/// inputs. The fuel is for each run that tells how severe one is.
constexpr double worseWitnessShare = 0.3;
constexpr unsigned numWorseInputs = 120;
constexpr Work severityFuel = 2'000'000;
/// Steering compiles a run that costs more than this. The other two are what
/// an op costs to compile, and how much faster the code is.
constexpr Work maxEvaluatedClimb = 500'000, compileWorkPerOp = 20'000'000,
               compiledSpeedUp = 150;
/// What it costs to pass an element to compiled code, or to take one from it.
constexpr Work compiledElementWork = 3;
/// Steering puts runs on two threads if each costs this much.
constexpr Work leastThreadedRun = 100'000;
/// The inputs that `--execute` runs.
constexpr unsigned maxExecutedInputs = 64;
/// Native code counts no work, so each element of its input stands for this.
constexpr Work executedElementWork = 50;

// `explore`.

/// The sets of settings that are tried as a fix: how large, and how many of
/// each size.
constexpr size_t maxFixSize = 3, maxFixesTried = 200;

} // namespace tosatv::limits

#include "validator/decide/Strategy.h"

#include "validator/support/Limits.h"

namespace tosatv {

llvm::ArrayRef<Stage> fullStrategy() {
  static constexpr Stage stages[] = {
      // Under a tolerance, an exact proof would only fail, and slowly.
      {"bounding the error", Method::BoundErrors, 0.1},
      // Most right rewrites end here, without a solver.
      {"trying a quick proof", Method::Prove, 0.35},
      // Most wrong ones end here, on the first few inputs.
      {"running the first inputs", Method::RunBriefly, 0.08, 400},
      // Where the first layers have matched, other choices seldom help.
      {"running a large input", Method::RunLargeEarly, 0.15, 1},
      // The inputs have ruled out most of the other choices by now.
      {"trying other choices for `before`", Method::ProveOtherChoices, 0.15},
      // Where one run is long, it is still far likelier to end than a proof.
      {"running a large input", Method::RunLarge, 0.15, 16},
      {"steering toward a rare value", Method::Steer, 0.2},
      {"trying a thorough proof", Method::ProveThoroughly, 0.65},
      {"running more inputs", Method::RunAtLength, 0.3, 4000},
      // The thorough proof may be the first to point at a value.
      {"steering toward a rare value", Method::Steer, 0.2},
      // This gives a weaker verdict, so it comes last.
      {"trying a bounded proof", Method::ProveBounded, 0.6},
      {"running the bounded proof's models", Method::RunAtLength, 0.4},
      // A difference that each library shows is worth more.
      {"running with one math library", Method::RunWithOneLibrary, 0.3, 100},
      // On a slow machine, this may take all the time that is left.
      {"steering toward a rare value", Method::SteerLarge, 1},
  };
  return stages;
}

llvm::ArrayRef<Stage> quickStrategy() {
  static constexpr Stage stages[] = {
      {"trying a quick proof", Method::Prove, 0.7},
      {"running the first inputs", Method::RunBriefly, 0.4, 100},
      {"trying other choices for `before`", Method::ProveOtherChoices, 1},
  };
  return stages;
}

llvm::ArrayRef<Stage> retryStrategy() {
  static constexpr Stage stages[] = {
      {"trying a thorough proof", Method::ProveThoroughly, 1},
  };
  return stages;
}

llvm::ArrayRef<Stage> realExcuseStrategy() {
  static constexpr Stage stages[] = {
      {"trying a quick proof", Method::Prove, 0.3},
      {"running the first inputs", Method::RunBriefly, 0.2, 4},
      {"trying a thorough proof", Method::ProveThoroughly, 1},
  };
  return stages;
}

Purse Purse::forTimeout(double seconds) {
  return {limits::workFor(seconds, limits::stagesShare),
          limits::workFor(seconds, limits::largeRunShare),
          limits::workFor(seconds, limits::manyRunsShare)};
}

} // namespace tosatv

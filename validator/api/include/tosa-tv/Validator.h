// Lets a compiler check that one module refines another. Needs C++17.
#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace tosatv::api {

/// Each means what the tool's flag of the same name does.
struct Options {
  std::string spec = "1.0";
  /// Each is `KNOB=VALUE`.
  std::vector<std::string> readings;
  /// For each function.
  double timeoutSeconds = 30;
  uint64_t memoryLimitBytes = uint64_t(4) << 30;
};

enum class Verdict : uint8_t {
  Proved,
  Unchanged,
  Refuted,
  Bounded,
  Unknown,
  Unsupported
};

struct FunctionReport {
  std::string name;
  Verdict verdict = Verdict::Unknown;
  std::string reason;
  /// The function's entry in the tool's JSON report, which has the
  /// counterexample, the assumptions and the warnings.
  std::string json;

  bool refines() const {
    return verdict == Verdict::Proved || verdict == Verdict::Unchanged;
  }
};

/// Validates each function of `before` against its namesake in `after`, and
/// changes neither. Fails on a bad option, on modules that do not verify or do
/// not share a context, and if there is nothing to compare.
///
/// The work runs in forked processes, so other threads must be idle meanwhile.
llvm::Expected<std::vector<FunctionReport>>
validate(mlir::ModuleOp before, mlir::ModuleOp after,
         const Options &options = {});

} // namespace tosatv::api

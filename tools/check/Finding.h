// What became of one function under one list of passes.
#pragma once

#include "tools/check/Optimizer.h"
#include "tools/report/Exit.h"
#include "validator/result/Result.h"
#include "validator/support/Errors.h"

namespace tosatv {

/// The step at which a function first goes wrong.
struct Blame {
  enum class Step : uint8_t { Pass, Pattern, Folder };

  /// As in "the folder of 'tosa.add', in the pass 'canonicalize'".
  std::string describe() const;

  std::string pass;
  Step step = Step::Pass;
  std::string pattern, op;
  /// Whether the folds that followed a pattern are part of the step.
  bool includesFolds = false;
  /// The function just before and after the step.
  std::string before, after;
  /// Of the step itself.
  Mismatch kind = Mismatch::Value;
};

/// What the search for blame came to.
struct Inquest {
  std::optional<Blame> blame;
  /// Why it ended early, if it did. Any blame is then true, but may be coarse.
  std::string stopped;
};

struct Finding {
  enum Status : uint8_t {
    Validated,
    SameAsBase, ///< Not validated, since `--base-opt` writes the same.
    Unreadable, ///< Changed, and in a form that this MLIR does not know.
    Unparsed,   ///< The input does not parse.
    PassFailed,
    PassCrashed,
    InvalidIR,
  };

  bool hasVerdict() const {
    return status == Validated || status == Unreadable;
  }
  bool isRefuted() const {
    return result.verdict == Verdict::Refuted || result.differsWhenExecuted;
  }
  /// The verdict, or else the status.
  llvm::StringRef outcome() const;
  Exit exitCode() const;

  Status status = Validated;
  std::string file, passes;
  int64_t line = 0;
  /// Without a verdict, it has just the name, if any, and a reason.
  FunctionResult result;
  /// See `Outline::digest`.
  std::string inputDigest, outputDigest;
  /// Of a refutation.
  Inquest inquest;
  /// Of passes that gave no output, or one that cannot be read.
  Culprit culprit;
  PassOutput::Limit limit = PassOutput::Limit::None;
  /// All of the above, for people.
  std::string details;
};

/// The fields of the result, and where it comes from.
llvm::json::Object toReport(const Finding &finding);
/// "functions" for those with a verdict, and "errors" for the others.
llvm::json::Object reportOf(
    llvm::ArrayRef<Finding> findings,
    llvm::function_ref<llvm::json::Object(const Finding &)> write = toReport);
/// As in "2 proved, 1 unparsed".
std::string summarize(llvm::ArrayRef<Finding> findings);

// For the way from a worker to its parent.
llvm::json::Value toJSON(const Inquest &inquest);
bool fromJSON(const llvm::json::Value &value, Inquest &inquest,
              llvm::json::Path path);
llvm::json::Value toJSON(const Finding &finding);
bool fromJSON(const llvm::json::Value &value, Finding &finding,
              llvm::json::Path path);

} // namespace tosatv

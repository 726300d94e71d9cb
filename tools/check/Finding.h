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
  /// What coverage calls the pattern or folder. Empty for a pass.
  std::string nameOfStep() const;

  std::string pass;
  Step step = Step::Pass;
  std::string pattern, op;
  /// Whether the folds that followed a pattern are part of the step.
  bool includesFolds = false;
  /// The function just before and after the step.
  std::string before, after;
  /// Of the step itself.
  Mismatch kind = Mismatch::Value;
  /// See `traitsOfStep`.
  std::string traits;
};

/// What the search for blame came to.
struct Inquest {
  std::optional<Blame> blame;
  /// Why it ended early, if it did. Any blame is then true, but may be coarse.
  std::string stopped;
};

/// How a function was made from a test.
struct Variation {
  /// From 1, among those of its test.
  int64_t number = 0;
  std::string changes;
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
  /// What native code alone has shown counts as the worst.
  Severity severity() const {
    return result.severity.value_or(Severity::WrongResult);
  }
  /// The verdict, or else the status.
  llvm::StringRef outcome() const;
  Exit exitCode() const;

  Status status = Validated;
  std::string file, passes;
  int64_t line = 0;
  /// Which of the jobs it is about, and which of that job's inputs.
  int64_t job = 0, input = 0;
  /// What `passes` spells.
  Passes flags;
  /// Unless it is the test itself.
  std::optional<Variation> variation;
  /// The function and what it needs, in the generic form, if it has that.
  std::string text;
  /// The patterns and folders, once for each time. Some of those that were
  /// tried in vain are in `tried`.
  std::vector<std::string> fired, tried;
  /// Whether each changed it. One that did not may be left out.
  std::map<std::string, bool> passesRun;
  /// Of a refutation; see `traitsOfFunction`.
  std::string traits;
  /// Without a verdict, it has just the name, if any, and a reason.
  FunctionResult result;
  /// See `Outline::digest`.
  std::string inputDigest, outputDigest;
  /// Of a refutation.
  Inquest inquest;
  /// Where blame was spared: the fault of another finding that is like it.
  std::string likelyFault;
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

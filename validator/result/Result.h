// The outcome of validating one function, as data.
#pragma once

#include "validator/support/Tally.h"

#include "mlir/IR/Location.h"
#include "llvm/Support/JSON.h"

#include <optional>
#include <string>
#include <vector>

namespace tosatv {

enum class Verdict : uint8_t {
  Proved,
  Unchanged,
  Refuted,
  Bounded,
  Unknown,
  Unsupported
};
constexpr std::array<llvm::StringLiteral, 6> verdictNames{
    "proved", "unchanged", "refuted", "bounded", "unknown", "unsupported"};
inline llvm::StringRef nameOf(Verdict verdict) {
  return verdictNames[static_cast<size_t>(verdict)];
}

/// How two functions differ. Only `Signature` needs no input.
enum class Mismatch : uint8_t { Value, Poison, Shape, Undefined, Signature };
constexpr std::array<llvm::StringLiteral, 5> mismatchNames{
    "value", "poison", "shape", "undefined", "signature"};
inline llvm::StringRef nameOf(Mismatch kind) {
  return mismatchNames[static_cast<size_t>(kind)];
}

/// How much a difference matters, from the worst.
enum class Severity : uint8_t {
  WrongResult,
  SpecialValues,
  HugeIndex,
  Rounding,
  ZeroSign,
  Signature
};
constexpr std::array<llvm::StringLiteral, 6> severityNames{
    "wrong-result", "special-values", "huge-index",
    "rounding",     "zero-sign",      "signature"};
inline llvm::StringRef nameOf(Severity severity) {
  return severityNames[static_cast<size_t>(severity)];
}

/// What a verdict says of float results.
enum class Relation : uint8_t { Exact, Real, Tolerance };
constexpr std::array<llvm::StringLiteral, 3> relationNames{"exact", "real",
                                                           "tolerance"};
inline llvm::StringRef nameOf(Relation relation) {
  return relationNames[static_cast<size_t>(relation)];
}

/// Sets `value` to the enumerator that has this name, if there is one.
template <typename Enum>
bool parseName(llvm::ArrayRef<llvm::StringLiteral> names, llvm::StringRef name,
               Enum &value) {
  const auto *found = llvm::find(names, name);
  if (found == names.end())
    return false;
  value = static_cast<Enum>(found - names.begin());
  return true;
}

/// A remark about a place in an input file.
struct Note {
  Note() = default;
  Note(mlir::Location location, std::string message);

  std::string file;
  int64_t line = 0, column = 0;
  std::string message;
};

/// One element of a tensor, or a scalar.
struct Element {
  std::vector<int64_t> index;
  /// In decimal, or "poison".
  std::string value;
  std::string bits;
};

struct InputValue {
  /// As in "argument 0: tensor<2xi8> = [1, 0]", with no dynamic size left open.
  std::string describe() const { return name + ": " + type + " = " + text; }

  std::string name, type;
  /// A line that a person can take in, however large the tensor.
  std::string text;
  /// Each element that is not listed; absent if those are pseudo-random.
  std::optional<Element> fill;
  std::vector<Element> elements;
};

/// A value that an op computes on the way to the difference.
struct Step {
  Note op;
  Element element;
};

struct Counterexample {
  Mismatch kind = Mismatch::Value;
  std::vector<InputValue> inputs;
  std::string output;
  std::optional<Element> before, after;
  std::vector<Step> beforeSteps, afterSteps;
  /// The choices that the values above were computed under.
  std::vector<std::string> choices;
};

/// What one pass of a pipeline did to a function.
struct PassStep {
  /// Several, with commas, if the IR between them could not be used.
  std::string pass;
  Verdict verdict = Verdict::Unknown;
  std::string reason;
};

/// The greatest distance between the results of the two functions.
struct WorstError {
  /// Either may be "inf". They need not be at one input.
  std::string ulps, absolute;
  /// The operands at which each is met.
  std::vector<std::string> ulpsAt, absoluteAt;
  /// False if the operands are computed, so that they may never have those
  /// values.
  bool isReached = true;
};

struct FunctionResult {
  std::string name;
  Verdict verdict = Verdict::Unknown;
  Relation relation = Relation::Exact;
  bool vacuous = false, crashed = false;
  /// Whether the clock stopped the work, so that another run may differ.
  bool timedOut = false;
  /// Whether compiled code showed a difference that the evaluator cannot
  /// confirm.
  bool differsWhenExecuted = false;
  std::string reason;
  std::vector<std::string> assumes, warnings;
  /// The ops that the reason is about.
  std::vector<Note> notes;
  std::optional<Counterexample> counterexample;
  /// Of the counterexample, which is the worst that was found.
  std::optional<Severity> severity;
  /// Under a tolerance, if each input was run.
  std::optional<WorstError> worstError;
  /// What would excuse a refutation, or that nothing does.
  std::string triage;
  /// The knobs whose values the functions depend on.
  std::vector<std::string> knobs;
  /// Empty unless the function was followed pass by pass.
  std::vector<PassStep> steps;
  /// Of the proof, if there was one.
  AuditTally audit;
  double seconds = 0;
  /// Seconds by phase.
  std::map<std::string, double> phases;

  // These are left out of reports.

  /// For `--stats`: how many steps each rewrite rule took part in.
  std::map<std::string, int64_t> ruleUses;
  /// What the stages did, and whether one of them could have used more.
  uint64_t work = 0;
  bool lacksWork = false;
  /// Whether the first inputs ran out of fuel.
  bool isLarge = false;
  /// Whether a proof needed the tolerance.
  bool usesTolerance = false;
  /// Set once a proof under arithmetic=real has been tried, to excuse a
  /// failure.
  std::optional<bool> holdsOverReals;
};

bool fromJSON(const llvm::json::Value &value, Mismatch &kind,
              llvm::json::Path path);
llvm::json::Value toJSON(const FunctionResult &result);
/// The same, with what only passes from a worker to its parent.
llvm::json::Value toInternalJSON(const FunctionResult &result);
bool fromJSON(const llvm::json::Value &value, FunctionResult &result,
              llvm::json::Path path);

/// `text`, with any bytes that are not UTF-8 replaced, as JSON needs it.
std::string validText(llvm::StringRef text);

} // namespace tosatv

// How an answer depends on the reading of the specification.
#pragma once

#include "validator/decide/Validate.h"
#include "validator/support/Workers.h"

namespace tosatv {

/// One question, and its answer.
struct Question {
  std::string label;
  ValidationOptions options;
  FunctionResult result;
  /// The verdict, in the words that suit the question.
  std::string answer;
  /// Whether it is about the draft, which inputs count or an added freedom.
  /// Such an answer leaves the exit code alone.
  bool isAside = false;
};

struct Exploration {
  std::string name;
  std::vector<Question> rows;
  /// The smallest sets of settings under which a rewrite is proved. One empty
  /// set means that it needs none.
  std::optional<std::vector<std::vector<std::string>>> fixes;
};

/// These two share the time and the work of one function among their questions.
Exploration exploreRewrite(const FunctionPair &functions,
                           const ValidationOptions &options,
                           const WorkerLimits &limits);
/// Asks which knobs matter to `functions.before`.
Exploration exploreProgram(const FunctionPair &functions,
                           const ValidationOptions &options,
                           const WorkerLimits &limits);

} // namespace tosatv

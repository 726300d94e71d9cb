#include "validator/decide/Messages.h"

namespace tosatv {

std::string serialize(const FunctionResult &result) {
  std::string text;
  llvm::raw_string_ostream(text) << toInternalJSON(result);
  return text;
}

void sendInterim(const FunctionResult &soFar, llvm::StringRef activity) {
  sendToParent(activity.str() + "\n" + serialize(soFar));
}

static FunctionResult deserialize(llvm::StringRef text) {
  llvm::Expected<FunctionResult> parsed =
      llvm::json::parse<FunctionResult>(text);
  if (parsed)
    return *parsed;
  FunctionResult result;
  result.reason = "the worker's answer cannot be read: " +
                  llvm::toString(parsed.takeError());
  result.crashed = true;
  return result;
}

FunctionResult resultOf(const WorkerOutcome &outcome, llvm::StringRef name) {
  FunctionResult result;
  if (outcome.kind == WorkerOutcome::Finished) {
    result = deserialize(outcome.text);
    result.name = name.str();
    return result;
  }

  std::string stop = outcome.text;
  if (!outcome.messages.empty()) {
    auto [activity, soFar] =
        llvm::StringRef(outcome.messages.back()).split('\n');
    result = deserialize(soFar);
    stop += " while " + activity.str();
  }
  if (result.verdict == Verdict::Refuted) {
    result.warnings.push_back(stop);
  } else {
    result.verdict = Verdict::Unknown;
    result.reason += (result.reason.empty() ? "" : "; ") + stop;
  }
  result.name = name.str();
  result.seconds = outcome.seconds;
  result.crashed |= outcome.kind == WorkerOutcome::Crashed;
  result.timedOut = outcome.kind == WorkerOutcome::TimedOut;
  return result;
}

} // namespace tosatv

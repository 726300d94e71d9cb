#include "validator/decide/Messages.h"

#include <csignal>
#include <gtest/gtest.h>

using namespace tosatv;

/// What is reported for a worker whose time ran out after it sent `soFar`.
static FunctionResult stopAfter(const FunctionResult &soFar) {
  FunctionResult result;
  auto job = [&](size_t) {
    sendInterim({}, "starting");
    sendInterim(soFar, "working");
    raise(SIGKILL);
    return "";
  };
  runInWorkers(1, {}, job, [&](size_t, WorkerOutcome outcome) {
    outcome.kind = WorkerOutcome::TimedOut;
    outcome.text = "time ran out";
    result = resultOf(outcome, "f");
  });
  return result;
}

TEST(Messages, ARefutationOutlastsTheClock) {
  FunctionResult soFar;
  soFar.verdict = Verdict::Refuted;
  soFar.reason = "result 0 differs";
  FunctionResult result = stopAfter(soFar);
  EXPECT_EQ(result.verdict, Verdict::Refuted);
  EXPECT_EQ(result.reason, soFar.reason);
  EXPECT_EQ(result.warnings,
            std::vector<std::string>{"time ran out while working"});
}

TEST(Messages, ATimeOutSaysWhatWasBeingShown) {
  FunctionResult soFar;
  soFar.reason = "could not show it";
  FunctionResult result = stopAfter(soFar);
  EXPECT_EQ(result.reason, "could not show it; time ran out while working");
  EXPECT_TRUE(result.timedOut);
  EXPECT_FALSE(result.crashed);
}

TEST(Messages, AnUnfinishedProofIsNone) {
  FunctionResult soFar;
  soFar.verdict = Verdict::Proved;
  EXPECT_EQ(stopAfter(soFar).verdict, Verdict::Unknown);
}

#include "validator/support/Workers.h"

#include <csignal>
#include <gtest/gtest.h>
#include <unistd.h>

using namespace tosatv;

static WorkerOutcome run(const WorkerLimits &limits,
                         llvm::function_ref<std::string()> job) {
  WorkerOutcome result;
  runInWorkers(
      1, limits, [&](size_t) { return job(); },
      [&](size_t, WorkerOutcome outcome) { result = std::move(outcome); });
  return result;
}

TEST(Workers, KeepTheAnswerApartFromTheMessages) {
  WorkerOutcome outcome = run({}, [] {
    sendToParent("");
    sendToParent("second");
    return std::string(1 << 20, 'x');
  });
  EXPECT_EQ(outcome.kind, WorkerOutcome::Finished);
  EXPECT_EQ(outcome.messages, (std::vector<std::string>{"", "second"}));
  EXPECT_EQ(outcome.text, std::string(1 << 20, 'x'));
}

TEST(Workers, KeepWhatWasSentBeforeACrash) {
  WorkerOutcome outcome = run({}, [] {
    sendToParent("so far");
    raise(SIGKILL);
    return "";
  });
  EXPECT_EQ(outcome.kind, WorkerOutcome::Crashed);
  EXPECT_EQ(outcome.messages, std::vector<std::string>{"so far"});
}

TEST(Workers, KeepAnAnswerWhoseWorkerIsLateToLeave) {
  // The grandchild holds the pipe open for as long as this test lives.
  std::array<int, 2> alive{};
  ASSERT_EQ(pipe(alive.data()), 0);
  WorkerOutcome outcome = run({.seconds = 3}, [&] {
    if (char byte = 0; fork() == 0) {
      close(alive[1]);
      _exit(static_cast<int>(read(alive[0], &byte, 1)));
    }
    return "answer";
  });
  close(alive[1]);
  EXPECT_EQ(outcome.kind, WorkerOutcome::Finished);
  EXPECT_EQ(outcome.text, "answer");
}

TEST(Workers, StopAtTheTimeLimit) {
  WorkerOutcome outcome = run({.seconds = 0.1}, [] {
    pause();
    return "";
  });
  EXPECT_EQ(outcome.kind, WorkerOutcome::TimedOut);
  EXPECT_EQ(outcome.text, "the time limit of 0.1 s ran out");
}

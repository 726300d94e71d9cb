#include "tools/check/Checker.h"
#include "tools/check/Process.h"

#include <csignal>
#include <gtest/gtest.h>
#include <unistd.h>

using namespace tosatv;

constexpr const char *addsZero = R"(
func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.add %x, %zero : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
})";

static std::vector<Finding> canonicalize(Checker &checker) {
  return checker.check(
      Job{{checker.sources.add("a.mlir", addsZero)}, {"--canonicalize"}});
}

TEST(Checker, BlamesWithPlainOptions) {
  Checker checker{CheckOptions()};
  std::vector<Finding> findings = canonicalize(checker);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_TRUE(findings[0].isRefuted());
  ASSERT_TRUE(findings[0].inquest.blame);
  EXPECT_EQ(findings[0].inquest.blame->step, Blame::Step::Folder);
  EXPECT_EQ(findings[0].inquest.stopped, "");
}

TEST(Checker, KeepsARefutationWhoseBlameDies) {
  Checker checker{CheckOptions()};
  checker.wantsBlame = [](const Finding &) {
    // From here on, each process that is forked dies at once.
    pthread_atfork(nullptr, nullptr, [] { std::raise(SIGKILL); });
    return true;
  };
  std::vector<Finding> findings = canonicalize(checker);
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_TRUE(findings[0].isRefuted());
  EXPECT_NE(findings[0].details.find("blame stopped early"), std::string::npos);
}

TEST(Process, EndsAtItsTimeLimit) {
  EXPECT_EQ(runProcess(pause, "", {}, {0.1}).kind, Ending::TimedOut);
}

TEST(Process, KeepsNoMoreThanItsCap) {
  auto greet = [] { return write(STDOUT_FILENO, "hello", 5) == 5 ? 7 : 1; };
  MemoryFile whole, start, refused;
  EXPECT_EQ(runProcess(greet, "", {{STDOUT_FILENO, whole, 5}}, {}).exitStatus,
            7);
  EXPECT_EQ(whole.read(), "hello");
  EXPECT_EQ(runProcess(greet, "", {{STDOUT_FILENO, start, 4, true}}, {}).kind,
            Ending::Exited);
  EXPECT_EQ(start.read(), "hell");
  EXPECT_EQ(runProcess(greet, "", {{STDOUT_FILENO, refused, 4}}, {}).kind,
            Ending::WroteTooMuch);
}

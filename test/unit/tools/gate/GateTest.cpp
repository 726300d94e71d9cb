#include "tools/gate/Reports.h"

#include <gtest/gtest.h>

using namespace tosatv;

/// A gate over one proved function, and one with this verdict.
static Gate gateWith(Verdict verdict) {
  Gate gate;
  gate.findings.resize(2);
  gate.findings[0].result.verdict = Verdict::Proved;
  gate.findings[1].result.verdict = verdict;
  gate.findings[1].result.name = "f";
  return gate;
}

TEST(Gate, FailsOnAnUnknownOnlyIfItDiffersWhenRunOrCrashed) {
  Gate gate = gateWith(Verdict::Unknown);
  EXPECT_EQ(gate.exitCode(), Exit::Success);
  FunctionResult &result = gate.findings[1].result;
  result.differsWhenExecuted = true;
  EXPECT_EQ(gate.exitCode(), Exit::Refuted);
  result.differsWhenExecuted = false;
  result.crashed = true;
  EXPECT_EQ(gate.exitCode(), Exit::Error);
  gate.baseline.insert(entryOf(gate.findings[1]));
  EXPECT_EQ(gate.exitCode(), Exit::Success);
}

TEST(Gate, DoesNotCallAnUnknownFixed) {
  Gate gate = gateWith(Verdict::Refuted);
  gate.baseline.insert(entryOf(gate.findings[1]));
  gate.findings[1].result.verdict = Verdict::Unknown;
  EXPECT_TRUE(gate.fixed().empty());
  gate.findings[1].result.verdict = Verdict::Proved;
  EXPECT_EQ(gate.fixed().size(), 1U);
}

TEST(Gate, GivesTheTriageInEachReport) {
  Gate gate = gateWith(Verdict::Refuted);
  gate.findings[1].result.triage = "holds under something";
  gate.baseline.insert(entryOf(gate.findings[1]));
  for (auto *write :
       {writeSummary, writeJson, writeJUnit, writeSarif, writeMarkdown}) {
    std::string text;
    llvm::raw_string_ostream out(text);
    write(out, gate);
    EXPECT_NE(text.find("holds under something"), std::string::npos) << text;
  }
}

TEST(Gate, ExcusesWhatWasInconclusiveUntilItChanges) {
  Gate gate = gateWith(Verdict::Refuted);
  gate.baseline = baselineOf(gateWith(Verdict::Unknown).findings);
  EXPECT_EQ(gate.baseline, baselineOf(gateWith(Verdict::Bounded).findings));
  EXPECT_EQ(gate.standingOf(gate.findings[1]), Standing::Known);
  gate.findings[1].outputDigest = "another";
  EXPECT_EQ(gate.standingOf(gate.findings[1]), Standing::New);
}

TEST(Gate, DoesNotCallWhatNeverFailedFixed) {
  Gate gate = gateWith(Verdict::Proved);
  gate.baseline = baselineOf(gateWith(Verdict::Unknown).findings);
  EXPECT_EQ(gate.baseline.size(), 1U);
  EXPECT_TRUE(gate.fixed().empty());
}

TEST(Gate, GivesEachJUnitCaseItsOwnName) {
  Gate gate = gateWith(Verdict::Refuted);
  gate.findings.resize(4, Finding(gate.findings[1]));
  std::string text;
  llvm::raw_string_ostream out(text);
  writeJUnit(out, gate);
  for (const char *name : {"\"@f \"", "\"@f  (2)\"", "\"@f  (3)\""})
    EXPECT_EQ(llvm::StringRef(text).count(name), 1U) << text;
}

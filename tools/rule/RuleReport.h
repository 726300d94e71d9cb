// All that `tosa-tv rule` finds out about one file.
#pragma once

#include "tools/rule/Passes.h"
#include "tools/rule/Repair.h"

namespace tosatv::rule {

struct RuleReport {
  /// What it makes of one instance.
  struct Entry {
    std::map<std::string, std::string> choices;
    bool isAdmitted = false;
    /// Empty if MLIR does not accept `@src`, or if it was not tried.
    std::optional<Verdict> verdict = std::nullopt;
    /// Of an instance that is not right. A second one is a worse difference.
    std::vector<std::string> reasons = {};
  };
  struct ClauseNeed {
    std::string clause;
    Verdict without;
    std::optional<Concrete> witness;
  };

  Exit exitCode() const;

  /// Of the rule, and so of its smallest failing instance if it has one.
  FunctionResult result;
  std::optional<Concrete> failing;
  /// The enumerated variables with their values, in order.
  std::vector<std::pair<std::string, std::vector<std::string>>> enumerated;
  std::vector<std::string> symbolic;
  std::vector<Entry> entries;
  std::vector<std::string> repair;
  std::vector<ClauseNeed> needs;
  std::optional<PassTrial> trial;
};

/// Throws `RuleError`. With `passes`, it also runs those.
RuleReport examine(const RuleFile &file, Checker &checker,
                   const std::optional<Passes> &passes);

void print(llvm::raw_ostream &out, const Sources &sources,
           const RuleReport &report);
llvm::json::Object toJSON(const RuleReport &report);
/// Writes a folder under `root` for the failing instance, and one for each
/// clause that is needed.
void writeTests(const RuleReport &report, const std::string &root,
                llvm::StringRef pipeline);

} // namespace tosatv::rule

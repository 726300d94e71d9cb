// Decodes what `mlir-opt` prints for people: its help, its dumps, its log of
// actions and its errors. No other file knows their wording.
#pragma once

#include "llvm/ADT/StringSet.h"

#include <optional>
#include <string>
#include <vector>

namespace tosatv {

/// The major version in the output of `--version`.
std::optional<unsigned> versionIn(llvm::StringRef banner);

/// The passes and pipelines in the output of `--help`.
llvm::StringSet<> passesInHelp(llvm::StringRef help);

struct StartedPass {
  llvm::StringRef className, flag;
};
/// The line that opens a dump.
struct DumpHeader {
  StartedPass pass;
  bool isBefore = false, hasFailed = false;
};
std::optional<DumpHeader> dumpHeaderIn(llvm::StringRef line);
/// Each pass that `--mlir-print-ir-before-all` names.
std::vector<StartedPass> passesInDumps(llvm::StringRef dumps);

/// The start of a pass, or an attempt to apply a pattern.
struct Action {
  bool isPass = false;
  /// Empty for the pass manager's own adaptors.
  std::string name;
  /// What a pattern is tried on: the name of the op, its text and its location.
  std::string op, text = {}, location = {};
  /// Of a pass: whether it runs the greedy driver.
  bool isGreedy = false;
};
/// Reads what `--log-actions-to` wrote. The `dumps` of the same run give the
/// flags of the passes.
std::vector<Action> actionsIn(llvm::StringRef log, llvm::StringRef dumps);

/// An op in the generic form, with its location.
struct PrintedOp {
  llvm::StringRef result, name, location;
  std::vector<llvm::StringRef> operands;
};
/// In the order in which they start.
std::vector<PrintedOp> opsIn(llvm::StringRef text);

/// The first lines of `errors`, without a stack dump, and with `file` in place
/// of standard input.
std::vector<std::string> excerptOf(llvm::StringRef errors,
                                   llvm::StringRef file);

bool saysPassIsUnknown(llvm::StringRef errors);
/// The op that the verifier's first error is about, if there is one.
llvm::StringRef opInErrors(llvm::StringRef errors);
/// The first name that a diagnostic quotes, if there is one.
llvm::StringRef subjectOf(llvm::StringRef diagnostic);

} // namespace tosatv

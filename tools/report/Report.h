// Prints results, for people and as JSON.
#pragma once

#include "tools/report/Exit.h"
#include "validator/input/Sources.h"
#include "validator/result/Result.h"
#include "validator/support/Errors.h"

namespace tosatv {

/// The version of the JSON report.
constexpr int reportSchema = 1;

Exit exitCodeOf(llvm::ArrayRef<FunctionResult> results);

void printResult(llvm::raw_ostream &out, const Sources &sources,
                 const FunctionResult &result);
/// The inputs of a counterexample, one to a line.
void printInputs(llvm::raw_ostream &out, const Counterexample &example);
/// As in "2 proved, 1 refuted".
std::string summarize(llvm::ArrayRef<FunctionResult> results);
void printStats(llvm::raw_ostream &out, llvm::ArrayRef<FunctionResult> results,
                std::optional<double> parseSeconds = std::nullopt);

llvm::json::Object reportOf(llvm::ArrayRef<FunctionResult> results);
void printJson(llvm::json::Object report);

} // namespace tosatv

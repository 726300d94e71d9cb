#include "tools/check/Finding.h"

#include "tools/report/Report.h"

#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

namespace json = llvm::json;
using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv {

static constexpr std::array<llvm::StringLiteral, 7> statusNames{
    "validated",   "same-as-base", "unreadable", "unparsed",
    "pass-failed", "pass-crashed", "invalid-ir"};

static constexpr std::array<llvm::StringLiteral, 3> stepNames{"pass", "pattern",
                                                              "folder"};

std::string Blame::describe() const {
  if (step == Step::Folder)
    return fmt::format("the folder of '{}', in the pass '{}'", op, pass);
  if (step == Step::Pattern)
    return fmt::format("{} on '{}'{}, in the pass '{}'",
                       pattern.empty() ? "a pattern" : "the pattern " + pattern,
                       op, includesFolds ? " (or a fold of what it made)" : "",
                       pass);
  return fmt::format("the pass '{}'{}", pass,
                     op.empty() ? "" : ", at '" + op + "'");
}

std::string Blame::nameOfStep() const {
  return step == Step::Pass     ? ""
         : step == Step::Folder ? nameOfFolder(op)
                                : nameOfPattern(pattern, op);
}

StringRef Finding::outcome() const {
  return status == Validated ? nameOf(result.verdict)
                             : StringRef(statusNames[status]);
}

Exit Finding::exitCode() const {
  if (isRefuted())
    return Exit::Refuted;
  if (hasVerdict())
    return exitCodeOf(result);
  return status == SameAsBase ? Exit::Success : Exit::Error;
}

static json::Value toJSON(const Blame &blame) {
  return json::Object{{"pass", validText(blame.pass)},
                      {"step", stepNames[static_cast<size_t>(blame.step)]},
                      {"pattern", validText(blame.pattern)},
                      {"op", validText(blame.op)},
                      {"includes_folds", blame.includesFolds},
                      {"before", validText(blame.before)},
                      {"after", validText(blame.after)},
                      {"kind", nameOf(blame.kind)},
                      {"traits", validText(blame.traits)}};
}

static bool fromJSON(const json::Value &value, Blame &blame, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string step;
  return fields && fields.map("pass", blame.pass) && fields.map("step", step) &&
         parseName(stepNames, step, blame.step) &&
         fields.map("pattern", blame.pattern) && fields.map("op", blame.op) &&
         fields.map("includes_folds", blame.includesFolds) &&
         fields.map("before", blame.before) &&
         fields.map("after", blame.after) && fields.map("kind", blame.kind) &&
         fields.map("traits", blame.traits);
}

json::Value toJSON(const Inquest &inquest) {
  return json::Object{
      {"blame", inquest.blame ? toJSON(*inquest.blame) : nullptr},
      {"blame_stopped", validText(inquest.stopped)}};
}

bool fromJSON(const json::Value &value, Inquest &inquest, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("blame", inquest.blame) &&
         fields.mapOptional("blame_stopped", inquest.stopped);
}

static json::Object withOrigin(json::Object object, const Finding &finding) {
  object["status"] = statusNames[finding.status];
  object["file"] = validText(finding.file);
  object["line"] = finding.line;
  object["passes"] = validText(finding.passes);
  if (const std::optional<Variation> &variation = finding.variation)
    object["variant"] =
        json::Object{{"number", variation->number},
                     {"changes", validText(variation->changes)},
                     {"input", finding.text.empty() ? json::Value(nullptr)
                                                    : validText(finding.text)}};
  const Inquest &inquest = finding.inquest;
  object["blame"] = inquest.blame ? toJSON(*inquest.blame) : nullptr;
  if (!inquest.stopped.empty())
    object["blame_stopped"] = validText(inquest.stopped);
  return object;
}

json::Object toReport(const Finding &finding) {
  return withOrigin(
      finding.hasVerdict()
          ? std::move(*toJSON(finding.result).getAsObject())
          : json::Object{{"name", validText(finding.result.name)},
                         {"reason", validText(finding.result.reason)},
                         {"pass", validText(finding.culprit.pass)}},
      finding);
}

json::Object reportOf(ArrayRef<Finding> findings,
                      llvm::function_ref<json::Object(const Finding &)> write) {
  std::vector<FunctionResult> results;
  json::Array functions, errors;
  for (const Finding &finding : findings) {
    if (finding.hasVerdict())
      results.push_back(finding.result);
    if (finding.status != Finding::SameAsBase)
      (finding.hasVerdict() ? functions : errors).push_back(write(finding));
  }
  json::Object report = reportOf(results);
  report["functions"] = std::move(functions);
  report["errors"] = std::move(errors);
  return report;
}

std::string summarize(ArrayRef<Finding> findings) {
  std::vector<std::string> parts;
  for (StringRef outcome :
       llvm::concat<const llvm::StringLiteral>(verdictNames, statusNames))
    if (int64_t count = llvm::count_if(findings, [&](const Finding &finding) {
          return finding.outcome() == outcome;
        }))
      parts.push_back(fmt::format("{} {}", count, outcome.str()));
  if (int64_t count = llvm::count_if(findings, [](const Finding &finding) {
        return finding.result.vacuous;
      }))
    parts.front() += fmt::format(" ({} vacuously)", count);
  return parts.empty() ? "no functions" : llvm::join(parts, ", ");
}

json::Value toJSON(const Finding &finding) {
  json::Object passesRun;
  for (const auto &[pass, hasChanged] : finding.passesRun)
    passesRun[pass] = hasChanged;
  return withOrigin(json::Object{{"result", toInternalJSON(finding.result)},
                                 {"input", finding.inputDigest},
                                 {"output", finding.outputDigest},
                                 {"pass", validText(finding.culprit.pass)},
                                 {"op", validText(finding.culprit.op)},
                                 {"step", validText(finding.culprit.step)},
                                 {"job", finding.job},
                                 {"number", finding.input},
                                 {"text", validText(finding.text)},
                                 {"fired", finding.fired},
                                 {"tried", finding.tried},
                                 {"passes_run", std::move(passesRun)},
                                 {"traits", validText(finding.traits)},
                                 {"limit", static_cast<int>(finding.limit)},
                                 {"details", validText(finding.details)}},
                    finding);
}

bool fromJSON(const json::Value &value, Finding &finding, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string status;
  int limit = 0;
  if (!fields || !fields.map("status", status) ||
      !parseName(statusNames, status, finding.status) ||
      !fields.map("limit", limit))
    return false;
  finding.limit = static_cast<PassOutput::Limit>(limit);
  return fields.map("file", finding.file) && fields.map("line", finding.line) &&
         fields.map("passes", finding.passes) &&
         fields.map("result", finding.result) &&
         fields.map("input", finding.inputDigest) &&
         fields.map("output", finding.outputDigest) &&
         fromJSON(value, finding.inquest, path) &&
         fields.map("pass", finding.culprit.pass) &&
         fields.map("op", finding.culprit.op) &&
         fields.map("step", finding.culprit.step) &&
         fields.map("job", finding.job) &&
         fields.map("number", finding.input) &&
         fields.map("text", finding.text) &&
         fields.map("fired", finding.fired) &&
         fields.map("tried", finding.tried) &&
         fields.map("passes_run", finding.passesRun) &&
         fields.map("traits", finding.traits) &&
         fields.map("details", finding.details);
}

} // namespace tosatv

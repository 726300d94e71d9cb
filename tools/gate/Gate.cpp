#include "tools/gate/Gate.h"

#include "tools/check/Outline.h"

#include "llvm/Support/Path.h"

#include <fmt/format.h>

namespace tosatv {

BaselineEntry entryOfCause(const Finding &failure) {
  Cause cause = Cause::of(failure);
  return {"*", cause.fault, "*", cause.kind, "*", "*"};
}

BaselineEntry entryOf(const Finding &finding) {
  if (finding.variation)
    return entryOfCause(finding);
  return {llvm::sys::path::filename(finding.file).str(),
          finding.result.name,
          finding.passes,
          finding.result.crashed ? "crashed"
          : finding.isRefuted()  ? "refuted"
                                 : finding.outcome().str(),
          finding.inputDigest,
          finding.outputDigest};
}

/// Whether it fails a gate whose baseline does not have it.
static bool isFailure(const Finding &finding) {
  // A pass may well refuse a variant.
  return isFault(finding) ||
         (finding.status == Finding::PassFailed && !finding.variation);
}

static constexpr llvm::StringLiteral inconclusive = "inconclusive";

static BaselineEntry asInconclusive(BaselineEntry entry) {
  entry.outcome = inconclusive;
  return entry;
}

Baseline baselineOf(llvm::ArrayRef<Finding> findings) {
  Baseline baseline;
  for (const Finding &finding : findings)
    if (isFailure(finding))
      baseline.insert(entryOf(finding));
    else if (finding.exitCode() == Exit::Inconclusive && !finding.variation)
      baseline.insert(asInconclusive(entryOf(finding)));
  return baseline;
}

static bool isRecorded(const Baseline &baseline, const Finding &failure) {
  return baseline.contains(entryOf(failure)) ||
         baseline.contains(asInconclusive(entryOf(failure)));
}

/// The first release hashed nothing where it had no function to go by. Such a
/// line cannot say which failure it was, so it excuses only the first that
/// fits.
static bool isRecordedWithoutHashes(const Gate &gate, const Finding &failure) {
  for (const std::string &nothing : {std::string(), Outline::digestOfAll("")}) {
    auto withoutHashes = [&](const Finding &finding) {
      BaselineEntry entry = entryOf(finding);
      entry.inputDigest = entry.outputDigest = nothing;
      return entry;
    };
    if (!gate.baseline.contains(withoutHashes(failure)))
      continue;
    auto first = llvm::find_if(gate.findings, [&](const Finding &other) {
      return withoutHashes(other) == withoutHashes(failure) &&
             !isRecorded(gate.baseline, other);
    });
    if (first != gate.findings.end() && entryOf(*first) == entryOf(failure))
      return true;
  }
  return false;
}

Standing Gate::standingOf(const Finding &finding) const {
  if (isFailure(finding))
    return isRecorded(baseline, finding) ||
                   isRecordedWithoutHashes(*this, finding)
               ? Standing::Known
               : Standing::New;
  return finding.exitCode() == Exit::Success ? Standing::Passed
                                             : Standing::Inconclusive;
}

std::vector<const Finding *> Gate::having(Standing standing) const {
  std::vector<const Finding *> some;
  for (const Finding &finding : findings)
    if ((!finding.variation || standing == Standing::New) &&
        standingOf(finding) == standing)
      some.push_back(&finding);
  return some;
}

std::vector<Group> Gate::causes() const {
  return groupByCause(having(Standing::New));
}

std::vector<BaselineEntry> Gate::fixed() const {
  Baseline validated;
  auto inputOf = [](BaselineEntry entry) {
    entry.outcome = entry.outputDigest = "";
    return entry;
  };
  for (const Finding *finding : having(Standing::Passed))
    if (finding->status == Finding::Validated)
      validated.insert(inputOf(entryOf(*finding)));
  std::vector<BaselineEntry> entries;
  for (const BaselineEntry &entry : baseline)
    if (entry.outcome != inconclusive && validated.contains(inputOf(entry)))
      entries.push_back(entry);
  return entries;
}

bool Gate::checkedNothing() const {
  return llvm::none_of(findings, [](const Finding &finding) {
    return finding.exitCode() == Exit::Success || finding.isRefuted() ||
           finding.result.verdict == Verdict::Bounded;
  });
}

Exit Gate::exitCode() const {
  Exit code = checkedNothing() ? Exit::Error : Exit::Success;
  for (const Finding *finding : having(Standing::New))
    code = worstOf(code, finding->isRefuted() ? Exit::Refuted : Exit::Error);
  if (isStrict &&
      (!having(Standing::Inconclusive).empty() || !suite.skipped.empty()))
    code = worstOf(code, Exit::Inconclusive);
  return code;
}

std::string Gate::conclusion() const {
  if (size_t count = having(Standing::New).size())
    return fmt::format("failed: {} new failure{}", count, count > 1 ? "s" : "");
  if (checkedNothing())
    return "failed: nothing was checked";
  return exitCode() == Exit::Success
             ? "passed"
             : "failed: --strict allows nothing inconclusive or skipped";
}

} // namespace tosatv

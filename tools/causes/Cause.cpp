#include "tools/causes/Cause.h"

#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv {

bool isFault(const Finding &finding) {
  return finding.isRefuted() || finding.result.crashed ||
         llvm::is_contained(
             {Finding::PassCrashed, Finding::InvalidIR, Finding::Unreadable},
             finding.status);
}

static std::string passAt(StringRef pass, StringRef op) {
  return (op.empty() ? pass : pass + " at " + op).str();
}

static std::string faultOfRefutation(const Finding &finding) {
  const std::optional<Blame> &blame = finding.inquest.blame;
  if (!blame)
    return finding.likelyFault.empty() ? finding.passes : finding.likelyFault;
  // A pass that changes signatures does so on purpose, and for many ops.
  if (finding.severity() == Severity::Signature)
    return blame->pass;
  std::vector<std::string> details;
  if (blame->kind != Mismatch::Value)
    details.push_back(nameOf(blame->kind).str());
  if (!blame->traits.empty())
    details.push_back(blame->traits);
  return (blame->step == Blame::Step::Pass ? passAt(blame->pass, blame->op)
                                           : blame->nameOfStep()) +
         (details.empty() ? "" : " (" + llvm::join(details, ", ") + ")");
}

static std::string faultOfError(const Finding &finding) {
  const auto &[pass, op, step] = finding.culprit;
  if (finding.result.crashed)
    return "tosa-tv itself";
  if (finding.limit != PassOutput::Limit::None)
    return finding.passes + (finding.limit == PassOutput::Limit::Output
                                 ? " (floods)"
                                 : " (hangs)");
  return step.empty() ? passAt(pass.empty() ? finding.passes : pass, op) : step;
}

Cause Cause::of(const Finding &failure) {
  if (failure.isRefuted())
    return {static_cast<int>(failure.severity()),
            nameOf(failure.severity()).str(), faultOfRefutation(failure)};
  return {static_cast<int>(severityNames.size()),
          failure.result.crashed ? "crashed" : failure.outcome().str(),
          faultOfError(failure)};
}

std::string placeOf(const Finding &finding) {
  return fmt::format("{}:{}", printable(finding.file), finding.line);
}

std::vector<Group> groupByCause(llvm::ArrayRef<const Finding *> failures) {
  auto costOf = [](const Finding *finding) {
    return std::tuple(!finding->inquest.blame, finding->variation.has_value(),
                      finding->text.size());
  };
  std::map<Cause, Group> groups;
  for (const Finding *failure : failures) {
    Cause cause = Cause::of(*failure);
    Group &group = groups[cause];
    group.cause = cause;
    group.members.push_back(failure);
    if (group.count++ > 0 && costOf(group.example) <= costOf(failure))
      continue;
    group.example = failure;
    group.place = fmt::format(
        "{}:{}", llvm::sys::path::filename(failure->file).str(), failure->line);
    if (failure->variation)
      group.place += fmt::format(", variant {}", failure->variation->number);
  }
  std::vector<Group> sorted;
  for (const auto &[cause, group] : groups) {
    // On some inputs, a fault shows only in the sign of a zero.
    auto worse = llvm::find_if(sorted, [&](const Group &other) {
      return other.cause.fault == cause.fault;
    });
    if (group.example->result.severity != Severity::ZeroSign ||
        worse == sorted.end()) {
      sorted.push_back(group);
      continue;
    }
    worse->count += group.count;
    llvm::append_range(worse->members, group.members);
  }
  return sorted;
}

void printGroups(llvm::raw_ostream &out, llvm::ArrayRef<Group> groups) {
  if (groups.empty())
    return;
  constexpr size_t maxLines = 24, maxFault = 52, maxList = 84;
  auto faultOf = [](const Group &group) {
    StringRef fault = group.cause.fault;
    if (fault.size() <= maxFault || !fault.contains('<'))
      return printable(fault);
    // The first argument of a template is enough to tell it by.
    StringRef head = fault.take_front(fault.find_first_of(",>"));
    return printable((head + ">" + fault.rsplit('>').second).str());
  };
  size_t width = 0;
  for (const Group &group : groups)
    width = std::clamp(faultOf(group).size(), width, maxFault);
  out << "Causes, worst first (" << groups.size() << "):\n";
  for (bool isLong = groups.size() > maxLines; !groups.empty();) {
    const Group &first = groups.consume_front();
    std::string text = faultOf(first);
    int64_t count = first.count;
    if (!isLong || first.example->isRefuted())
      text = fmt::format("{:{}}  {}", text, width, printable(first.place));
    else
      // To fit the screen, those that are no miscompilations share lines.
      while (!groups.empty() && groups[0].cause.kind == first.cause.kind &&
             text.size() + faultOf(groups[0]).size() < maxList) {
        count += groups[0].count;
        text += "; " + faultOf(groups.consume_front());
      }
    out << fmt::format("  {:14} {:4}  {}\n", first.cause.kind, count, text);
  }
  out << "\n";
}

llvm::json::Value toJSON(const Group &group) {
  return llvm::json::Object{{"cause", validText(group.cause.key())},
                            {"kind", group.cause.kind},
                            {"count", group.count},
                            {"example", validText(group.place)}};
}

std::string fileNameOf(const Finding &failure) {
  const std::optional<Blame> &blame = failure.inquest.blame;
  Cause cause = Cause::of(failure);
  std::string words =
      blame
          ? fmt::format(
                "{} {} {}",
                blame->step == Blame::Step::Folder ? "fold" : blame->pass,
                blame->op,
                blame->step == Blame::Step::Pattern ? blame->nameOfStep() : "")
      : failure.culprit.pass.empty()
          ? cause.key()
          : fmt::format("{} {} {}{}", failure.culprit.pass,
                        failure.status == Finding::PassCrashed ? "crashed"
                                                               : cause.kind,
                        failure.culprit.op, failure.culprit.step);
  constexpr size_t maxLength = 60, numDigits = 6;
  std::string name;
  for (char c : StringRef(words).take_front(maxLength))
    if (llvm::isAlnum(c))
      name += llvm::toLower(c);
    else if (!name.empty() && name.back() != '-')
      name += '-';
  llvm::MD5 hash;
  hash.update(cause.key());
  return (StringRef(name).rtrim('-') + "-" +
          hash.final().digest().substr(0, numDigits))
      .str();
}

} // namespace tosatv

#include "tools/causes/Coverage.h"

#include "tools/causes/Cause.h"
#include "validator/input/Printable.h"

#include "mlir/IR/PatternMatch.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {

void Coverage::add(const Finding &finding) {
  tried.insert(finding.tried.begin(), finding.tried.end());
  for (const auto &[pass, hasChanged] : finding.passesRun)
    passes[pass] |= hasChanged;
  if (StringRef(finding.passes).contains("canonicalize"))
    for (const PrintedOp &op : opsIn(finding.text))
      dialects.insert(op.name.split('.').first.str());

  std::set<std::string> names(finding.fired.begin(), finding.fired.end());
  std::string fault = finding.isRefuted() ? Cause::of(finding).fault : "";
  auto isAtFault = [&](StringRef name) {
    return fault == name || StringRef(fault).starts_with((name + " (").str());
  };
  // Blame is exact, where what fired in another `mlir-opt` is only inferred.
  if (const std::optional<Blame> &blame = finding.inquest.blame;
      blame && blame->step != Blame::Step::Pass)
    names.insert(blame->nameOfStep());
  bool isPinned = llvm::any_of(names, isAtFault);
  for (const std::string &name : names) {
    Counts &own = counts[name];
    ++own.fired;
    ++(finding.status == Finding::SameAsBase ? own.sameAsBase
       : finding.exitCode() == Exit::Success ? own.proved
       : finding.isRefuted() && (!isPinned || isAtFault(name))
           ? own.refuted
           : own.inconclusive);
  }
}

static void addCanonicalizations(Dialect &dialect,
                                 std::set<std::string> &names) {
  MLIRContext *context = dialect.getContext();
  RewritePatternSet patterns(context);
  dialect.getCanonicalizationPatterns(patterns);
  // A copy, since a pattern may load a dialect.
  for (RegisteredOperationName op : context->getRegisteredOperations().vec())
    if (&op.getDialect() == &dialect)
      op.getCanonicalizationPatterns(patterns, context);
  for (const auto &pattern : patterns.getNativePatterns())
    if (std::optional<OperationName> root = pattern->getRootKind();
        root || !pattern->getDebugName().empty())
      names.insert(nameOfPattern(pattern->getDebugName(),
                                 root ? root->getStringRef() : ""));
}

void Coverage::finish(Checker &checker) {
  if (!checker.optimizer.isBuiltIn())
    return;
  for (const std::string &name : dialects)
    if (Dialect *dialect = checker.sources.context.getOrLoadDialect(name))
      addCanonicalizations(*dialect, tried);
  llvm::copy_if(
      tried, std::back_inserter(neverFired.emplace()),
      [&](const std::string &name) { return !counts.contains(name); });
}

bool Coverage::hasOnlyFolds() const {
  return !counts.empty() &&
         llvm::all_of(llvm::make_first_range(counts), isFolder);
}

std::vector<std::string> Coverage::idlePasses() const {
  std::vector<std::string> idle;
  for (const auto &[pass, hasChanged] : passes)
    if (!hasChanged)
      idle.push_back(pass);
  return idle;
}

void Coverage::print(llvm::raw_ostream &out) const {
  if (!counts.empty()) {
    out << "Patterns and folders (" << counts.size() << "):\n"
        << "   fired  proved refuted inconclusive\n";
    for (const auto &[name, own] : counts)
      out << fmt::format("{:8}{:8}{:8}{:13}  {}\n", own.fired, own.proved,
                         own.refuted, own.inconclusive, printable(name));
    out << "\n";
  }
  if (!neverFired || neverFired->empty())
    return;
  constexpr size_t maxWidth = 100;
  out << "Patterns that never fired (" << neverFired->size() << "):";
  size_t width = maxWidth;
  for (const std::string &name : *neverFired) {
    if (width + name.size() > maxWidth) {
      out << "\n ";
      width = 1;
    }
    out << " " << printable(name)
        << (&name == &neverFired->back() ? "\n\n" : ";");
    width += name.size() + 2;
  }
}

void Coverage::addTo(llvm::json::Object &report) const {
  llvm::json::Array patterns;
  for (const auto &[name, own] : counts)
    patterns.push_back(llvm::json::Object{{"name", name},
                                          {"fired", own.fired},
                                          {"proved", own.proved},
                                          {"refuted", own.refuted},
                                          {"inconclusive", own.inconclusive},
                                          {"same_as_base", own.sameAsBase}});
  report["patterns"] = std::move(patterns);
  if (neverFired)
    report["never_fired"] = *neverFired;
}

} // namespace tosatv

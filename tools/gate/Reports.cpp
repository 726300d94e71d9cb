#include "tools/gate/Reports.h"

#include "tools/report/Markdown.h"
#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <fmt/format.h>

namespace json = llvm::json;
using llvm::raw_ostream;
using llvm::StringRef;

namespace tosatv {

/// One line that says what happened, and whose fault it is.
static std::string headlineOf(const Finding &finding) {
  const FunctionResult &result = finding.result;
  std::string text = (result.name.empty() ? "" : "@" + result.name + ": ") +
                     finding.outcome().str();
  if (!result.reason.empty())
    text += ": " + StringRef(result.reason).split('\n').first.str();
  if (finding.inquest.blame)
    text += "; at fault: " + finding.inquest.blame->describe();
  if (!finding.inquest.stopped.empty())
    text += "; blame stopped early: " + finding.inquest.stopped;
  if (!result.triage.empty())
    text += "; " + result.triage;
  if (result.severity)
    text += "; severity: " + nameOf(*result.severity).str();
  if (finding.variation)
    text += "; in a variant where " + finding.variation->changes;
  return printable(text);
}

static std::string detailsOf(const Finding &finding) {
  if (!finding.variation)
    return finding.details;
  std::string text =
      fmt::format("in variant {}, {}\n", finding.variation->number,
                  printable(finding.variation->changes)) +
      finding.details;
  // Blame shows the IR, and nothing else does.
  if (!finding.inquest.blame)
    for (StringRef line : llvm::split(StringRef(finding.text).rtrim(), '\n'))
      text += "    " + printable(line) + "\n";
  return text;
}

/// The new failures by cause, and then the other tests. One example stands for
/// the variants of a cause.
static std::vector<const Finding *> inOrder(const Gate &gate) {
  std::vector<const Finding *> findings;
  for (const Group &group : gate.causes()) {
    findings.push_back(group.example);
    for (const Finding *failure : group.members)
      if (!failure->variation && failure != group.example)
        findings.push_back(failure);
  }
  for (const Finding &finding : gate.findings)
    if (!finding.variation && gate.standingOf(finding) != Standing::New)
      findings.push_back(&finding);
  return findings;
}

static std::string describe(const BaselineEntry &entry) {
  return printable(fmt::format("{}: @{} under {}", entry.file, entry.function,
                               entry.passes));
}

static std::string describe(const Note &note) {
  return printable(
      fmt::format("{}:{}: {}", note.file, note.line, note.message));
}

static std::string totalsOf(const Gate &gate) {
  int64_t numVariants =
      llvm::count_if(gate.findings, [](const Finding &finding) {
        return finding.variation.has_value();
      });
  return fmt::format("{}; files: {}, chunks that expect errors: {}{}",
                     summarize(gate.findings), gate.suite.files,
                     gate.suite.chunksExpectingErrors,
                     numVariants ? fmt::format(", variants: {}", numVariants)
                                 : "");
}

/// The lists that go with the new failures, each with its title.
static std::vector<std::pair<StringRef, std::vector<std::string>>>
listsOf(const Gate &gate) {
  std::vector<std::string> skipped, inconclusive, known, fixed;
  for (const Note &note : gate.suite.skipped)
    skipped.push_back(describe(note));
  for (auto [standing, lines] :
       {std::pair(Standing::Known, &known),
        std::pair(Standing::Inconclusive, &inconclusive)})
    for (const Finding *finding : gate.having(standing))
      lines->push_back(placeOf(*finding) + ": " + headlineOf(*finding));
  std::vector<const Finding *> knownVariants;
  for (const Finding &finding : gate.findings)
    if (finding.variation && gate.standingOf(finding) == Standing::Known)
      knownVariants.push_back(&finding);
  for (const Group &group : groupByCause(knownVariants))
    known.push_back(printable(fmt::format("{}, in {} of the variants",
                                          group.cause.key(), group.count)));
  for (const BaselineEntry &entry : gate.fixed())
    fixed.push_back(describe(entry));
  return {{"Skipped RUN lines", skipped},
          {"Inconclusive", inconclusive},
          {"Known from the baseline", known},
          {"Fixed since the baseline", fixed}};
}

void writeSummary(raw_ostream &out, const Gate &gate) {
  std::vector<Group> causes = gate.causes();
  printGroups(out, causes);
  for (const Group &group : causes) {
    out << placeOf(*group.example) << ": new failure under "
        << printable(group.example->passes) << "\n"
        << detailsOf(*group.example);
    // A pass that changes signatures on purpose would fill the page.
    for (const Finding *failure : group.members)
      if (!failure->variation && failure != group.example &&
          failure->result.severity != Severity::Signature)
        out << placeOf(*failure) << ": new failure under "
            << printable(failure->passes) << "\n"
            << headlineOf(*failure) << "\n";
    out << "\n";
  }
  for (const auto &[title, lines] : listsOf(gate)) {
    if (lines.empty())
      continue;
    out << title << " (" << lines.size() << "):\n";
    for (const std::string &line : lines)
      out << "  " << line << "\n";
    out << "\n";
  }
  gate.coverage.print(out);
  out << totalsOf(gate) << "\ngate " << gate.conclusion() << "\n";
}

void writeJson(raw_ostream &out, const Gate &gate) {
  json::Object report = reportOf(gate.findings, [&](const Finding &finding) {
    constexpr std::array names{"passed", "new", "known", "inconclusive"};
    json::Object object = toReport(finding);
    object["standing"] = names[static_cast<size_t>(gate.standingOf(finding))];
    if (isFault(finding))
      object["cause"] = validText(Cause::of(finding).key());
    return object;
  });
  report["causes"] = gate.causes();
  gate.coverage.addTo(report);
  json::Array fixed, skipped;
  for (const BaselineEntry &entry : gate.fixed())
    fixed.push_back(json::Object{{"file", validText(entry.file)},
                                 {"name", validText(entry.function)},
                                 {"passes", validText(entry.passes)}});
  for (const Note &note : gate.suite.skipped)
    skipped.push_back(json::Object{{"file", validText(note.file)},
                                   {"line", note.line},
                                   {"reason", validText(note.message)}});
  report["gate"] = json::Object{
      {"passed", gate.exitCode() == Exit::Success},
      {"files", gate.suite.files},
      {"chunks_expecting_errors", gate.suite.chunksExpectingErrors},
      {"same_as_base", llvm::count_if(gate.findings,
                                      [](const Finding &finding) {
                                        return finding.status ==
                                               Finding::SameAsBase;
                                      })},
      {"fixed", std::move(fixed)},
      {"skipped", std::move(skipped)}};
  out << llvm::formatv("{0:2}\n", json::Value(std::move(report)));
}

/// XML cannot hold most control characters, even escaped.
static std::string asXml(StringRef text) {
  std::string valid = validText(text), escaped;
  for (StringRef nonCharacter : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"})
    for (size_t at; (at = valid.find(nonCharacter)) != std::string::npos;)
      valid.replace(at, nonCharacter.size(), "?");
  std::replace_if(
      valid.begin(), valid.end(),
      [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, '?');
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(valid, out);
  return escaped;
}

void writeJUnit(raw_ostream &out, const Gate &gate) {
  std::string cases;
  std::map<StringRef, size_t> counts;
  // Readers merge the cases of one name, so a repeated name gets a number.
  std::set<std::pair<std::string, std::string>> taken;
  auto add = [&](StringRef file, StringRef name, double seconds, StringRef tag,
                 StringRef message, StringRef details) {
    ++counts["tests"];
    ++counts[tag];
    std::string className = asXml(printable(file)),
                stem = asXml(printable(name)), unique = stem;
    for (unsigned n = 2; !taken.emplace(className, unique).second; ++n)
      unique = fmt::format("{} ({})", stem, n);
    cases +=
        fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)",
                    className, unique, seconds);
    if (!tag.empty())
      cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", tag.str(),
                           asXml(printable(message)), asXml(details));
    cases += "</testcase>\n";
  };
  std::vector<const Finding *> findings = inOrder(gate);
  StringRef undecided = gate.isStrict ? "failure" : "skipped";
  for (const Finding &finding : llvm::make_pointee_range(findings)) {
    Standing standing = gate.standingOf(finding);
    add(finding.file, "@" + finding.result.name + " " + finding.passes,
        finding.result.seconds,
        standing == Standing::Passed  ? ""
        : standing == Standing::New   ? "failure"
        : standing == Standing::Known ? "skipped"
                                      : undecided,
        (standing == Standing::Known ? "known: " : "") + headlineOf(finding),
        detailsOf(finding));
  }
  for (const Note &note : gate.suite.skipped)
    add(note.file, fmt::format("RUN line {}", note.line), 0, undecided,
        note.message, "");
  if (gate.checkedNothing())
    add("tosa-tv", "gate", 0, "failure", "nothing was checked", "");
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      << fmt::format(R"(  <testsuite name="tosa-tv" tests="{}" failures="{}" )"
                     R"(errors="0" skipped="{}">)",
                     counts["tests"], counts["failure"], counts["skipped"])
      << "\n"
      << cases << "  </testsuite>\n</testsuites>\n";
}

static std::string asUri(StringRef path) {
  path.consume_front("./");
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (char c : path)
    uri += llvm::isAlnum(c) || StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + llvm::toHex(StringRef(&c, 1));
  return uri;
}

/// SARIF reads brackets as links, and braces as placeholders.
static json::Object asMessage(StringRef text) {
  std::string escaped;
  for (char c : validText(text)) {
    if (c == '[' || c == ']')
      escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return json::Object{{"text", escaped}};
}

/// GitHub's code scanning requires both descriptions, and the help.
static json::Object ruleFor(const std::string &outcome) {
  struct Rule {
    StringRef outcome, title, meaning, advice;
  };
  constexpr StringRef fixOrRecord =
      "Run `tosa-tv check` on the test to see the failure. Fix the pass, or "
      "record the failure with `tosa-tv gate --write-baseline`.";
  constexpr StringRef onlyStrict = "This fails the gate only with --strict.";
  static constexpr std::array<Rule, 10> rules{{
      {"refuted", "A pass miscompiles a function",
       "On some input, the function does something after the passes that it "
       "could not do before them.",
       fixOrRecord},
      {"pass-failed", "A pass fails",
       "A pass reported an error, and so there is no output to validate.",
       fixOrRecord},
      {"pass-crashed", "A pass crashes or does not end",
       "The passes crashed or ran into a limit, and so there is no output to "
       "validate.",
       fixOrRecord},
      {"invalid-ir", "A pass writes invalid IR",
       "MLIR's verifier rejects what a pass wrote.", fixOrRecord},
      {"unreadable", "The output of the passes cannot be read",
       "The passes changed a function that uses what MLIR 22 does not know.",
       "Check the change by other means, and record it with `tosa-tv gate "
       "--write-baseline`."},
      {"crashed", "The validator crashed",
       "tosa-tv crashed on this function, which is a bug in tosa-tv.",
       "Please report it with the test. `tosa-tv gate --write-baseline` "
       "records it until then."},
      {"unparsed", "A test does not parse",
       "The test does not parse, and so no pass was run on it.", onlyStrict},
      {"bounded", "A function is proved only up to a bound",
       "The passes are right for the sizes and trip counts up to --unroll.",
       onlyStrict},
      {"unsupported", "A function cannot be validated",
       "The function uses something that tosa-tv has no semantics for.",
       onlyStrict},
      {"unknown", "A function is neither proved nor refuted",
       "Neither a proof nor a counterexample was found. A longer --timeout may "
       "find one.",
       onlyStrict},
  }};
  // The last one is for any other outcome too.
  const Rule &rule =
      *std::find_if(rules.begin(), rules.end() - 1, [&](const Rule &candidate) {
        return candidate.outcome == outcome;
      });
  return json::Object{{"id", outcome},
                      {"shortDescription", asMessage(rule.title)},
                      {"fullDescription", asMessage(rule.meaning)},
                      {"help", asMessage(rule.advice)}};
}

void writeSarif(raw_ostream &out, const Gate &gate) {
  json::Array results, rules;
  std::set<std::string> ruleNames;
  std::vector<const Finding *> findings = inOrder(gate);
  for (const Finding &finding : llvm::make_pointee_range(findings)) {
    Standing standing = gate.standingOf(finding);
    if (standing == Standing::Passed)
      continue;
    BaselineEntry entry = entryOf(finding);
    if (finding.variation) {
      entry.outcome = finding.isRefuted() ? "refuted" : entry.outcome;
      entry.inputDigest = Cause::of(finding).key();
    }
    if (ruleNames.insert(entry.outcome).second)
      rules.push_back(ruleFor(entry.outcome));
    bool fails = standing == Standing::New ||
                 (standing == Standing::Inconclusive && gate.isStrict);
    json::Object place{
        {"artifactLocation", json::Object{{"uri", asUri(finding.file)}}},
        {"region", json::Object{{"startLine", finding.line}}}};
    results.push_back(json::Object{
        {"ruleId", entry.outcome},
        {"level", fails ? "error" : "note"},
        {"baselineState", standing == Standing::Known ? "unchanged" : "new"},
        {"message",
         asMessage(headlineOf(finding) + " (" + finding.passes + ")")},
        {"partialFingerprints",
         json::Object{
             {"tosaTv/v1", validText(entry.inputDigest + entry.outputDigest)}}},
        {"locations",
         json::Array{json::Object{{"physicalLocation", std::move(place)}}}}});
  }
  json::Object driver{{"name", "tosa-tv"}, {"rules", std::move(rules)}};
  json::Object run{
      {"tool", json::Object{{"driver", std::move(driver)}}},
      {"invocations", json::Array{json::Object{
                          {"executionSuccessful", !gate.checkedNothing()}}}},
      {"results", std::move(results)}};
  out << llvm::formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{std::move(run)}}}));
}

void writeMarkdown(raw_ostream &out, const Gate &gate) {
  // GitHub drops a summary of more than a megabyte.
  constexpr size_t maxItems = 50, maxDetails = 8000;
  auto noteRest = [&](size_t count) {
    if (count > maxItems)
      out << "\nThe JSON report has " << count - maxItems << " more.\n";
  };
  out << "## tosa-tv gate " << gate.conclusion() << "\n\n"
      << totalsOf(gate) << "\n";
  std::vector<Group> causes = gate.causes();
  llvm::ArrayRef shown = llvm::ArrayRef(causes).take_front(maxItems);
  // A bar ends a cell, even in code.
  auto asCell = [](StringRef text) {
    return llvm::join(llvm::split(asCode(text), '|'), "\\|");
  };
  if (!causes.empty())
    out << "\n| Severity | Count | At fault | Smallest example |\n| --- | --- "
           "| --- | --- |\n";
  for (const Group &group : shown)
    out << fmt::format("| {} | {} | {} | {} |\n", group.cause.kind, group.count,
                       asCell(group.cause.fault), asCell(group.place));
  noteRest(causes.size());
  for (const Group &group : shown)
    out << "\n### " << asCode(placeOf(*group.example)) << " under "
        << asCode(group.example->passes) << "\n\n"
        << asBlock(detailsOf(*group.example).substr(0, maxDetails));
  for (const auto &[title, lines] : listsOf(gate)) {
    if (lines.empty())
      continue;
    out << "\n<details><summary>" << title << " (" << lines.size()
        << ")</summary>\n\n";
    for (const std::string &line : llvm::ArrayRef(lines).take_front(maxItems))
      out << "- " << asCode(line) << "\n";
    noteRest(lines.size());
    out << "\n</details>\n";
  }
}

} // namespace tosatv

#include "tools/check/OptText.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace tosatv {

std::optional<unsigned> versionIn(StringRef banner) {
  unsigned version = 0;
  if (banner.split("LLVM version ").second.consumeInteger(10, version))
    return std::nullopt;
  return version;
}

llvm::StringSet<> passesInHelp(StringRef help) {
  llvm::StringSet<> names;
  size_t passIndent = 0;
  for (StringRef line : llvm::split(help, '\n')) {
    size_t indent = line.find_first_not_of(' ');
    line = line.trim();
    if (line == "Passes:" || line == "Pass Pipelines:")
      passIndent = indent + 2;
    else if (passIndent && indent == passIndent && line.consume_front("--"))
      names.insert(line.split(' ').first);
    else if (indent < passIndent && line.starts_with("--"))
      passIndent = 0;
  }
  return names;
}

std::optional<DumpHeader> dumpHeaderIn(StringRef line) {
  if (!line.ltrim().starts_with("//") || !line.contains(" IR Dump "))
    return std::nullopt;
  DumpHeader header;
  line = line.split(" IR Dump ").second;
  header.isBefore = line.consume_front("Before ");
  if (!header.isBefore && !line.consume_front("After "))
    return std::nullopt;
  // What may follow names the op, as in "('func.func' operation: @f)".
  line = line.take_front(
      std::min({line.find(" //---"), line.find(" ***"), line.find(" ('")}));
  header.hasFailed = line.contains(" Failed");
  auto [name, flag] = line.split(": ");
  if (flag.empty() || line.ends_with(")"))
    std::tie(name, flag) = line.rsplit(" (");
  flag = flag.take_front(flag.find_first_of("){ "));
  header.pass = {name, flag.empty() ? name : flag};
  return header;
}

std::vector<StartedPass> passesInDumps(StringRef dumps) {
  std::vector<StartedPass> passes;
  for (StringRef line : llvm::split(dumps, '\n'))
    if (std::optional<DumpHeader> header = dumpHeaderIn(line);
        header && header->isBefore)
      passes.push_back(header->pass);
  return passes;
}

bool saysPassIsUnknown(StringRef errors) {
  return errors.contains("does not refer to a registered pass") ||
         errors.contains("Unknown command line argument");
}

/// What follows the type of an op.
static StringRef locationIn(StringRef line) {
  return line.rsplit(" -> ").second.split(" loc(").second.rtrim(")`");
}

std::vector<Action> actionsIn(StringRef log, StringRef dumps) {
  llvm::StringMap<StringRef> flags;
  for (StartedPass pass : passesInDumps(dumps))
    flags.try_emplace(pass.className, pass.flag);

  std::vector<Action> actions;
  std::optional<size_t> lastPass;
  for (StringRef line : llvm::split(log, '\n')) {
    line = line.split(") Action ").second;
    if (!line.consume_front("`") &&
        line.starts_with("GreedyPatternRewriteIteration") && lastPass)
      actions[*lastPass].isGreedy = true;
    if (line.consume_front("pass-execution` running `")) {
      lastPass = actions.size();
      actions.push_back({true, flags.lookup(line.split('`').first).str(), ""});
    } else if (line.consume_front("apply-pattern pattern: ")) {
      size_t end = std::min(line.find(" (%"), line.find(" (\""));
      StringRef name = line.take_front(end),
                op = line.substr(end).split('"').second.split('"').first;
      name.consume_front("(anonymous namespace)::");
      name.consume_front("{anonymous}::");
      actions.push_back({false, name.str(), op.str(), line.substr(end).str(),
                         locationIn(line).str()});
    }
  }
  return actions;
}

std::vector<PrintedOp> opsIn(StringRef text) {
  std::vector<PrintedOp> ops;
  // An op with regions has its location after them.
  std::vector<size_t> open;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (line.starts_with("})") && !open.empty()) {
      ops[open.back()].location = locationIn(line);
      open.pop_back();
    }
    if (!line.starts_with("%") && !line.starts_with("\""))
      continue;
    if (line.ends_with("({"))
      open.push_back(ops.size());
    PrintedOp &op = ops.emplace_back();
    auto [results, rest] = line.split('"');
    op.result = results.take_front(results.find_first_of(": "));
    std::tie(op.name, rest) = rest.split("\"(");
    for (StringRef operand : llvm::split(rest.split(')').first, ", "))
      if (!operand.empty())
        op.operands.push_back(operand.split('#').first);
    op.location = locationIn(line);
  }
  return ops;
}

std::vector<std::string> excerptOf(StringRef errors, StringRef file) {
  constexpr size_t maxLines = 8, maxWidth = 400;
  std::vector<std::string> lines;
  for (StringRef line : llvm::split(errors, '\n')) {
    if (line.starts_with("PLEASE submit") || lines.size() == maxLines)
      break;
    StringRef place = line.consume_front("<stdin>") ? file : "";
    if (!line.empty())
      lines.push_back((place + line.take_front(maxWidth)).str());
  }
  return lines;
}

StringRef opInErrors(StringRef errors) {
  return errors.split("error: '").second.split('\'').first;
}

StringRef subjectOf(StringRef diagnostic) {
  return diagnostic.split('\'').second.split('\'').first;
}

} // namespace tosatv

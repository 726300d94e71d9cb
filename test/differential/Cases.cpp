#include "test/differential/Cases.h"

#include "llvm/Support/Regex.h"

#include <filesystem>
#include <fstream>

using namespace mlir;

namespace tosatv::differential {

std::string replaceAll(StringRef text, StringRef pattern,
                       StringRef replacement) {
  llvm::Regex regex(pattern);
  std::string result;
  for (SmallVector<StringRef> groups; regex.match(text, &groups);) {
    result.append(text.begin(), groups[0].begin());
    result += regex.sub(replacement, groups[0]);
    text = text.drop_front(groups[0].end() - text.begin());
  }
  return result + text.str();
}

static SmallVector<StringRef> splitAt(StringRef text, char separator) {
  SmallVector<StringRef> parts;
  for (StringRef part : llvm::split(text, separator))
    parts.push_back(part.trim());
  return parts;
}

/// A copy of each case for each alternative in "a; b: 1; 2 | 3; 4".
static std::vector<Case> expand(ArrayRef<Case> cases, StringRef loop) {
  auto [names, alternatives] = loop.split(':');
  std::vector<Case> copies;
  for (const Case &original : cases)
    for (StringRef alternative :
         splitAt(alternatives.trim(), alternatives.contains('|') ? '|' : ' ')) {
      Case &copy = copies.emplace_back(original);
      copy.label += " [" + alternative.str() + "]";
      SmallVector<StringRef> values = splitAt(alternative, ';');
      for (StringRef name : splitAt(names, ';')) {
        std::string key = "$" + name.str();
        StringRef value = values.empty() ? "" : values.front();
        if (!values.empty())
          values.erase(values.begin());
        for (size_t at; (at = copy.text.find(key)) != std::string::npos;)
          copy.text.replace(at, key.size(), value);
      }
    }
  return copies;
}

static void readSettings(Case &test) {
  static const std::set<StringRef> known{
      "bug", "partial", "passes", "reading", "tolerance", "undefined", "weak"};
  for (StringRef line : llvm::split(test.text, '\n')) {
    if (!line.consume_front("//! "))
      continue;
    auto [key, value] = line.split(':');
    if (!known.contains(key))
      throw std::runtime_error(test.label + ": unknown setting " + key.str());
    test.settings[key] = value.trim();
  }
}

std::vector<Case> readCases(const std::string &path) {
  std::ifstream file(path);
  std::vector<Case> cases;
  size_t number = 0;
  while (file) {
    std::vector<Case> group(1);
    group[0].label = std::filesystem::path(path).filename().string() + ":" +
                     std::to_string(number + 1);
    std::vector<std::string> loops;
    for (std::string line;
         ++number, std::getline(file, line) && !line.empty();) {
      StringRef rest = line;
      if (rest.consume_front("//! for "))
        loops.push_back(rest.str());
      else if (rest.consume_front("//!  ") && !loops.empty())
        loops.back() += rest.rtrim();
      else
        group[0].text += line + "\n";
    }
    if (!StringRef(group[0].text).contains("@case"))
      continue;
    for (const std::string &loop : loops)
      group = expand(group, loop);
    for (Case &test : group) {
      test.suffix = "_" + std::to_string(cases.size());
      test.text = replaceAll(test.text, "@[a-z]+", "\\g<0>" + test.suffix);
      readSettings(test);
      cases.push_back(test);
    }
  }
  return cases;
}

std::vector<std::string> filesIn(const std::string &folder) {
  std::vector<std::string> files;
  for (const auto &entry :
       std::filesystem::recursive_directory_iterator(folder))
    if (entry.path().extension() == ".mlir")
      files.push_back(entry.path());
  llvm::sort(files);
  return files;
}

ModuleOp parseModule(Sources &sources, StringRef text) {
  Parsed parsed = sources.tryParse(sources.add("case.mlir", text));
  if (parsed.module)
    return parsed.module;
  std::string message;
  llvm::raw_string_ostream out(message);
  for (const Note &note : parsed.diagnostics)
    sources.print(out, note, llvm::SourceMgr::DK_Error);
  throw std::runtime_error(message);
}

std::string textOf(Operation *op) {
  std::string text;
  llvm::raw_string_ostream out(text);
  op->print(out, OpPrintingFlags().useLocalScope());
  return text + "\n";
}

} // namespace tosatv::differential

#include "tools/gate/Baseline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using llvm::StringRef;

namespace tosatv {

static constexpr llvm::StringLiteral header = "tosa-tv baseline ",
                                     version = "1";

template <typename Entry> static auto fieldsOf(Entry &entry) {
  return std::array{&entry.file,    &entry.function,    &entry.passes,
                    &entry.outcome, &entry.inputDigest, &entry.outputDigest};
}

static void printField(llvm::raw_ostream &out, StringRef field) {
  for (unsigned char c : field)
    if (c == '\\' || c == '#' || (c == ' ' && field.ends_with(" ")) ||
        !llvm::isPrint(c))
      out << '\\' << llvm::hexdigit(c >> 4) << llvm::hexdigit(c & 15);
    else
      out << c;
}

static bool parseField(StringRef text, std::string &field) {
  while (!text.empty()) {
    auto byte = static_cast<uint8_t>(text.front());
    if (byte == '\\' && (text.size() < 3 ||
                         !llvm::tryGetHexFromNibbles(text[1], text[2], byte)))
      return false;
    field += static_cast<char>(byte);
    text = text.drop_front(text.front() == '\\' ? 3 : 1);
  }
  return true;
}

std::string printBaseline(const Baseline &baseline) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << header << version
      << "\n# file, function, passes, outcome, input hash, output hash\n";
  for (const BaselineEntry &entry : baseline) {
    llvm::interleave(
        fieldsOf(entry), out,
        [&](const std::string *field) { printField(out, *field); }, "\t");
    out << "\n";
  }
  return text;
}

llvm::Expected<Baseline> parseBaseline(StringRef text) {
  Baseline baseline;
  size_t number = 0;
  auto error = [&](const llvm::Twine &message) {
    return llvm::createStringError(llvm::Twine(number) + ": " + message);
  };
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.rtrim(" \r");
    if (++number == 1) {
      if (!line.consume_front(header))
        return error("not a baseline: it must start with '" + header + version +
                     "'");
      if (line != version)
        return error("this is a baseline of version " + line +
                     ", but only version " + version + " can be read");
      continue;
    }
    if (line.empty() || line.starts_with("#"))
      continue;
    BaselineEntry entry;
    llvm::SmallVector<StringRef> parts;
    line.split(parts, '\t');
    if (parts.size() != fieldsOf(entry).size())
      return error("expected 6 fields with tabs between them, but found " +
                   llvm::Twine(parts.size()));
    for (auto [part, field] : llvm::zip_equal(parts, fieldsOf(entry)))
      if (!parseField(part, *field))
        return error("a backslash must be followed by two hexadecimal digits");
    baseline.insert(std::move(entry));
  }
  return baseline;
}

} // namespace tosatv

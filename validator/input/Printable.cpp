#include "validator/input/Printable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace tosatv {

/// How many bytes at the start of `text` spell a control character.
static size_t controlLength(StringRef text) {
  const unsigned char *bytes = text.bytes_begin();
  if ((bytes[0] < ' ' && bytes[0] != '\t') || bytes[0] == 0x7F)
    return 1;
  // Unicode has a second block of them, and separators of lines and paragraphs.
  if (text.size() > 1 && bytes[0] == 0xC2 && (bytes[1] & 0xE0) == 0x80)
    return 2;
  return text.starts_with("\u2028") || text.starts_with("\u2029") ? 3 : 0;
}

std::string printable(StringRef text) {
  std::string shown;
  const char *start = text.ltrim(" \t").begin();
  while (!text.empty()) {
    size_t length = text.begin() == start && text.starts_with("::")
                        ? 1
                        : controlLength(text);
    if (length == 0)
      shown += text.front();
    for (char byte : text.take_front(length))
      shown += "\\" + llvm::toHex(StringRef(&byte, 1));
    text = text.drop_front(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string printableLines(StringRef text) {
  llvm::SmallVector<std::string> lines;
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    lines.push_back(printable(line));
  return llvm::join(lines, "\n  | ");
}

} // namespace tosatv

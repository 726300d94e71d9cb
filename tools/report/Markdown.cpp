#include "tools/report/Markdown.h"

#include "validator/input/Printable.h"
#include "validator/result/Result.h"

using llvm::StringRef;

namespace tosatv {

/// More backticks than `text` has in a row.
static std::string fenceFor(StringRef text, size_t least) {
  std::string fence(least, '`');
  while (text.contains(fence))
    fence += '`';
  return fence;
}

std::string asCode(StringRef text) {
  std::string line = validText(printable(text)), fence = fenceFor(text, 1);
  return fence + " " + line + " " + fence;
}

std::string asBlock(StringRef text, StringRef language) {
  std::string fence = fenceFor(text, 3);
  return fence + language.str() + "\n" + validText(text.rtrim()) + "\n" +
         fence + "\n";
}

} // namespace tosatv

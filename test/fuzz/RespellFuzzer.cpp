// Feeds any bytes to the code that reads text before MLIR's parser does.

#include "validator/upgrade/Lexer.h"
#include "validator/upgrade/Respell.h"

using namespace tosatv;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  findDeepNesting(text, 8);
  endsInsideBrackets(text);
  Lexer(text).takeDictionary();

  EditedText edited = respell(text).edited;
  size_t lines = llvm::StringRef(edited.text()).count('\n') + 1;
  if (edited.originOf({lines, 1}).line > text.count('\n') + 1)
    std::abort();
  return 0;
}

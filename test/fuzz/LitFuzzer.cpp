// Feeds any bytes to the code that finds a test's RUN lines and functions.

#include "tools/check/Outline.h"
#include "tools/gate/RunLines.h"

using namespace tosatv;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  readRunLines(text);
  Outline outline(text);
  for (const std::string &name : outline.entries()) {
    outline.digest(name);
    if (llvm::StringRef(outline.isolate(name)).count('\n') != text.count('\n'))
      std::abort();
  }
  return 0;
}

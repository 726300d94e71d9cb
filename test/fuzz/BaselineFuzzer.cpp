// A baseline that can be read must survive being written again.

#include "tools/gate/Baseline.h"

using namespace tosatv;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::Expected<Baseline> baseline =
      parseBaseline({reinterpret_cast<const char *>(data), size});
  if (!baseline)
    llvm::consumeError(baseline.takeError());
  else if (llvm::cantFail(parseBaseline(printBaseline(*baseline))) != *baseline)
    std::abort();
  return 0;
}

// A NumPy file that can be read must survive being written again.

#include "validator/execute/Npy.h"

using namespace tosatv;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  llvm::Expected<Array> array =
      readNpy({reinterpret_cast<const char *>(data), size}, &context);
  if (!array) {
    llvm::consumeError(array.takeError());
    return 0;
  }
  Array again = llvm::cantFail(readNpy(writeNpy(*array), &context));
  if (again.shape != array->shape || again.bits != array->bits)
    std::abort();
  return 0;
}

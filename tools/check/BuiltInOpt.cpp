#include "tools/check/BuiltInOpt.h"

#include "encoder/lowering/Passes.h"
#include "semantics/dialect/DraftOps.h"

#include "mlir/IR/Action.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MemoryBuffer.h"

#include <unistd.h>

using namespace mlir;

namespace tosatv {

static DialectRegistry &sharedRegistry() {
  static DialectRegistry registry = [] {
    DialectRegistry all;
    registerAllDialects(all);
    registerAllExtensions(all);
    draft::registerOps(all);
    registerAllPasses();
    registerLoweringPass();
    return all;
  }();
  return registry;
}

void prepareBuiltInOpt() { sharedRegistry(); }

static void stopAfterPatterns(MLIRContext *context, int64_t count) {
  context->registerActionHandler(
      [count](function_ref<void()> perform,
              const tracing::Action &action) mutable {
        if (action.getTag() != "apply-pattern" || --count != 0)
          return perform();
        // The pattern may erase its op, so the root is found first.
        auto *root = cast<Operation *>(action.getContextIRUnits().front());
        while (root->getParentOp())
          root = root->getParentOp();
        perform();
        root->print(llvm::outs(), OpPrintingFlags().printGenericOpForm());
        llvm::outs().flush();
        _exit(0);
      });
}

[[noreturn]] static void dieOfMemory() {
  llvm::errs() << "the memory limit ran out; --memory-limit raises it\n";
  _exit(2);
}

int runBuiltInOpt(std::vector<const char *> arguments, Hooks hooks, int log) {
  std::set_new_handler(dieOfMemory);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { dieOfMemory(); });
  DialectRegistry &registry = sharedRegistry();
  // An extension is the one hook into the context that `MlirOptMain` makes.
  static std::function<void(MLIRContext *)> hook;
  hook = [=](MLIRContext *context) {
    if (hooks.stopAfter > 0)
      stopAfterPatterns(context, hooks.stopAfter);
    else if (hooks.watch != Watch::Nothing)
      observe(*context, hooks.watch, log);
  };
  registry.addExtension(
      +[](MLIRContext *context, BuiltinDialect *) { hook(context); });
  // This removes --help too, along with the options of tosa-tv.
  llvm::cl::ResetCommandLineParser();
  bool wantsHelp = StringRef(arguments.back()) == "--help";
  if (wantsHelp)
    arguments.pop_back();
  registerAndParseCLIOptions(static_cast<int>(arguments.size()),
                             const_cast<char **>(arguments.data()), "",
                             registry);
  if (wantsHelp) {
    // The parser still points at an overview that MLIR has freed.
    llvm::cl::ParseCommandLineOptions(1, arguments.data(), "");
    llvm::cl::PrintHelpMessage();
    llvm::outs().flush();
    return 0;
  }
  auto input = llvm::MemoryBuffer::getSTDIN();
  bool isOk =
      input && succeeded(MlirOptMain(llvm::outs(), std::move(*input), registry,
                                     MlirOptMainConfig::createFromCLOptions()));
  llvm::outs().flush();
  return isOk ? 0 : 1;
}

} // namespace tosatv

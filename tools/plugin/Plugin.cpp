// The passes that `mlir-opt --load-pass-plugin` gets from tosa-tv.

#include "encoder/lowering/Passes.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>

using namespace mlir;
namespace fs = llvm::sys::fs;

/// The `tosa-tv` that was built or installed with this plugin, if it is there.
static std::string findTool() {
  Dl_info self{};
  if (dladdr(reinterpret_cast<void *>(&findTool), &self)) {
    std::string sibling =
        (llvm::sys::path::parent_path(self.dli_fname) + "/../bin/tosa-tv")
            .str();
    if (fs::can_execute(sibling))
      return sibling;
  }
  llvm::ErrorOr<std::string> onPath = llvm::sys::findProgramByName("tosa-tv");
  return onPath ? *onPath : "tosa-tv";
}

/// The arguments that have `tosa-tv` run this `mlir-opt`, with its plugins.
static std::vector<std::string> hostArguments() {
  std::vector<std::string> arguments{
      "--opt=" + fs::getMainExecutable("mlir-opt", nullptr)};
  auto commandLine = llvm::MemoryBuffer::getFileAsStream("/proc/self/cmdline");
  bool isValue = false;
  for (StringRef word :
       llvm::split(commandLine ? (*commandLine)->getBuffer() : "", '\0')) {
    bool loads = word.starts_with("-") &&
                 llvm::is_contained({"load-pass-plugin", "load-dialect-plugin"},
                                    word.ltrim('-').split('=').first);
    if (loads || isValue)
      arguments.push_back("--opt-arg=" + word.str());
    isValue = loads && !word.contains('=');
  }
  return arguments;
}

namespace {

/// The validator runs in a process of its own: it forks, which a host with
/// threads cannot do safely, and the host may have loaded another Z3.
class CheckPass : public PassWrapper<CheckPass, OperationPass<ModuleOp>> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPass)

  CheckPass() = default;
  CheckPass(const CheckPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "tosa-tv-check"; }
  StringRef getDescription() const override {
    return "Run a pipeline, and fail if tosa-tv refutes what it did";
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    if (FailureOr<OpPassManager> passes =
            parsePassPipeline(anchored(), llvm::nulls());
        succeeded(passes))
      passes->getDependentDialects(registry);
  }

  void runOnOperation() override {
    std::string errors;
    llvm::raw_string_ostream errorStream(errors);
    FailureOr<OpPassManager> passes =
        parsePassPipeline(anchored(), errorStream);
    if (pipeline.empty())
      errors = "it needs pipeline={...}";
    else if (succeeded(passes))
      errors = check();
    if (failed(passes) || !errors.empty()) {
      emitError(getOperation().getLoc()) << "tosa-tv-check: " << errors;
      return signalPassFailure();
    }
    if (failed(runPipeline(*passes, getOperation())))
      signalPassFailure();
  }

private:
  std::string anchored() const {
    return StringRef(pipeline).starts_with("builtin.module(")
               ? pipeline.getValue()
               : "builtin.module(" + pipeline + ")";
  }

  /// Returns why the pass fails, or nothing.
  std::string check() {
    SmallString<128> input, report;
    std::error_code error = fs::createTemporaryFile("tosa-tv", "mlir", input);
    if (!error)
      error = fs::createTemporaryFile("tosa-tv", "txt", report);
    llvm::FileRemover inputRemover(input), reportRemover(report);
    if (!error) {
      // The host's flags may elide constants, so the printer is not left to
      // them.
      llvm::raw_fd_ostream out(input, error);
      getOperation()->print(out, OpPrintingFlags()
                                     .elideLargeElementsAttrs(INT64_MAX)
                                     .elideLargeResourceString(INT64_MAX)
                                     .skipRegions(false)
                                     .enableDebugInfo(false));
      out.flush();
      error = error ? error : out.error();
      out.clear_error();
    }
    if (error)
      return "cannot write a temporary file: " + error.message();

    std::vector<std::string> arguments{findTool(), "check", "-",
                                       "--pass-pipeline=" + anchored()};
    llvm::append_range(arguments, hostArguments());
    llvm::append_range(arguments, flags);
    std::string problem;
    int status = llvm::sys::ExecuteAndWait(
        arguments[0],
        SmallVector<StringRef>(arguments.begin(), arguments.end()),
        std::nullopt, {input.str(), report.str(), report.str()}, 0, 0,
        &problem);
    if (auto text = llvm::MemoryBuffer::getFile(report))
      llvm::errs() << (*text)->getBuffer();
    if (status < 0)
      return "cannot run '" + arguments[0] + "': " + problem;
    if (status == 0 || (status == 3 && !strict))
      return "";
    return status == 1   ? "the pipeline is refuted"
           : status == 3 ? "the check is inconclusive"
                         : "the check could not be done";
  }

  Option<std::string> pipeline{
      *this, "pipeline", llvm::cl::desc("The passes to run and validate")};
  Option<bool> strict{*this, "strict",
                      llvm::cl::desc("Also fail on an inconclusive result")};
  ListOption<std::string> flags{
      *this, "flags", llvm::cl::desc("More flags for `tosa-tv check`")};
};

} // namespace

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "tosa-tv", "1", [] {
            PassRegistration<CheckPass>();
            tosatv::registerLoweringPass();
          }};
}

// A compiler in miniature: client FILE [KNOB=VALUE...] canonicalizes a file,
// and has the result validated.

#include "tosa-tv/Validator.h"

#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::MLIRContext context(registry);
  auto before = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);
  if (!before)
    return 2;
  mlir::OwningOpRef<mlir::ModuleOp> after = before->clone();
  mlir::PassManager passes(&context);
  passes.addPass(mlir::createCanonicalizerPass());
  if (failed(passes.run(*after)))
    return 2;

  tosatv::api::Options options;
  options.readings.assign(argv + 2, argv + argc);
  auto reports = tosatv::api::validate(*before, *after, options);
  if (!reports) {
    llvm::outs() << "error: " << toString(reports.takeError()) << "\n";
    return 2;
  }
  for (const tosatv::api::FunctionReport &report : *reports)
    llvm::outs() << report.name << (report.refines() ? " refines" : " fails: ")
                 << report.reason << "\n"
                 << report.json << "\n";
}

// tosa-tv upgrade input.mlir

#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"
#include "validator/input/Sources.h"

namespace tosatv {

static Exit runUpgrade(const CommandLine &command) {
  cl::opt<std::string> path(cl::Positional, cl::Required,
                            cl::desc("input.mlir"));
  cl::opt<bool> split(
      "split-input-file",
      cl::desc("Treat each `// -----` chunk as a file of its own"));
  ParseTimeoutOption timeout;
  command.parse();

  Sources sources;
  sources.limitParsing(timeout.seconds());
  Exit code = Exit::Success;
  llvm::ListSeparator separator("// -----\n");
  for (Chunk chunk : sources.readChunks(path, split)) {
    llvm::outs() << separator;
    try {
      sources.parse(chunk).print(llvm::outs(),
                                 mlir::OpPrintingFlags().assumeVerified());
    } catch (const ReportedError &) {
      code = Exit::Error;
    }
  }
  return code;
}

static const Command upgradeCommand("upgrade",
                                    "Print a file in the syntax of MLIR 22",
                                    runUpgrade);

} // namespace tosatv

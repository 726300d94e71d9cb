// tosa-tv lower input.mlir

#include "encoder/backend/Backend.h"
#include "encoder/lowering/Passes.h"
#include "semantics/translate/Program.h"
#include "tools/options/Load.h"
#include "tools/report/Report.h"
#include "tools/tosa-tv/Commands.h"
#include "validator/decide/Chain.h"
#include "validator/support/Files.h"

using namespace mlir;

namespace tosatv {
namespace {
enum class Level : uint8_t { Linalg, Loops, LLVM };
} // namespace

static Exit runLower(const CommandLine &command) {
  SharedOptions options;
  cl::opt<std::string> path(cl::Positional, cl::Required,
                            cl::desc("input.mlir"));
  cl::opt<Level> level(
      "to", cl::desc("How far to lower"), cl::init(Level::Linalg),
      cl::values(clEnumValN(Level::Linalg, "linalg", "Linalg (default)"),
                 clEnumValN(Level::Loops, "loops", "loops over buffers"),
                 clEnumValN(Level::LLVM, "llvm", "the LLVM dialect")));
  cl::opt<std::string> output("o", cl::desc("Write the result to this file"),
                              cl::value_desc("file"), cl::init("-"));
  cl::opt<bool> validates(
      "validate", cl::desc("Validate the Linalg, or each step to the loops"));
  cl::opt<bool> printsLocations("print-locations",
                                cl::desc("Print each op's place in the input"));
  command.parse();
  if (options.json && (!validates || output == "-"))
    throw UserError("--json needs --validate, and -o for the lowered program");
  ValidationOptions validation = options.validation();

  Sources sources;
  sources.limitParsing(options.limits().seconds);
  std::vector<Chunk> chunks = sources.readChunks(path, options.split);
  checkOutputs(OutputFile{"-o", output, /*isProgram=*/true});
  std::vector<FunctionResult> results;
  std::vector<std::string> texts, names;
  for (Chunk chunk : chunks) {
    ModuleOp source = sources.parse(chunk);
    for (const FunctionPair &pair : pairFunctions(source, source))
      names.push_back(pair.name);
    OwningOpRef<ModuleOp> module = source.clone();
    try {
      succeedOrThrow(source,
                     [&] { return lowerTosa(*module, validation.reading); });
      std::vector<OwningOpRef<ModuleOp>> copies;
      std::vector<Snapshot> snapshots{{"", source, {}}};
      auto keep = [&](StringRef step) {
        if (validates)
          snapshots.push_back(
              {step.str(), *copies.emplace_back(module->clone()), {}});
      };
      keep("tosa-tv-lower");
      if (level >= Level::Loops)
        succeedOrThrow(source, [&] { return lowerToLoops(*module, keep); });
      if (validates) {
        std::vector<FunctionPair> functions =
            selectFunctions(source, snapshots[1].module, options.function);
        if (level == Level::Loops)
          for (const FunctionPair &function : functions)
            results.push_back(
                validateChain(snapshots, function, validation, options.limits())
                    .result);
        else
          llvm::append_range(
              results, validateAll(functions, validation, options.limits()));
      }
      if (level == Level::LLVM)
        succeedOrThrow(source, [&] { return lowerToLLVM(*module); });
    } catch (const Unsupported &error) {
      sources.print(llvm::errs(), Note(error.location, error.reason),
                    llvm::SourceMgr::DK_Error);
      throw ReportedError();
    }
    llvm::raw_string_ostream text(texts.emplace_back());
    module->print(text, OpPrintingFlags().enableDebugInfo(printsLocations));
  }
  if (validates && results.empty())
    throw noFunction(path, options.function, names);
  writeFile(output, llvm::join(texts, "// -----\n"));

  if (options.json)
    printJson(reportOf(results));
  else
    for (const FunctionResult &result : results)
      printResult(output == "-" ? llvm::errs() : llvm::outs(), sources, result);
  if (options.stats)
    printStats(llvm::errs(), results);
  return exitCodeOf(results);
}

static const Command lower{
    "lower", "Lower TOSA to Linalg, loops or LLVM, as the specification says",
    runLower};

} // namespace tosatv

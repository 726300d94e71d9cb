#include "test/differential/Stock.h"

#include "DifferentialPaths.inc"
#include "semantics/translate/Program.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <fstream>
#include <sstream>

using namespace mlir;

namespace tosatv::differential {
namespace {

struct TemporaryFile {
  explicit TemporaryFile(StringRef contents = "") {
    if (llvm::sys::fs::createTemporaryFile("differential", "txt", path))
      throw std::runtime_error("cannot make a temporary file");
    remover.setFile(path);
    std::ofstream(path.c_str()) << std::string_view(contents);
  }
  std::string read() const {
    return llvm::MemoryBuffer::getFile(path).get()->getBuffer().str();
  }

  SmallString<64> path;
  llvm::FileRemover remover;
};

} // namespace

static std::string runTool(StringRef name, StringRef module,
                           ArrayRef<StringRef> options, StringRef input = "") {
  TemporaryFile source(module), in(input), out, errors;
  std::string program = paths::tools() + "/" + name.str(), reason;
  SmallVector<StringRef> arguments{program, source.path};
  llvm::append_range(arguments, options);
  if (llvm::sys::ExecuteAndWait(program, arguments, std::nullopt,
                                {in.path, out.path, errors.path}, 0, 0,
                                &reason))
    throw std::runtime_error(program + " failed: " + reason + "\n" +
                             errors.read().substr(0, 4000));
  return out.read();
}

std::string runPasses(StringRef module, StringRef pipeline) {
  return runTool("mlir-opt", module,
                 {"--mlir-disable-threading", "--mlir-print-local-scope",
                  "--mlir-print-op-on-diagnostic=false",
                  "--pass-pipeline=builtin.module(" + pipeline.str() + ")"});
}

std::string lowerToLinalg(StringRef module) {
  return runPasses(module,
                   "tosa-to-mlprogram,"
                   "func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,"
                   "tosa-to-arith{include-apply-rescale},tosa-to-tensor),"
                   "transform-preload-library{transform-library-paths=" +
                       paths::data() +
                       "/transforms.mlir},"
                       "transform-interpreter{entry-point=decompose}");
}

std::string bufferize(StringRef module) {
  // Bufferization cannot see through the casts between ui8 and i8.
  std::string signless = module.str();
  for (StringRef type : {"ui8>", "ui16>"})
    for (size_t at; (at = signless.find(type)) != std::string::npos;)
      signless.erase(at, 1);
  return runPasses(signless,
                   "reconcile-unrealized-casts,convert-elementwise-to-linalg,"
                   "one-shot-bufferize{bufferize-function-boundaries "
                   "allow-return-allocs-from-loops "
                   "function-boundary-type-conversion=identity-layout-map}");
}

std::string lowerToLoops(StringRef module) {
  return runPasses(module, "convert-linalg-to-loops");
}

Array layoutOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  Sort sort = *sortOf(getElementTypeOrSelf(type));
  return {!shaped,
          llvm::PowerOf2Ceil(llvm::divideCeil(sort.width, 8)),
          shaped ? shaped.getShape().vec() : std::vector<int64_t>(),
          {}};
}

void execute(StringRef module, MutableArrayRef<Job> jobs) {
  std::string compiled = runPasses(
      module,
      "convert-linalg-to-loops,scf-forall-to-for,convert-bufferization-to-"
      "memref,memref-expand,expand-strided-metadata,"
      "lower-affine,convert-math-to-funcs,"
      "convert-scf-to-cf,func.func(convert-math-to-llvm),convert-math-to-libm,"
      "convert-arith-to-llvm,convert-to-llvm,reconcile-unrealized-casts");

  // The runner defines _mlir_f, which calls f with packed arguments.
  std::ostringstream declarations, body, requests;
  for (auto [i, job] : llvm::enumerate(jobs)) {
    declarations << "llvm.func @_mlir_" << job.function << "(!llvm.ptr)\n";
    body << "%" << i << " = llvm.mlir.addressof @_mlir_" << job.function
         << " : !llvm.ptr\nllvm.call @serveRuns(%" << i
         << ") : (!llvm.ptr) -> ()\n";
    Arrays layout;
    for (Type type : job.type.getResults())
      layout.push_back(layoutOf(type));
    requests << layout << ' ' << job.runs << '\n';
  }
  compiled.insert(compiled.rfind('}'),
                  declarations.str() +
                      "llvm.func @serveRuns(!llvm.ptr)\nllvm.func @main() {\n" +
                      body.str() + "llvm.return\n}\n");

  std::string libraries = "--shared-libs=" + paths::harness();
  for (const char *name : {"c_runner_utils", "apfloat_wrappers"})
    libraries += "," + paths::libraries() + "/libmlir_" + name + ".so";
  std::istringstream replies(runTool("mlir-runner", compiled,
                                     {"--entry-point-result=void", libraries},
                                     requests.str()));
  for (Job &job : jobs)
    for (std::string line; std::getline(replies, line) && !line.empty();) {
      std::istringstream fields(line);
      fields >> job.results.emplace_back();
      for (auto [array, type] :
           llvm::zip(job.results.back(), job.type.getResults()))
        for (uint64_t &bits : array.elements)
          bits &= sortOf(getElementTypeOrSelf(type))->mask();
    }
}

} // namespace tosatv::differential

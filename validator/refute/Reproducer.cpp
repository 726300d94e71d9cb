#include "validator/refute/Reproducer.h"

#include "encoder/backend/Backend.h"
#include "validator/execute/Interpreter.h"
#include "validator/execute/Npy.h"
#include "validator/support/Errors.h"
#include "validator/support/Files.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

#include <fmt/ranges.h>

using namespace mlir;

namespace tosatv {

constexpr const char *script = R"sh(#!/bin/sh
# Prints what each function of reproducer.mlir gives. Needs only MLIR 22.
set -e
PATH=$PATH:/usr/lib/llvm-22/bin
lib=${{MLIR_LIB:-$(dirname "$(readlink -f "$(command -v mlir-runner)")")/../lib}}
code=$(mlir-opt "$(dirname "$0")/reproducer.mlir" --pass-pipeline='{}')
for side in before after; do
  printf '%s\n' "$code" | mlir-runner -e show_$side --entry-point-result=void \
    --shared-libs="$lib/libmlir_runner_utils.so,$lib/libmlir_c_runner_utils.so"
done
)sh";

namespace {

/// The text of a function that calls one side and prints what it gives.
class Driver {
public:
  Driver(func::FuncOp callee, const Reproducer &reproducer);

  std::string text;

private:
  template <typename... Args>
  std::string define(fmt::format_string<Args...> op, Args &&...args) {
    std::string name = fmt::format("%v{}", count++);
    text += name + " = " + fmt::format(op, std::forward<Args>(args)...) + "\n";
    return name;
  }
  void say(StringRef words) {
    text += fmt::format("vector.print str \"{}\"\n", words.str());
  }
  void print(const std::string &value, const std::string &type) {
    text += fmt::format("vector.print {} : {}\n", value, type);
  }
  std::string pass(const Array &array, Type type);
  void showShape(const std::string &value, ShapedType type);
  void showElement(std::string value, Type type, ArrayRef<int64_t> index,
                   bool isUnsigned);

  unsigned count = 0;
};

} // namespace

std::string Driver::pass(const Array &array, Type type) {
  DenseElementsAttr contents = array.attribute();
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return define("arith.constant {}",
                  spell(contents.getSplatValue<Attribute>()));
  std::string value = define("arith.constant {}", spell(contents)),
              tensor = spell(contents.getType());
  if (isa<TensorType>(type))
    return define("tensor.cast {} : {} to {}", value, tensor, spell(type));
  std::string memref =
                  spell(MemRefType::get(array.shape, shaped.getElementType())),
              buffer = define("memref.alloc() : {}", memref);
  text += fmt::format("bufferization.materialize_in_destination {} in writable "
                      "{} : ({}, {}) -> ()\n",
                      value, buffer, tensor, memref);
  return define("memref.cast {} : {} to {}", buffer, memref, spell(type));
}

void Driver::showShape(const std::string &value, ShapedType type) {
  for (int64_t d = 0; type.hasRank() && d < type.getRank(); ++d) {
    std::string dimension = define("arith.constant {} : index", d);
    say(fmt::format("  size {}: ", d));
    print(define("{}.dim {}, {} : {}",
                 isa<TensorType>(type) ? "tensor" : "memref", value, dimension,
                 spell(type)),
          "index");
  }
}

void Driver::showElement(std::string value, Type type, ArrayRef<int64_t> index,
                         bool isUnsigned) {
  Type element = getElementTypeOrSelf(type);
  if (auto shaped = dyn_cast<ShapedType>(type)) {
    bool isTensor = isa<TensorType>(type);
    if (!shaped.hasRank()) {
      type = shaped.clone(
          SmallVector<int64_t>(index.size(), ShapedType::kDynamic));
      value = define("{}.cast {} : {} to {}", isTensor ? "tensor" : "memref",
                     value, spell(shaped), spell(type));
    }
    std::vector<std::string> positions;
    for (int64_t i : index)
      positions.push_back(define("arith.constant {} : index", i));
    value =
        define("{} {}[{}] : {}", isTensor ? "tensor.extract" : "memref.load",
               value, fmt::join(positions, ", "), spell(type));
  }
  Sort sort = *sortOf(element);
  auto widened = [&](const char *op, const std::string &narrow,
                     const std::string &from, const char *to) {
    return sort.width == 64
               ? narrow
               : define("arith.{} {} : {} to {}", op, narrow, from, to);
  };
  say("  value: ");
  if (!sort.isFloat())
    return print(widened(isUnsigned || sort.isBool() ? "extui" : "extsi", value,
                         spell(element), "i64"),
                 element.isIndex() ? "index" : "i64");
  print(widened("extf", value, spell(element), "f64"), "f64");
  // The runner prints too few digits to tell neighbouring floats apart.
  std::string integer = fmt::format("i{}", sort.width);
  say("  bits: ");
  print(widened("extui",
                define("arith.bitcast {} : {} to {}", value, spell(element),
                       integer),
                integer, "i64"),
        "i64");
}

Driver::Driver(func::FuncOp callee, const Reproducer &reproducer) {
  std::string side = callee.getName().str();
  text = fmt::format("func.func @show_{}() {{\n", side);
  func::FuncOp before = reproducer.before;
  std::vector<std::string> arguments;
  for (auto [array, type] :
       llvm::zip_equal(reproducer.arguments, callee.getArgumentTypes()))
    arguments.push_back(pass(array, type));
  if (callee.getNumResults() != 0)
    text += fmt::format("%result:{} = ", callee.getNumResults());
  text +=
      fmt::format("func.call @{}({}) : {}\n", side, fmt::join(arguments, ", "),
                  spell(callee.getFunctionType()));

  struct Shown {
    std::string name, value;
    Type type, declared;
  };
  std::vector<Shown> outputs;
  for (auto [n, type] : llvm::enumerate(callee.getResultTypes()))
    outputs.push_back({fmt::format("result {}", n),
                       fmt::format("%result#{}", n), type,
                       before.getResultTypes()[n]});
  for (auto [n, type] : llvm::enumerate(before.getArgumentTypes()))
    if (isa<BaseMemRefType>(type))
      outputs.push_back({fmt::format("argument {}", n), arguments[n],
                         callee.getArgumentTypes()[n], type});
  const Difference &difference = reproducer.difference;
  if (difference.kind == Mismatch::Undefined) {
    say(side + " returned\\n");
  } else if (difference.output >= outputs.size()) {
    throw UserError(
        "the difference is in a global, in a call, or in which buffers are "
        "shared or freed");
  } else if (const Shown &output = outputs[difference.output];
             difference.kind == Mismatch::Shape) {
    say(fmt::format("{}: {}\\n", side, output.name));
    showShape(output.value, cast<ShapedType>(output.type));
  } else {
    say(fmt::format("{}: {} at [{}]\\n", side, output.name,
                    fmt::join(difference.index, ", ")));
    showElement(output.value, output.type, difference.index,
                isUnsigned(output.declared));
  }
  text += "return\n}\n";
}

/// Moves one side into `merged`, with names that the other side cannot have.
static void addSide(ModuleOp merged, OwningOpRef<ModuleOp> module,
                    StringRef side, const Reproducer &reproducer) {
  SymbolTable table(*module);
  Driver driver(table.lookup<func::FuncOp>(side), reproducer);
  for (auto global : module->getOps<memref::GlobalOp>())
    if (auto found = reproducer.globals.find(global.getName().str());
        found != reproducer.globals.end())
      global.setInitialValueAttr(found->second.attribute());
  succeedOrThrow(merged, [&] {
    for (auto symbol : module->getOps<SymbolOpInterface>())
      if (symbol.getName() != side &&
          failed(table.rename(symbol, (side + "_" + symbol.getName()).str())))
        return failure();
    merged.getBody()->getOperations().splice(
        merged.end(), module->getBody()->getOperations());
    return parseSourceString(
        driver.text, merged.getBody(),
        ParserConfig(merged.getContext(), /*verifyAfterParse=*/false));
  });
}

static void writeFiles(const Reproducer &reproducer, StringRef folder,
                       StringRef reason) {
  func::FuncOp before = reproducer.before;
  checkRunnable(before);
  OwningOpRef<ModuleOp> merged = ModuleOp::create(before.getLoc());
  addSide(*merged,
          extractLowered(before, "before", Lowering::Ours,
                         reproducer.beforeReading, reproducer.arguments),
          "before", reproducer);
  addSide(*merged,
          extractLowered(reproducer.after, "after", reproducer.afterLowering,
                         reproducer.afterReading, reproducer.arguments),
          "after", reproducer);
  succeedOrThrow(before, [&] {
    return success(succeeded(expandNarrowFloats(*merged)) &&
                   succeeded(verify(*merged)));
  });

  if (std::error_code error = llvm::sys::fs::create_directories(folder))
    throw UserError("cannot create '" + folder + "': " + error.message());
  std::string program;
  llvm::raw_string_ostream out(program);
  out << "// " << reason.take_front(reason.find_first_of("\r\n"))
      << "\n// `sh run.sh` shows both results. TOSA ops are already lowered.\n";
  merged->print(out);
  // All of the files are written, or none.
  std::vector<OutputFile> files;
  std::vector<std::string> texts;
  auto add = [&](const Twine &name, std::string text) {
    std::string path = (folder + "/" + name).str();
    files.push_back({"--reproducer", path, path.ends_with(".mlir")});
    texts.push_back(std::move(text));
  };
  add("reproducer.mlir", std::move(program));
  add("run.sh", fmt::format(fmt::runtime(script), stockBackendPipeline()));
  for (auto [n, array] : llvm::enumerate(reproducer.arguments))
    add("argument" + Twine(n) + ".npy", writeNpy(array));
  checkOutputs(files);
  for (auto [file, text] : llvm::zip_equal(files, texts))
    writeFile(file.path, text);
}

/// A reproducer that cannot be written must not cost the verdict.
static void warnOnFailure(FunctionResult &result, function_ref<void()> body) {
  try {
    body();
  } catch (const Unsupported &unsupported) {
    result.warnings.push_back("no reproducer: " + unsupported.reason);
  } catch (const UserError &error) {
    result.warnings.push_back("no reproducer: " + error.message);
  }
}

void Reproducer::write(StringRef folder, FunctionResult &result) const {
  warnOnFailure(result, [&] {
    writeFiles(*this, folder, result.reason);
    Note &note = result.notes.emplace_back();
    note.file = (folder + "/run.sh").str();
    note.message = "this script shows both results with stock MLIR tools";
  });
}

void writeReproducer(StringRef folder, const Pair &pair, const Witness &witness,
                     FunctionResult &result) {
  Reproducer reproducer;
  reproducer.before = pair.before.function;
  reproducer.after = pair.after.function;
  reproducer.beforeReading = reproducer.afterReading = pair.workspace.reading;
  reproducer.difference = witness.difference;
  warnOnFailure(result, [&] {
    if (!pair.workspace.elidedConstants.empty())
      throw UserError("the program has elided constants");
    if (!reproducer.after)
      throw UserError("`after` was not translated");
    if (!pair.workspace.outResults.empty())
      throw UserError("`after` takes its results as arguments");
    if (SmallVector<size_t> settings = pair.usedSettings(); !settings.empty())
      throw UserError("it cannot choose " +
                      pair.workspace.symbols[settings[0]].name);
    for (auto [symbol, input] :
         llvm::zip_equal(pair.workspace.symbols, witness.inputs)) {
      if (symbol.kind == Symbol::Choice && !input.fill.flags)
        (symbol.side == Side::Before ? reproducer.beforeReading
                                     : reproducer.afterReading)
            .pin(symbol.knob, input.fill.bits != 0);
      if (symbol.kind != Symbol::Data)
        continue;
      constexpr uint64_t maxElements = uint64_t(1) << 24;
      if (countOf(input.shape) > maxElements)
        throw UserError(symbol.name + " is too large");
      Array array = Array::of(symbol.type, input);
      if (symbol.source.global)
        reproducer.globals[*symbol.source.global] = std::move(array);
      else
        reproducer.arguments.push_back(std::move(array));
    }
    reproducer.write(folder, result);
  });
}

Folders reproducerFolders(StringRef root, ArrayRef<FunctionPair> functions) {
  Folders folders;
  llvm::StringSet<> taken;
  for (const FunctionPair &pair :
       root.empty() ? ArrayRef<FunctionPair>() : functions) {
    std::string stem = fileStem(pair.name), name = stem;
    for (unsigned n = 2; !taken.insert(name).second; ++n)
      name = fmt::format("{}-{}", stem, n);
    folders[FunctionOpInterface(pair.before)] = (root + "/" + name).str();
  }
  return folders;
}

} // namespace tosatv

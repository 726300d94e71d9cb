// tosa-tv run input.mlir --input a.npy ...

#include "encoder/lowering/Passes.h"
#include "semantics/eval/Samples.h"
#include "semantics/term/Arithmetic.h"
#include "tools/tosa-tv/Commands.h"
#include "tools/tosa-tv/Flags.h"
#include "validator/decide/Batch.h"
#include "validator/execute/Interpreter.h"
#include "validator/execute/Jit.h"
#include "validator/execute/Npy.h"
#include "validator/input/Printable.h"
#include "validator/input/Sources.h"
#include "validator/refute/Replay.h"
#include "validator/support/Files.h"

#include "mlir/AsmParser/AsmParser.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

namespace tosatv {
namespace {
enum class Engine : uint8_t { Jit, Eval };
} // namespace

static func::FuncOp functionToRun(ModuleOp module, StringRef name) {
  std::vector<FunctionPair> all = pairFunctions(module, module),
                            found = selectFunctions(module, module, name);
  if (name.empty() && found.size() > 1)
    llvm::erase_if(found,
                   [](FunctionPair &pair) { return pair.before.isPrivate(); });
  if (found.size() == 1 && isa<func::FuncOp>(found[0].before))
    return cast<func::FuncOp>(found[0].before);
  if (all.empty())
    throw UserError("there is no function to run");
  throw UserError(
      "choose a func.func with --function; the functions are " +
      llvm::join(llvm::map_range(all, [](auto &pair) { return pair.name; }),
                 ", "));
}

/// `sizes` is empty, or as in "2x3".
static llvm::Expected<Array> randomArray(StringRef sizes, Type type,
                                         uint64_t seed) {
  SmallVector<int64_t> shape;
  if (auto shaped = dyn_cast<ShapedType>(type); shaped && sizes.empty()) {
    if (!shaped.hasStaticShape())
      return llvm::createStringError("give its sizes, as in random:2x3");
    shape.assign(shaped.getShape().begin(), shaped.getShape().end());
  }
  if (!sizes.empty())
    for (StringRef size : llvm::split(sizes, 'x'))
      if (size.getAsInteger(10, shape.emplace_back()) || shape.back() < 0)
        return llvm::createStringError("write sizes as in random:2x3");
  Type element = getElementTypeOrSelf(type);
  Sort sort = *sortOf(element);
  return Array::generate(element, shape, [&](uint64_t position) {
    return randomValue(sort, Spread::Moderate, scramble(seed + position));
  });
}

static llvm::Expected<Array> parseLiteral(StringRef text, Type type) {
  // MLIR's own syntax has no `inf`, and takes no `3` for a float.
  if (double value = 0; isa<FloatType>(type) && !text.starts_with("0x") &&
                        llvm::to_float(text, value))
    return Array{type, {}, {fromDouble(*sortOf(type), value)}};
  std::string problem = "it is not a constant with known contents";
  ScopedDiagnosticHandler keep(type.getContext(), [&](Diagnostic &diagnostic) {
    problem = diagnostic.str();
  });
  // A literal without a type takes its argument's.
  Attribute literal =
      parseAttribute(text.contains(':') || text == "true" || text == "false"
                         ? text.str()
                         : text.str() + " : " + spell(type),
                     type.getContext());
  std::optional<Array> array = literal ? Array::of(literal) : std::nullopt;
  if (!array)
    return llvm::createStringError(problem);
  if (array->element != getElementTypeOrSelf(type))
    return llvm::createStringError("it holds " + spell(array->element));
  return *array;
}

static llvm::Expected<Array> readInput(StringRef text, Type type,
                                       uint64_t seed) {
  if (text == "random" || text.starts_with("random:"))
    return randomArray(text.split(':').second, type, seed);
  if (text.starts_with("dense<") ||
      (!isa<ShapedType>(type) && !text.ends_with(".npy")))
    return parseLiteral(text, type);
  // The largest array takes 2 GiB, and a header.
  constexpr uint64_t maxGiB = 3;
  auto file = readFile(text, maxGiB, npyMagic);
  if (!file)
    return file.takeError();
  llvm::Expected<Array> array =
      readNpy((*file)->getBuffer(), type.getContext());
  if (!array)
    return array;
  return convertNpy(std::move(*array), getElementTypeOrSelf(type));
}

static Arrays readArguments(func::FuncOp function, ArrayRef<std::string> inputs,
                            std::optional<uint64_t> seed) {
  size_t count = function.getNumArguments();
  if (inputs.size() > count || (inputs.size() < count && !seed))
    throw UserError(fmt::format(
        "@{} takes {} argument{}, but --input gives {}{}",
        function.getName().str(), count, count == 1 ? "" : "s", inputs.size(),
        inputs.size() < count ? "; --seed makes the rest random" : ""));
  Arrays arguments;
  for (auto [number, type] : llvm::enumerate(function.getArgumentTypes())) {
    std::string text = number < inputs.size() ? inputs[number] : "random";
    std::string lead = fmt::format(
        "cannot use '{}' for argument {}, a {}: ", text, number, spell(type));
    llvm::Expected<Array> array =
        readInput(text, type, scramble(scramble(seed.value_or(0)) + number));
    if (!array)
      throw UserError(lead + llvm::toString(array.takeError()));
    if (isa<ShapedType>(type)
            ? failed(verifyCompatibleShape(array->type(), type))
            : !array->shape.empty())
      throw UserError(lead + "it is a " + spell(array->type()));
    arguments.push_back(std::move(*array));
  }
  return arguments;
}

static void requireDefined(const Interpreter &meaning, Evaluator &evaluator,
                           bool isQuick) {
  if (const Rule *rule = meaning.findBrokenRule(evaluator, isQuick))
    throw Unsupported(("the run is undefined at '" +
                       rule->op->getName().getStringRef() + "': " + rule->text)
                          .str(),
                      rule->op->getLoc());
}

static Arrays evaluate(func::FuncOp function, const Reading &reading,
                       const Arrays &arguments) {
  Interpreter meaning(function, reading, arguments);
  Inputs inputs = inputsFor(meaning.workspace, function, arguments);
  Evaluator evaluator(inputs, UINT64_MAX / 2);
  requireDefined(meaning, evaluator, /*isQuick=*/false);
  Arrays arrays;
  for (const Output &output : meaning.outputs()) {
    auto shape = evaluateShape(evaluator, output.value.shape);
    if (!shape)
      throw UserError(output.name + " has no definite shape");
    Array &array = arrays.emplace_back(Array::generate(
        output.elementType, *shape, [](uint64_t) { return 0; }));
    size_t next = 0, open = 0;
    evaluator.forEachElement(output.value.data, *shape, [&](Datum datum) {
      bool isOpen = datum.has(Datum::Poison | Datum::Unspecified);
      array.bits[next++] = isOpen ? 0 : datum.bits;
      open += isOpen;
    });
    if (open != 0)
      llvm::WithColor::warning(llvm::errs(), "tosa-tv")
          << printable(output.name) << " is poison or unspecified at " << open
          << " of its elements, which are given as 0\n";
  }
  return arrays;
}

/// Compiled code checks nothing, so sizes that disagree would corrupt it. This
/// makes the checks that are cheap, and says whether the function has any.
static bool checkCheaply(func::FuncOp function, const Reading &reading,
                         const Arrays &arguments) {
  std::optional<Interpreter> meaning;
  try {
    meaning.emplace(function, reading, arguments);
  } catch (const Unsupported &) {
    return false;
  }
  constexpr uint64_t budget = 10'000'000;
  Inputs inputs = inputsFor(meaning->workspace, function, arguments);
  Evaluator evaluator(inputs, budget);
  try {
    requireDefined(*meaning, evaluator, /*isQuick=*/true);
  } catch (const OverBudget &) {
    return true;
  }
  return true;
}

static Arrays compileAndRun(func::FuncOp function, const Reading &reading,
                            const Arrays &arguments, unsigned timedCalls) {
  bool hasSemantics = checkCheaply(function, reading, arguments);
  constexpr WorkerLimits unlimited{1e6, uint64_t(1) << 44, 1};
  Execution execution = Jit(function, Lowering::Ours, reading, arguments)
                            .run(arguments, unlimited, timedCalls);
  if (!execution.failure.empty())
    throw UserError("the compiled code failed: " + execution.failure +
                    (hasSemantics ? "; --engine=eval says whether the input "
                                    "breaks a rule"
                                  : ""));
  if (timedCalls != 0)
    llvm::errs() << fmt::format("best of {} calls: {:.3f} ms\n", timedCalls,
                                execution.seconds * 1e3);
  return std::move(execution.outputs);
}

static Exit runRun(const CommandLine &command) {
  ReadingOptions options;
  cl::opt<std::string> path(cl::Positional, cl::Required,
                            cl::desc("input.mlir"));
  cl::opt<std::string> name("function", cl::desc("The function to run"),
                            cl::value_desc("name"));
  cl::list<std::string> inputs(
      "input",
      cl::desc("The next argument: a NumPy file, dense<...>, random or "
               "random:2x3"),
      cl::value_desc("value"));
  cl::list<std::string> outputs(
      "output", cl::desc("Write the next result to this NumPy file"),
      cl::value_desc("file"));
  cl::opt<uint64_t> seed(
      "seed", cl::desc("Seed the random values, and use them for each argument "
                       "that has no --input"));
  cl::opt<Engine> engine(
      "engine", cl::desc("How to run"), cl::init(Engine::Jit),
      cl::values(
          clEnumValN(Engine::Jit, "jit", "compile (default)"),
          clEnumValN(Engine::Eval, "eval", "evaluate, and check every rule")));
  cl::opt<unsigned> timedCalls(
      "time",
      cl::desc("Call the compiled code this often, and print the best time"),
      cl::value_desc("calls"));
  ParseTimeoutOption timeout;
  command.parse();
  if (timedCalls != 0 && engine != Engine::Jit)
    throw UserError("--time needs --engine=jit");
  Reading reading = pinOpenKnobs(options.reading());

  Sources sources;
  sources.limitParsing(timeout.seconds());
  func::FuncOp function = functionToRun(
      sources.parse(sources.readChunks(path, /*splits=*/false)[0]), name);
  size_t count =
      function.getNumResults() + llvm::count_if(function.getArgumentTypes(),
                                                llvm::IsaPred<BaseMemRefType>);
  if (!outputs.empty() && outputs.size() != count)
    throw UserError(fmt::format("@{} has {} result{}, but --output gives {}",
                                function.getName().str(), count,
                                count == 1 ? "" : "s", outputs.size()));
  Arrays results;
  auto failAt = [&](Location location, const std::string &reason) {
    sources.print(llvm::errs(), Note(location, reason),
                  llvm::SourceMgr::DK_Error);
    throw ReportedError();
  };
  try {
    checkRunnable(function);
    for (Type type : llvm::concat<const Type>(function.getArgumentTypes(),
                                              function.getResultTypes()))
      checkSize(type, function.getLoc());
    Arrays arguments =
        readArguments(function, inputs,
                      seed.getNumOccurrences() ? std::optional<uint64_t>(seed)
                                               : std::nullopt);
    checkOutputs(llvm::map_to_vector(outputs, [](const std::string &file) {
      return OutputFile{"--output", file};
    }));
    results = engine == Engine::Eval
                  ? evaluate(function, reading, arguments)
                  : compileAndRun(function, reading, arguments, timedCalls);
  } catch (const Unsupported &error) {
    failAt(error.location, error.reason);
  } catch (const OverBudget &) {
    failAt(function.getLoc(), "a tensor is beyond the evaluator's size limit");
  } catch (const std::bad_alloc &) {
    failAt(function.getLoc(), "the run needs more memory than there is");
  }
  for (auto [number, array] : llvm::enumerate(results)) {
    if (outputs.empty())
      llvm::outs() << "result " << number << ": " << array.text() << "\n";
    else
      writeFile(outputs[number], writeNpy(array));
  }
  return Exit::Success;
}

static const Command run{"run", "Run a function on given or random inputs",
                         runRun};

} // namespace tosatv

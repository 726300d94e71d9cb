#include "validator/execute/Jit.h"

#include "encoder/backend/Backend.h"
#include "encoder/lowering/Passes.h"
#include "encoder/lowering/Structure.h"
#include "semantics/eval/Shapes.h"
#include "validator/support/Errors.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "llvm/Support/TargetSelect.h"

#include <ctime>
#include <malloc.h>

using namespace mlir;

namespace tosatv {

/// Unlike a user's name, it cannot clash with one in the C library.
constexpr StringLiteral entryName = "tosa_tv_entry";

static void eraseUnreachableFunctions(ModuleOp module, func::FuncOp entry) {
  SymbolTable table(module);
  llvm::SetVector<Operation *> reached;
  reached.insert(entry);
  for (size_t i = 0; i < reached.size(); ++i)
    if (auto uses = SymbolTable::getSymbolUses(reached[i]))
      for (const SymbolTable::SymbolUse &use : *uses)
        if (Operation *used =
                table.lookup(use.getSymbolRef().getRootReference()))
          reached.insert(used);
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (isa<func::FuncOp, ModuleOp>(op) && !reached.contains(&op))
      op.erase();
}

static void giveRanks(func::FuncOp function, ArrayRef<Array> arguments) {
  function.getContext()
      ->loadDialect<tensor::TensorDialect, vector::VectorDialect>();
  auto b = OpBuilder::atBlockBegin(&function.front());
  for (auto [argument, array] :
       llvm::zip_equal(function.getArguments(), arguments)) {
    auto type = dyn_cast<UnrankedTensorType>(argument.getType());
    if (!type)
      continue;
    argument.setType(type.clone(
        SmallVector<int64_t>(array.shape.size(), ShapedType::kDynamic)));
    auto cast = tensor::CastOp::create(b, argument.getLoc(), type, argument);
    argument.replaceAllUsesExcept(cast, cast);
  }
  function.setType(b.getFunctionType(function.front().getArgumentTypes(),
                                     function.getResultTypes()));
}

/// Makes `function` take and give tensors in place of vectors, lane by lane,
/// since the two lie differently in memory.
static void passVectorsAsTensors(func::FuncOp function) {
  auto tensorFor = [&](VectorType type) {
    if (!function.symbolKnownUseEmpty(function->getParentOp()))
      throw Unsupported(
          "cannot compile a function on vectors that calls itself",
          function.getLoc());
    return RankedTensorType::get(type.getShape(), type.getElementType());
  };
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  for (BlockArgument argument : function.getArguments()) {
    auto type = dyn_cast<VectorType>(argument.getType());
    if (!type)
      continue;
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(argument.getUses()));
    argument.setType(tensorFor(type));
    SmallVector<Value> lanes;
    for (int64_t position = 0; position < type.getNumElements(); ++position)
      lanes.push_back(tensor::ExtractOp::create(
          b, argument,
          llvm::map_to_vector(indexAt(position, type.getShape()),
                              [&](int64_t i) -> Value {
                                return arith::ConstantIndexOp::create(b, i);
                              })));
    Value whole = vector::FromElementsOp::create(b, type, lanes);
    for (OpOperand *use : uses)
      use->set(whole);
  }
  SmallVector<Type> results(function.getResultTypes());
  for (auto [number, result] : llvm::enumerate(results)) {
    auto type = dyn_cast<VectorType>(result);
    if (!type)
      continue;
    result = tensorFor(type);
    for (auto exit : function.getOps<func::ReturnOp>()) {
      b.setInsertionPoint(exit);
      exit.setOperand(
          number, tensor::FromElementsOp::create(
                      b, result,
                      vector::ToElementsOp::create(b, exit.getOperand(number))
                          .getResults()));
    }
  }
  function.setType(
      b.getFunctionType(function.front().getArgumentTypes(), results));
}

OwningOpRef<ModuleOp> extractLowered(func::FuncOp function, StringRef name,
                                     Lowering lowering, const Reading &reading,
                                     ArrayRef<Array> arguments) {
  auto parent = dyn_cast<ModuleOp>(function->getParentOp());
  if (!parent)
    throw Unsupported("cannot compile a function that is not in a module",
                      function.getLoc());
  OwningOpRef<ModuleOp> module = parent.clone();
  auto entry = module->lookupSymbol<func::FuncOp>(function.getName());
  eraseUnreachableFunctions(*module, entry);
  giveRanks(entry, arguments);
  passVectorsAsTensors(entry);
  entry.setPublic();
  succeedOrThrow(function, [&] {
    if (failed(SymbolTable(*module).rename(entry, name)) ||
        failed(spellOutOpenOps(*module, reading)) ||
        (lowering == Lowering::Stock &&
         failed(lowerTosaWithStockPasses(*module))))
      return failure();
    // After the stock passes, this only makes the types signless.
    return lowerTosa(*module, reading);
  });
  return module;
}

/// Throws at what would need code or data that the module does not have.
static void checkSelfContained(ModuleOp module) {
  for (Operation *op : opsIn<Operation *>(module)) {
    if (isa<vector::VectorScaleOp>(op) ||
        llvm::any_of(op->getResultTypes(), [](Type type) {
          return vectorIn(type) && vectorIn(type).isScalable();
        }))
      throw Unsupported("cannot compile scalable vectors", op->getLoc());
    if (auto callee = dyn_cast<func::FuncOp>(op); callee && callee.isExternal())
      throw Unsupported("cannot run a call to a function without a body",
                        op->getLoc());
    if (auto read = dyn_cast<memref::GetGlobalOp>(op)) {
      auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
          op, read.getNameAttr());
      if (global.getConstant() &&
          (global.isExternal() || global.isUninitialized()))
        throw Unsupported("cannot run with a constant global without contents",
                          op->getLoc());
    }
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (isa<DenseResourceElementsAttr>(attribute.getValue()) &&
          !Array::of(attribute.getValue()))
        throw Unsupported("cannot run without the contents of this constant",
                          op->getLoc());
  }
}

/// LLVM spells out each element of a constant, be it a splat or sparse, and the
/// code does not check that it got the memory that it asked for.
static void checkSizes(ModuleOp module) {
  constexpr uint64_t maxComputed = uint64_t(1) << 32;
  for (Operation *op : opsIn<Operation *>(module)) {
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (auto elements = dyn_cast<ElementsAttr>(attribute.getValue()))
        checkSize(elements.getShapedType(), op->getLoc());
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      checkSize(global.getType(), op->getLoc());
    for (Type type : op->getResultTypes())
      checkSize(type, op->getLoc(), maxComputed);
  }
}

Jit::Jit(func::FuncOp function, Lowering lowering, const Reading &reading,
         ArrayRef<Array> arguments)
    : original(function.getFunctionType()) {
  OwningOpRef<ModuleOp> module =
      extractLowered(function, entryName, lowering, reading, arguments);
  checkSizes(*module);
  checkSelfContained(*module);
  // Code with frees of its own gets no copy of an argument that it returns, and
  // two results may share a buffer.
  ownsResults = opsIn<memref::DeallocOp>(*module).empty() &&
                original.getNumResults() == 1;
  succeedOrThrow(function, [&] { return lowerToLoops(*module); });
  bufferized = module->lookupSymbol<func::FuncOp>(entryName).getFunctionType();
  for (Type type : bufferized.getInputs()) {
    auto memref = dyn_cast<MemRefType>(type);
    if (isa<UnrankedMemRefType>(type) ||
        (memref &&
         !memref::CastOp::areCastCompatible(
             MemRefType(MemRefType::Builder(memref).setLayout({})), memref)))
      throw Unsupported("cannot pass an argument of type " + spell(type),
                        function.getLoc());
  }
  succeedOrThrow(function, [&] { return lowerToLLVM(*module); });

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  registerBuiltinDialectTranslation(*function.getContext());
  registerLLVMDialectTranslation(*function.getContext());
  auto orThrow = [&](auto expected) {
    if (!expected)
      throw Unsupported("cannot compile: " +
                            llvm::toString(expected.takeError()),
                        function.getLoc());
    return std::move(*expected);
  };
  auto host = orThrow(llvm::orc::JITTargetMachineBuilder::detectHost());
  // These extensions of x86 convert to bf16 with subnormals flushed to zero.
  if (host.getTargetTriple().isX86())
    host.addFeatures({"-avx512bf16", "-avxneconvert"});
  host.setCodeGenOptLevel(llvm::CodeGenOptLevel::Aggressive);
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  auto machine = orThrow(host.createTargetMachine());
  auto optimize = makeOptimizingTransformer(3, 0, machine.get());
  ExecutionEngineOptions options;
  options.transformer = optimize;
  options.enableGDBNotificationListener = false;
  options.enablePerfNotificationListener = false;
  engine =
      orThrow(ExecutionEngine::create(*module, options, std::move(machine)));
  entry = orThrow(engine->lookupPacked(entryName));
  // Otherwise each call would pay for the page faults of its buffers anew.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

Jit::~Jit() = default;

/// The size of an element in memory, which is also its alignment.
static size_t strideOf(Sort sort) {
  return llvm::PowerOf2Ceil(llvm::divideCeil(sort.width, 8));
}

static uint64_t load(const char *address, size_t bytes) {
  uint64_t bits = 0;
  std::memcpy(&bits, address, bytes);
  return bits;
}

/// A descriptor has two pointers, an offset, the sizes and the strides.
static Array readMemRef(Type element, const int64_t *descriptor, size_t rank) {
  const auto *data = llvm::bit_cast<const char *>(descriptor[1]);
  ArrayRef<int64_t> shape(descriptor + 3, rank), strides(shape.end(), rank);
  auto bytes = static_cast<int64_t>(strideOf(*sortOf(element)));
  SmallVector<int64_t> index(rank);
  int64_t offset = descriptor[2];
  return Array::generate(element, shape, [&](uint64_t) {
    uint64_t bits = load(data + offset * bytes, bytes);
    for (size_t d = rank; d-- > 0;) {
      offset += strides[d];
      if (++index[d] < shape[d])
        break;
      offset -= strides[d] * std::exchange(index[d], 0);
    }
    return bits;
  });
}

Execution Jit::call(ArrayRef<Array> arguments) const {
  // The code may overwrite its arguments, and assume that they are aligned.
  struct alignas(64) Line {
    std::array<char, 64> bytes;
  };
  std::vector<std::vector<Line>> buffers;
  std::vector<std::vector<int64_t>> words;
  for (auto [array, type] :
       llvm::zip_equal(arguments, bufferized.getInputs())) {
    if (!isa<MemRefType>(type)) {
      words.push_back({static_cast<int64_t>(array.bits[0])});
      continue;
    }
    size_t bytes = strideOf(array.sort());
    auto *data = reinterpret_cast<char *>(
        buffers.emplace_back(array.bits.size() * bytes / sizeof(Line) + 1)
            .data());
    if (bytes == 1)
      llvm::copy(array.bits, data);
    else
      for (auto [position, bits] : llvm::enumerate(array.bits))
        std::memcpy(data + position * bytes, &bits, bytes);
    auto address = llvm::bit_cast<int64_t>(data);
    words.push_back({address, address, 0});
    llvm::append_range(words.back(), array.shape);
    for (size_t d = 1; d <= array.shape.size(); ++d)
      words.back().push_back(countOf(ArrayRef(array.shape).drop_front(d)));
  }
  SmallVector<void *> packed;
  for (std::vector<int64_t> &argument : words)
    for (int64_t &word : argument)
      packed.push_back(&word);

  // The results are the fields of one struct.
  SmallVector<size_t> offsets;
  size_t end = 0;
  for (Type type : bufferized.getResults()) {
    auto shaped = dyn_cast<ShapedType>(type);
    size_t unit = shaped ? sizeof(int64_t) : strideOf(*sortOf(type));
    offsets.push_back(llvm::alignTo(end, unit));
    end = offsets.back() + unit * (!shaped            ? 1
                                   : shaped.hasRank() ? 3 + 2 * shaped.getRank()
                                                      : 2);
  }
  std::vector<int64_t> results(end / sizeof(int64_t) + 1);
  packed.push_back(results.data());

  std::clock_t start = std::clock();
  entry(packed.data());
  Execution execution;
  execution.seconds =
      static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  Arrays &outputs = execution.outputs;
  for (auto [type, declared, offset] : llvm::zip_equal(
           bufferized.getResults(), original.getResults(), offsets)) {
    Type element = getElementTypeOrSelf(declared);
    const int64_t *field = &results[offset / sizeof(int64_t)];
    if (auto memref = dyn_cast<MemRefType>(type))
      outputs.push_back(readMemRef(element, field, memref.getRank()));
    else if (isa<UnrankedMemRefType>(type))
      outputs.push_back(readMemRef(
          element, llvm::bit_cast<const int64_t *>(field[1]), field[0]));
    else
      outputs.push_back(
          Array::generate(element, {}, [&, at = offset](uint64_t) {
            return load(reinterpret_cast<const char *>(results.data()) + at,
                        strideOf(*sortOf(element)));
          }));
    if (ownsResults && isa<MemRefType>(type))
      std::free(llvm::bit_cast<void *>(field[0]));
  }
  for (auto [type, array, descriptor] :
       llvm::zip_equal(original.getInputs(), arguments, words))
    if (isa<BaseMemRefType>(type))
      outputs.push_back(
          readMemRef(array.element, descriptor.data(), array.shape.size()));
  return execution;
}

Execution Jit::run(ArrayRef<Array> arguments, const WorkerLimits &limits,
                   unsigned repeats) const {
  // The worker answers in words: the time, and then each rank, shape and data.
  // If a result is too large, it answers with `refusal` and the reason.
  static constexpr StringLiteral refusal = "refused:";
  auto job = [&](size_t) {
    Execution first;
    try {
      first = call(arguments);
    } catch (const UserError &error) {
      return refusal.str() + error.message;
    }
    double best = first.seconds;
    for (unsigned n = 1; n < repeats; ++n)
      best = std::min(best, call(arguments).seconds);
    std::vector<uint64_t> words{llvm::bit_cast<uint64_t>(best)};
    for (const Array &array : first.outputs) {
      words.push_back(array.shape.size());
      llvm::append_range(words, array.shape);
      llvm::append_range(words, array.bits);
    }
    return std::string(reinterpret_cast<const char *>(words.data()),
                       words.size() * sizeof(uint64_t));
  };
  Execution execution;
  runInWorkers(1, limits, job, [&](size_t, const WorkerOutcome &outcome) {
    execution.crashed = outcome.kind == WorkerOutcome::Crashed;
    if (outcome.kind != WorkerOutcome::Finished) {
      execution.failure = outcome.text;
      return;
    }
    StringRef rest = outcome.text;
    if (rest.consume_front(refusal)) {
      execution.failure = rest.str();
      return;
    }
    auto next = [&] {
      uint64_t word = 0;
      std::memcpy(&word, rest.bytes_begin(),
                  std::min(rest.size(), sizeof(word)));
      rest = rest.substr(sizeof(word));
      return word;
    };
    execution.seconds = llvm::bit_cast<double>(next());
    SmallVector<Type> types(original.getResults());
    llvm::copy_if(original.getInputs(), std::back_inserter(types),
                  llvm::IsaPred<BaseMemRefType>);
    for (Type type : types) {
      SmallVector<int64_t> shape(next());
      llvm::for_each(shape, [&](int64_t &size) { size = next(); });
      execution.outputs.push_back(Array::generate(
          getElementTypeOrSelf(type), shape, [&](uint64_t) { return next(); }));
    }
  });
  return execution;
}

} // namespace tosatv

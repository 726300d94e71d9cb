#include "semantics/translate/calls/Callee.h"

#include "semantics/translate/OpTable.h"
#include "semantics/translate/Symbols.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace tosatv {

static bool isVectorPrint(Operation *op) {
  return op->getName().getStringRef() == "vector.print";
}

bool Callee::isCall(Operation *op) {
  return isa<func::CallOp>(op) || !op->isRegistered() || isVectorPrint(op);
}

func::FuncOp Callee::functionOf(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  return call ? lookUpSymbol<func::FuncOp>(op, call.getCalleeAttr().getAttr())
              : nullptr;
}

bool Callee::isPrint(Operation *op) {
  // The functions of MLIR's runner library that show values.
  static const llvm::Regex printers("^print((Memref([0-9]d)?)?([IUF][0-9]+|"
                                    "BF16|Ind)|Open|Close|Comma|Newline)$");
  auto call = dyn_cast<func::CallOp>(op);
  return call ? call.getNumResults() == 0 && printers.match(call.getCallee()) &&
                    functionOf(op).isExternal()
              : isVectorPrint(op);
}

bool Callee::printsText(Operation *op) {
  return isPrint(op) && op->hasAttr("stringLiteral");
}

std::string Callee::meaningOf(Type type) {
  std::string meaning;
  llvm::raw_string_ostream text(meaning);
  text << getElementTypeOrSelf(type);
  if (auto ranked = dyn_cast<RankedTensorType>(type);
      ranked && ranked.getEncoding())
    text << ranked.getEncoding();
  return meaning;
}

static bool isSameOrBufferized(Type before, Type after) {
  auto tensor = dyn_cast<TensorType>(before);
  auto memref = dyn_cast<BaseMemRefType>(after);
  return before == after ||
         (tensor && memref && tensor.hasRank() == memref.hasRank() &&
          tensor.getElementType() == memref.getElementType() &&
          (!tensor.hasRank() || tensor.getShape() == memref.getShape()));
}

/// The declaration in `before` of what `function` is, if there is one.
static func::FuncOp namesakeOf(const Workspace &workspace,
                               func::FuncOp function) {
  auto other =
      lookUpSymbol<func::FuncOp>(workspace.before, function.getSymNameAttr());
  bool agrees =
      other && other.isExternal() == function.isExternal() &&
      llvm::all_of_zip(other.getArgumentTypes(), function.getArgumentTypes(),
                       isSameOrBufferized) &&
      llvm::all_of_zip(other.getResultTypes(), function.getResultTypes(),
                       isSameOrBufferized);
  return agrees ? other : nullptr;
}

std::string Callee::describe(ArrayRef<Object> seen) const {
  std::string description = label + " as " + signature;
  for (const Object &value : seen)
    description += " of rank " + std::to_string(value.rank());
  return description;
}

Callee Callee::of(const Workspace &workspace, Operation *op) {
  Callee callee;
  func::FuncOp function = functionOf(op),
               declared = function ? namesakeOf(workspace, function) : nullptr;
  callee.kind = isPrint(op)                          ? Print
                : function && !function.isExternal() ? Recursive
                                                     : External;
  callee.isDeclaredBefore = declared != nullptr;
  callee.name = function ? ("@" + function.getName()).str()
                         : ("'" + op->getName().getStringRef() + "'").str();
  callee.label = callee.signature = callee.name;
  llvm::raw_string_ostream label(callee.label), signature(callee.signature);
  for (NamedAttribute attribute : op->getAttrDictionary())
    if (!function && mayBearOnMeaning(attribute.getName()))
      label << ' ' << attribute.getName().getValue() << " = "
            << attribute.getValue();
  if (Attribute properties = op->getPropertiesAsAttribute();
      properties && !op->isRegistered())
    label << ' ' << properties;
  // Nothing says what another attribute makes of an unknown op.
  if (!op->isRegistered())
    callee.signature = callee.label;

  for (auto [number, own] : llvm::enumerate(op->getOperandTypes())) {
    Type type = declared ? declared.getArgumentTypes()[number] : own;
    // The body of a function says what it does, whatever its attributes are.
    auto attribute = declared && callee.kind == External
                         ? declared.getArgAttrOfType<StringAttr>(
                               number, "bufferization.access")
                         : nullptr;
    StringRef access = callee.kind == Print ? "read"
                       : attribute          ? attribute.getValue()
                                            : "read-write";
    Parameter &parameter = callee.parameters.emplace_back();
    parameter.isByReference = isa<BaseMemRefType>(type) && callee.kind != Print;
    parameter.isScratch = type != own && access.contains("write");
    parameter.isRead = !isa<TensorType>(type) || access.contains("read");
    signature << (parameter.isByReference ? " memref of "
                  : isa<ShapedType>(type) ? " tensor of "
                                          : " ")
              << meaningOf(type);
    if (Attribute space = parameter.isByReference
                              ? cast<BaseMemRefType>(type).getMemorySpace()
                              : Attribute())
      signature << " in " << space;
    if (isa<VectorType>(type))
      signature << " as " << type;
    // An unranked memref is passed in another way.
    if (isa<UnrankedMemRefType>(type) && parameter.isByReference)
      signature << " unranked";
  }
  llvm::append_range(callee.results, declared
                                         ? TypeRange(declared.getResultTypes())
                                         : TypeRange(op->getResultTypes()));
  for (Type type : callee.results)
    signature << " -> " << type;
  return callee;
}

/// Each function with a body that `roots` call, directly or not.
static llvm::SetVector<Operation *> calledFrom(ArrayRef<Operation *> roots,
                                               bool withRoots) {
  llvm::SetVector<Operation *> found;
  auto addCallees = [&](Operation *caller) {
    caller->walk([&](func::CallOp call) {
      if (func::FuncOp function = Callee::functionOf(call);
          !function.isExternal())
        found.insert(function);
    });
  };
  if (withRoots)
    found.insert_range(roots);
  else
    llvm::for_each(roots, addCallees);
  for (size_t next = 0; next < found.size(); ++next)
    addCallees(found[next]);
  return found;
}

bool Callee::isRecursive(func::FuncOp function) {
  return calledFrom(function.getOperation(), /*withRoots=*/false)
      .contains(function);
}

/// Those of `scopes` that a cycle of calls leads to. They include all that any
/// of them calls.
static llvm::DenseSet<Operation *> belowCycles(ArrayRef<Operation *> scopes) {
  llvm::DenseMap<Operation *, unsigned> numCallers;
  for (Operation *scope : scopes)
    scope->walk(
        [&](func::CallOp call) { ++numCallers[Callee::functionOf(call)]; });
  llvm::DenseSet<Operation *> left(llvm::from_range, scopes);
  auto uncalled = llvm::filter_to_vector(
      scopes, [&](Operation *scope) { return !numCallers.contains(scope); });
  while (!uncalled.empty()) {
    Operation *scope = uncalled.pop_back_val();
    left.erase(scope);
    scope->walk([&](func::CallOp call) {
      if (Operation *callee = Callee::functionOf(call);
          --numCallers[callee] == 0)
        uncalled.push_back(callee);
    });
  }
  return left;
}

static bool isParallelLoop(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return isa<affine::AffineParallelOp, scf::ForallOp, scf::ParallelOp>(op) ||
         (structured && structured.getNumParallelLoops() > 0);
}

SmallVector<Operation *> findCallSites(Operation *root, bool isParallel) {
  llvm::SetVector<Operation *> scopes = calledFrom(root, /*withRoots=*/true),
                               sites;
  if (isParallel) {
    SmallVector<Operation *> loops;
    for (Operation *scope : scopes)
      scope->walk([&](Operation *op) {
        if (isParallelLoop(op))
          loops.push_back(op);
      });
    scopes = calledFrom(loops, /*withRoots=*/true);
  }
  llvm::DenseSet<Operation *> suspects = belowCycles(scopes.getArrayRef());
  llvm::DenseMap<Operation *, bool> isOutside;
  auto leadsOutside = [&](func::FuncOp function) {
    auto [known, isNew] = isOutside.try_emplace(function);
    if (isNew)
      known->second = function.isExternal() || (suspects.contains(function) &&
                                                Callee::isRecursive(function));
    return known->second;
  };
  for (Operation *scope : scopes)
    scope->walk([&](Operation *op) {
      if (isa<func::CallOp>(op) ? leadsOutside(Callee::functionOf(op))
                                : Callee::isCall(op))
        sites.insert(op);
    });
  return llvm::to_vector(sites);
}

} // namespace tosatv

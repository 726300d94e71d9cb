#include "validator/pair/Signature.h"

#include "semantics/core/Quant.h"
#include "semantics/translate/Symbols.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace tosatv {

bool isExported(Operation *symbol) {
  // The outermost module is in no symbol table, and so hides nothing.
  for (; symbol->getParentOp(); symbol = symbol->getParentOp())
    if (auto visibility = symbol->getAttrOfType<StringAttr>(
            SymbolTable::getVisibilityAttrName());
        visibility && visibility != "public")
      return false;
  return true;
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

/// An element may change signedness, or be stripped to the type that stores it.
static bool isCompatibleElement(Type before, Type after) {
  if (before == after)
    return true;
  auto x = dyn_cast<quant::QuantizedType>(before),
       y = dyn_cast<quant::QuantizedType>(after);
  if (x && y)
    return x.getStorageType() == y.getStorageType() &&
           x.isSigned() == y.isSigned() &&
           x.getExpressedType() == y.getExpressedType() &&
           x.getStorageTypeMin() == y.getStorageTypeMin() &&
           x.getStorageTypeMax() == y.getStorageTypeMax() &&
           quantizationOf(x) && quantizationOf(x) == quantizationOf(y);
  if (x)
    return x.getStorageType() && isCompatibleElement(x.getStorageType(), after);
  return before.isInteger() && after.isInteger(before.getIntOrFloatBitWidth());
}

/// The memory space of a memref, or the encoding of a tensor.
static Attribute placementOf(Type type) {
  if (auto memref = dyn_cast<BaseMemRefType>(type))
    return memref.getMemorySpace();
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.getEncoding() : nullptr;
}

static bool isCompatiblePlacement(Type before, Type after) {
  Attribute x = placementOf(before), y = placementOf(after);
  // Bufferization chooses a memory space, and may take the encoding for it.
  bool isBufferized = isa<TensorType>(before) && isa<BaseMemRefType>(after);
  return x == y || (isBufferized && (!x || !y));
}

/// Types may gain or lose sizes, or go from tensor to memref.
static bool isCompatible(Type before, Type after) {
  return before == after ||
         (isa<ShapedType>(before) == isa<ShapedType>(after) &&
          isa<VectorType>(before) == isa<VectorType>(after) &&
          (!isa<VectorType>(before) ||
           cast<VectorType>(before).getScalableDims() ==
               cast<VectorType>(after).getScalableDims()) &&
          (!isa<BaseMemRefType>(before) || isa<BaseMemRefType>(after)) &&
          succeeded(verifyCompatibleShape(before, after)) &&
          isCompatiblePlacement(before, after) &&
          isCompatibleElement(getElementTypeOrSelf(before),
                              getElementTypeOrSelf(after)));
}

static std::optional<std::string>
findMismatch(StringRef what, ArrayRef<Type> before, ArrayRef<Type> after) {
  std::string reason;
  llvm::raw_string_ostream text(reason);
  if (before.size() != after.size())
    text << "the number of " << what << "s is " << before.size()
         << " before and " << after.size() << " after";
  for (auto [number, x, y] : llvm::zip(llvm::seq(before.size()), before, after))
    if (reason.empty() && !isCompatible(x, y))
      text << what << " " << number << " is " << x << " before and " << y
           << " after";
  return reason.empty() ? std::nullopt : std::optional(reason);
}

SmallVector<unsigned> findOutResults(FunctionOpInterface before,
                                     FunctionOpInterface after) {
  if (after.getNumArguments() <= before.getNumArguments())
    return {};
  ArrayRef<Type> added =
      after.getArgumentTypes().drop_front(before.getNumArguments());
  SmallVector<unsigned> moved;
  for (auto [number, type] : llvm::enumerate(before.getResultTypes()))
    if (isa<TensorType, BaseMemRefType>(type))
      moved.push_back(number);
  bool fits = moved.size() == added.size() &&
              before.getNumResults() == after.getNumResults() + moved.size() &&
              llvm::all_of(added, llvm::IsaPred<BaseMemRefType>);
  return fits ? moved : SmallVector<unsigned>();
}

std::optional<std::string> findMismatch(FunctionOpInterface before,
                                        FunctionOpInterface after) {
  SmallVector<unsigned> moved = findOutResults(before, after);
  ArrayRef<Type> arguments = after.getArgumentTypes();
  SmallVector<Type> results(after.getResultTypes());
  for (auto [place, type] :
       llvm::zip_equal(moved, arguments.take_back(moved.size())))
    results.insert(results.begin() + place, type);
  std::optional<std::string> reason = findMismatch(
      "argument", before.getArgumentTypes(), arguments.drop_back(moved.size()));
  return reason ? reason
                : findMismatch("result", before.getResultTypes(), results);
}

//===----------------------------------------------------------------------===//
// Attributes
//===----------------------------------------------------------------------===//

static bool forbidsWrites(NamedAttribute attribute) {
  auto flag = dyn_cast<BoolAttr>(attribute.getValue());
  return attribute.getName() == "bufferization.writable" && flag &&
         !flag.getValue();
}

/// Whether the lowering to LLVM makes it a part of the `llvm.func`.
static bool reachesLLVM(StringRef name) {
  return llvm::is_contained(LLVM::LLVMFuncOp::getAttributeNames(), name) &&
         !llvm::is_contained(func::FuncOp::getAttributeNames(), name);
}

/// Whether later passes or callers would rely on the attribute.
static bool isClaim(NamedAttribute attribute) {
  StringRef name = attribute.getName();
  return reachesLLVM(name) ||
         (name.starts_with("llvm.") && name != "llvm.emit_c_interface") ||
         (name.starts_with("bufferization.") &&
          name != "bufferization.access" && name != "bufferization.result" &&
          !forbidsWrites(attribute));
}

static bool narrowsAccess(NamedAttribute attribute) {
  auto access = dyn_cast<StringAttr>(attribute.getValue());
  return attribute.getName() == "bufferization.access" &&
         (!access || access != "read-write");
}

/// An entry of `passthrough`: a name, or a name and its value.
static bool onlyTunesCode(Attribute entry) {
  auto pair = dyn_cast<ArrayAttr>(entry);
  auto name = dyn_cast<StringAttr>(pair && !pair.empty() ? pair[0] : entry);
  return name && llvm::is_contained({"alwaysinline", "noinline",
                                     "prefer-vector-width", "target-cpu"},
                                    name.getValue());
}

/// Whether dropping the attribute changes what a caller must do.
static bool bindsCallers(NamedAttribute attribute, Type type) {
  return (forbidsWrites(attribute) && isa_and_nonnull<TensorType>(type)) ||
         llvm::is_contained({"CConv", "llvm.CConv", "llvm.byref", "llvm.byval",
                             "llvm.emit_c_interface", "llvm.inreg",
                             "llvm.signext", "llvm.sret", "llvm.zeroext"},
                            attribute.getName().getValue());
}

/// Whether a claim that `before` makes too holds for whatever `after` does.
/// `isGiven` says that it is on an argument that only the outside passes.
static bool holdsIfKept(NamedAttribute attribute, bool isGiven) {
  StringRef name = attribute.getName();
  if (name.starts_with("bufferization.") || bindsCallers(attribute, nullptr))
    return true;
  if (auto entries = dyn_cast<ArrayAttr>(attribute.getValue());
      entries && name == "passthrough")
    return llvm::all_of(entries, onlyTunesCode);
  name.consume_front("llvm.");
  return llvm::is_contained({"always_inline", "inline_hint", "linkage",
                             "no_inline", "personality", "section",
                             "target_cpu", "target_features"},
                            name) ||
         (isGiven && llvm::is_contained({"align", "dereferenceable", "noalias",
                                         "nonnull", "noundef"},
                                        name));
}

/// `before` is null for a function that `after` adds.
static std::optional<Note> findOwnClaim(FunctionOpInterface before,
                                        FunctionOpInterface after,
                                        bool isCalled) {
  std::optional<Note> found;
  auto compare = [&](DictionaryAttr x, DictionaryAttr y, Type type,
                     const Twine &place, bool isGiven = false) {
    auto findExtra = [&](DictionaryAttr in, DictionaryAttr other,
                         StringRef verb, auto matters) {
      for (NamedAttribute attribute :
           in ? in.getValue() : ArrayRef<NamedAttribute>())
        if (!found && matters(attribute) &&
            (!other || other.get(attribute.getName()) != attribute.getValue()))
          found.emplace(after.getLoc(),
                        ("`after` " + verb + " '" +
                         attribute.getName().getValue() + "' on " + place +
                         "@" + after.getName() + ", which is not supported")
                            .str());
    };
    findExtra(y, x, "sets", [&](NamedAttribute attribute) {
      // On a declaration, `llvm.emit_c_interface` changes what is called.
      // No body shows that an access is as narrow as it says.
      return isClaim(attribute) ||
             (after.isExternal() &&
              (bindsCallers(attribute, nullptr) || narrowsAccess(attribute)));
    });
    findExtra(x, y, "drops", [&](NamedAttribute attribute) {
      return bindsCallers(attribute, type);
    });
    findExtra(y, nullptr, "keeps", [&](NamedAttribute attribute) {
      return isClaim(attribute) && !holdsIfKept(attribute, isGiven);
    });
  };
  compare(before ? before->getAttrDictionary() : nullptr,
          after->getAttrDictionary(), nullptr, "");
  size_t numKept = after.getNumArguments() -
                   (before ? findOutResults(before, after).size() : 0);
  bool hasArguments = before && before.getNumArguments() == numKept,
       hasResults = before && before.getNumResults() == after.getNumResults();
  for (auto [i, type] : llvm::enumerate(after.getArgumentTypes()))
    compare(hasArguments && i < numKept ? before.getArgAttrDict(i) : nullptr,
            after.getArgAttrDict(i), type, "argument " + Twine(i) + " of ",
            !isCalled);
  for (auto [i, type] : llvm::enumerate(after.getResultTypes()))
    compare(hasResults ? before.getResultAttrDict(i) : nullptr,
            after.getResultAttrDict(i), type, "result " + Twine(i) + " of ");
  return found;
}

std::optional<Note> findNewClaim(FunctionOpInterface before,
                                 FunctionOpInterface after) {
  SymbolIndex symbols({before, after});
  llvm::SetVector<Operation *> reached;
  reached.insert(after);
  bool isRecursive = false;
  for (size_t i = 0; i < reached.size(); ++i)
    reached[i]->walk([&](func::CallOp call) {
      if (auto callee = lookUpSymbol<FunctionOpInterface>(
              call, call.getCalleeAttr().getAttr())) {
        reached.insert(callee);
        isRecursive |= callee == after;
      }
    });
  for (Operation *function : reached) {
    bool isEntry = function == after;
    FunctionOpInterface namesake =
        isEntry ? before
                : lookUpSymbol<FunctionOpInterface>(
                      before, SymbolTable::getSymbolName(function));
    if (namesake && namesake.isExternal() !=
                        cast<FunctionOpInterface>(function).isExternal())
      return Note(function->getLoc(),
                  ("only one side has the body of @" + namesake.getName() +
                   ", which is not supported")
                      .str());
    if (std::optional<Note> claim =
            findOwnClaim(namesake, cast<FunctionOpInterface>(function),
                         !isEntry || isRecursive))
      return claim;
  }
  return std::nullopt;
}

} // namespace tosatv

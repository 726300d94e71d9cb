// Functions are paired through the tree of modules, and never by the names that
// reports give them: `module0::f` may spell a function of the first unnamed
// module, one of a module called `module0`, or one whose own name that is.

#include "validator/pair/Functions.h"

#include "validator/pair/Identity.h"
#include "validator/pair/Signature.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace tosatv {

//===----------------------------------------------------------------------===//
// Namesakes
//===----------------------------------------------------------------------===//

using Namesakes = llvm::DenseMap<Operation *, Operation *>;

static StringAttr symbolOf(Operation *op) {
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

/// The functions that are directly in `scope`, and the ops that may hold more.
static SmallVector<Operation *> membersOf(Operation *scope) {
  SmallVector<Operation *> members;
  for (Region &region : scope->getRegions())
    for (Operation &op : region.getOps())
      if (op.getNumRegions() != 0)
        members.push_back(&op);
  return members;
}

static void matchMembers(Operation *before, Operation *after,
                         Namesakes &namesakes);

/// Nothing but their contents and their order tells unnamed modules apart, so
/// those that have most in common go together, and then those in one place.
static void matchUnnamed(ArrayRef<Operation *> before,
                         ArrayRef<Operation *> after, Namesakes &namesakes) {
  struct Candidate {
    size_t first, second;
    Namesakes inside;
    size_t numCompatible = 0, numIdentical = 0;
    bool hasSameAttributes = false;
  };
  std::vector<Candidate> candidates;
  for (auto [i, x] : llvm::enumerate(before))
    for (auto [j, y] : llvm::enumerate(after)) {
      Candidate candidate{i, j, Namesakes()};
      matchMembers(x, y, candidate.inside);
      if (candidate.inside.empty())
        continue;
      candidate.hasSameAttributes =
          x->getAttrDictionary() == y->getAttrDictionary();
      for (auto [a, b] : candidate.inside) {
        candidate.numCompatible += !findMismatch(cast<FunctionOpInterface>(a),
                                                 cast<FunctionOpInterface>(b));
        candidate.numIdentical += areIdentical(a, b);
      }
      candidates.push_back(std::move(candidate));
    }

  // Equal places mean nothing once a module has come or gone.
  auto rankOf = [&](const Candidate &candidate) {
    return std::tuple(candidate.numCompatible, candidate.inside.size(),
                      candidate.hasSameAttributes, candidate.numIdentical,
                      before.size() == after.size() &&
                          candidate.first == candidate.second);
  };
  llvm::sort(candidates, [&](const Candidate &a, const Candidate &b) {
    return std::tuple(rankOf(b), a.first, a.second) <
           std::tuple(rankOf(a), b.first, b.second);
  });
  llvm::DenseSet<Operation *> taken;
  for (const Candidate &candidate : candidates) {
    Operation *x = before[candidate.first], *y = after[candidate.second];
    if (taken.contains(x) || taken.contains(y))
      continue;
    taken.insert(x);
    taken.insert(y);
    namesakes.insert_range(candidate.inside);
  }
}

static void matchMembers(Operation *before, Operation *after,
                         Namesakes &namesakes) {
  // Only a symbol table keeps a name from being used twice.
  llvm::DenseMap<StringAttr, SmallVector<Operation *, 1>> named;
  SmallVector<Operation *> unnamedBefore, unnamedAfter;
  for (Operation *op : membersOf(after))
    if (StringAttr name = symbolOf(op))
      named[name].push_back(op);
    else
      unnamedAfter.push_back(op);

  for (Operation *op : membersOf(before)) {
    if (!symbolOf(op)) {
      unnamedBefore.push_back(op);
      continue;
    }
    auto &others = named[symbolOf(op)];
    if (others.empty())
      continue;
    Operation *other = others.front();
    others.erase(others.begin());
    if (isa<FunctionOpInterface>(op) != isa<FunctionOpInterface>(other))
      continue;
    if (isa<FunctionOpInterface>(op))
      namesakes[op] = other;
    else
      matchMembers(op, other, namesakes);
  }
  matchUnnamed(unnamedBefore, unnamedAfter, namesakes);
}

//===----------------------------------------------------------------------===//
// Names for reports
//===----------------------------------------------------------------------===//

namespace {

struct Names {
  std::string plain;
  /// With quotes around each part that could be read in another way.
  std::string quoted;
};

using NamedFunctions = std::vector<std::pair<FunctionOpInterface, Names>>;

} // namespace

static bool needsQuotes(StringRef name) {
  return name.contains(':') || (name.consume_front("module") && !name.empty() &&
                                llvm::all_of(name, llvm::isDigit));
}

static void collectFunctions(Operation *scope, const Names &prefix,
                             NamedFunctions &found) {
  llvm::StringMap<unsigned> numUnnamed;
  for (Operation *op : membersOf(scope)) {
    StringAttr symbol = symbolOf(op);
    StringRef kind = op->hasTrait<OpTrait::SymbolTable>()
                         ? "module"
                         : op->getName().getStringRef();
    std::string own =
        symbol ? symbol.str() : kind.str() + std::to_string(numUnnamed[kind]++);
    Names names{prefix.plain + own,
                prefix.quoted +
                    (symbol && needsQuotes(own) ? '"' + own + '"' : own)};
    if (auto function = dyn_cast<FunctionOpInterface>(op); !function)
      collectFunctions(op, {names.plain + "::", names.quoted + "::"}, found);
    else if (!function.isExternal())
      found.emplace_back(function, names);
  }
}

/// Each function with a body, under a name that no other has.
static std::vector<FunctionPair> nameFunctions(ModuleOp module) {
  NamedFunctions found;
  collectFunctions(module, {}, found);
  llvm::StringMap<unsigned> counts;
  for (const auto &[function, names] : found)
    ++counts[names.plain];

  std::vector<FunctionPair> pairs;
  llvm::StringSet<> taken;
  for (const auto &[function, names] : found) {
    std::string name = names.plain;
    if (counts[name] > 1) {
      name = names.quoted;
      for (unsigned n = 2;
           counts.lookup(name) == 1 || !taken.insert(name).second; ++n)
        name = names.quoted + "#" + std::to_string(n);
    }
    pairs.push_back({name, function, nullptr});
  }
  return pairs;
}

//===----------------------------------------------------------------------===//
// Internal functions
//===----------------------------------------------------------------------===//

/// Whether the op names a function only to call it.
static bool onlyCalls(Operation *op) {
  return isa<func::CallOp>(op) ||
         (isa<func::ConstantOp>(op) &&
          llvm::all_of(op->getUses(), [](OpOperand &use) {
            return isa<func::CallIndirectOp>(use.getOwner()) &&
                   use.getOperandNumber() == 0;
          }));
}

/// A hidden function is left out only if a function that is validated calls it
/// and its address is not taken, or if `after` has nothing to compare it with.
static void markInternal(ModuleOp module, MutableArrayRef<FunctionPair> pairs) {
  llvm::DenseMap<Operation *, SmallVector<Operation *>> callees;
  llvm::DenseSet<Operation *> escaping;
  SymbolTableCollection tables;
  module.walk([&](Operation *op) {
    op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr name) {
      Operation *from = op == module ? op : op->getParentOp();
      Operation *target = tables.lookupNearestSymbolFrom(from, name);
      if (onlyCalls(op))
        callees[op->getParentOfType<FunctionOpInterface>()].push_back(target);
      else
        escaping.insert(target);
      return WalkResult::skip();
    });
  });

  llvm::DenseSet<Operation *> covered;
  auto coverCalleesOf = [&](Operation *root) {
    for (SmallVector<Operation *> pending{root}; !pending.empty();)
      for (Operation *callee : callees.lookup(pending.pop_back_val()))
        if (callee && callee != root && covered.insert(callee).second)
          pending.push_back(callee);
  };
  auto isComparable = [](const FunctionPair &pair) {
    return pair.after && !findMismatch(pair.before, pair.after);
  };
  auto isOpen = [&](const FunctionPair &pair) {
    return isExported(pair.before) ||
           (escaping.contains(pair.before) && isComparable(pair));
  };
  for (const FunctionPair &pair : pairs)
    if (isOpen(pair))
      coverCalleesOf(pair.before);
  for (const FunctionPair &pair : pairs)
    if (!covered.contains(pair.before) && isComparable(pair))
      coverCalleesOf(pair.before);
  for (FunctionPair &pair : pairs)
    pair.isInternal =
        !isOpen(pair) && (covered.contains(pair.before) || !isComparable(pair));
}

std::vector<FunctionPair> pairFunctions(ModuleOp before, ModuleOp after) {
  Namesakes namesakes;
  matchMembers(before, after, namesakes);
  std::vector<FunctionPair> pairs = nameFunctions(before);
  for (FunctionPair &pair : pairs)
    pair.after =
        cast_if_present<FunctionOpInterface>(namesakes.lookup(pair.before));
  markInternal(before, pairs);
  return pairs;
}

std::optional<FunctionResult> compareStructure(const FunctionPair &pair) {
  // The sides of a rule may differ in their variables alone, and their types
  // matter only inside its guard.
  if (pair.variables)
    return std::nullopt;
  FunctionOpInterface before = pair.before, after = pair.after;
  FunctionResult result;
  result.name = pair.name;
  auto unsupported = [&](const Note &note) {
    result.verdict = Verdict::Unsupported;
    result.reason = note.message;
    result.notes.push_back(note);
    return result;
  };

  std::optional<std::string> reason;
  if (!after || after.isExternal()) {
    reason = "`after` does not define this function";
  } else if (isExported(before) && !isExported(after)) {
    reason = after.isPublic()
                 ? "a module around this function is no longer public"
                 : "this function is no longer public";
  } else if (areIdentical(before, after)) {
    result.verdict = Verdict::Unchanged;
    return result;
  } else if (!isa<func::FuncOp>(before) || !isa<func::FuncOp>(after)) {
    Operation *other = isa<func::FuncOp>(before) ? after : before;
    return unsupported(
        {other->getLoc(),
         ("the op '" + other->getName().getStringRef() + "' has no semantics")
             .str()});
  } else {
    reason = findMismatch(before, after);
  }
  if (!reason) {
    std::optional<Note> claim = findNewClaim(before, after);
    return claim ? std::optional(unsupported(*claim)) : std::nullopt;
  }

  result.verdict = Verdict::Refuted;
  result.reason = *reason;
  result.counterexample.emplace().kind = Mismatch::Signature;
  result.severity = Severity::Signature;
  result.notes.emplace_back(before.getLoc(), "`before` defines it here");
  if (after)
    result.notes.emplace_back(after.getLoc(), "`after` declares it here");
  return result;
}

} // namespace tosatv

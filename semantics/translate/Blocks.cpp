// Regions of several blocks.
//
// Running a block also runs the blocks that it dominates, each one once, and
// gives the ways out of them all. The invariant is that a run which ends takes
// exactly one of those exits. In
//
//   ^a: cond_br %p, ^b, ^c    ^b: br ^c    ^c: return
//
// the exits of ^a lead to ^b if p, and else to ^c. That of ^b then merges with
// the second, which is the only one left, so ^c runs under no condition.
//
// A loop is a while loop over its header's arguments, which goes on if the exit
// leads back to the header. Its last pass is run again, for the other exits.

#include "semantics/translate/OpTable.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

constexpr StringLiteral fitsItsType = "a value must fit its type";

class Translator::Blocks {
public:
  Blocks(Translator &b, Region &region);

  Objects run(ArrayRef<Object> arguments);

private:
  struct Exit {
    /// Null if it leaves the region.
    Block *target;
    Term when;
    Objects values;
    /// By buffer. One that only other paths allocate has no terms.
    SmallVector<Terms> memory;
  };
  using Exits = SmallVector<Exit, 2>;

  /// The innermost loop that is being run.
  struct Scope {
    CFGLoop *loop = nullptr;
    /// In its last pass: its blocks from which it can still be left.
    const llvm::SetVector<Block *> *waysOut = nullptr;
  };

  Exits runFrom(Block *block, ArrayRef<Object> arguments);
  Exits runAlone(Block *block, ArrayRef<Object> arguments);
  Exits runLoop(CFGLoop *loop, ArrayRef<Object> inits);
  Exits follow(Block *dominator, Exits first);
  void add(Exits &exits, Exit exit);
  SmallVector<Terms> saveMemory();
  void restoreMemory(ArrayRef<Terms> state);

  Translator &b;
  Region &region;
  DominanceInfo dominance;
  CFGLoopInfo loops;
  /// The place of each block in reverse post-order.
  llvm::DenseMap<Block *, size_t> order;
  Scope scope;
  /// The buffers that the current path has not allocated.
  llvm::BitVector absent;
};

Translator::Blocks::Blocks(Translator &b, Region &region)
    : b(b), region(region), loops(dominance.getDomTree(&region)) {
  for (Block *block : llvm::ReversePostOrderTraversal(&region.front())) {
    order.try_emplace(block, order.size());
    b.at(&block->back());
    for (Block *next : block->getSuccessors())
      if (order.contains(next) && !dominance.dominates(next, block))
        b.unsupported("an irreducible loop, which has more than one entry,");
  }
}

SmallVector<Terms> Translator::Blocks::saveMemory() {
  SmallVector<Terms> state(b.memory.size());
  absent.resize(state.size());
  for (unsigned number : b.memory.allBuffers())
    if (!absent[number])
      state[number] = b.memory.save(number, /*withLifetimes=*/true);
  return state;
}

void Translator::Blocks::restoreMemory(ArrayRef<Terms> state) {
  absent.resize(b.memory.size());
  for (unsigned number : b.memory.allBuffers()) {
    absent[number] = number >= state.size() || state[number].empty();
    if (!absent[number])
      b.memory.restore(number, /*withLifetimes=*/true, state[number]);
  }
}

/// Exits to one target become one.
void Translator::Blocks::add(Exits &exits, Exit exit) {
  if (exit.when.isFalse() ||
      (scope.waysOut && exit.target && scope.loop->contains(exit.target) &&
       !scope.waysOut->contains(exit.target)))
    return;
  Exit *old = llvm::find_if(
      exits, [&](const Exit &other) { return other.target == exit.target; });
  if (old == exits.end())
    return exits.push_back(std::move(exit));

  old->values = b.join(exit.when, exit.values, old->values);
  size_t numBuffers = std::max(old->memory.size(), exit.memory.size());
  old->memory.resize(numBuffers);
  for (auto [kept, added] : llvm::zip(old->memory, exit.memory)) {
    for (auto [part, other] : llvm::zip(kept, added))
      part = merge(exit.when, other, part);
    if (kept.empty())
      kept = added;
  }
  old->when = orElse(exit.when, old->when);
}

Translator::Blocks::Exits
Translator::Blocks::runAlone(Block *block, ArrayRef<Object> arguments) {
  b.runOps(*block, arguments);
  Operation *last = &block->back();
  Exits exits;
  auto jump = [&](unsigned number, Term when) {
    ValueRange operands = cast<BranchOpInterface>(last)
                              .getSuccessorOperands(number)
                              .getForwardedOperands();
    add(exits, {last->getSuccessor(number), when, b[operands], saveMemory()});
  };
  StringRef role = "a branch condition";
  if (isa<cf::BranchOp>(last)) {
    jump(0, b.boolean(true));
  } else if (auto test = dyn_cast<cf::CondBranchOp>(last)) {
    Term condition = b.definite(b[test.getCondition()].data, role);
    jump(0, condition);
    jump(1, ~condition);
  } else if (auto cases = dyn_cast<cf::SwitchOp>(last)) {
    Term flag = b[cases.getFlag()].data, isOpen = b.boolean(true);
    for (unsigned number = 1; number < last->getNumSuccessors(); ++number) {
      APInt value = cases.getCaseValuesAttr().getValues<APInt>()[number - 1];
      Term matches = eq(b.definite(flag, role), value.getSExtValue());
      jump(number, isOpen & matches);
      isOpen = isOpen & ~matches;
    }
    jump(0, isOpen);
  } else {
    exits.push_back(
        {nullptr, b.boolean(true), b.operandsOfExit(last), saveMemory()});
  }
  return exits;
}

/// Runs each block of the scope that `dominator` dominates, and that the exits
/// lead to. In reverse post-order, each edge into a block is known in time.
Translator::Blocks::Exits Translator::Blocks::follow(Block *dominator,
                                                     Exits first) {
  Exits exits;
  for (Exit &exit : first)
    add(exits, std::move(exit));
  while (true) {
    if (exits.size() == 1)
      exits[0].when = b.boolean(true);
    Exit *next = nullptr;
    for (Exit &exit : exits)
      if (exit.target && dominance.properlyDominates(dominator, exit.target) &&
          (!scope.loop || scope.loop->contains(exit.target)) &&
          (!next || order[exit.target] < order[next->target]))
        next = &exit;
    if (!next)
      return exits;

    Exit taken = std::move(*next);
    exits.erase(next);
    restoreMemory(taken.memory);
    Exits further;
    auto goOn = [&] { further = runFrom(taken.target, taken.values); };
    if (taken.when.isTrue())
      goOn();
    else
      b.when(taken.when, goOn);
    for (Exit &exit : further) {
      exit.when = andAlso(taken.when, exit.when);
      add(exits, std::move(exit));
    }
  }
}

Translator::Blocks::Exits Translator::Blocks::runLoop(CFGLoop *loop,
                                                      ArrayRef<Object> inits) {
  Block *header = loop->getHeader();
  llvm::SaveAndRestore outer(scope, {loop});
  llvm::BitVector absentAtEntry = absent;
  auto runPass = [&](ArrayRef<Object> state) {
    absent = absentAtEntry;
    return follow(header, runAlone(header, state));
  };

  b.at(&header->back());
  Objects start;
  for (auto [argument, init] : llvm::zip_equal(header->getArguments(), inits))
    start.push_back(b.conform(init, argument.getType(), fitsItsType));
  Objects last =
      b.loopWhile(loop->getBlocks(), start, [&](ArrayRef<Object> state) {
        for (const Exit &exit : runPass(state))
          if (exit.target == header) {
            restoreMemory(exit.memory);
            return std::pair(exit.when, exit.values);
          }
        return std::pair(b.boolean(false), Objects(state));
      });

  SmallVector<Block *> exiting;
  loop->getExitingBlocks(exiting);
  llvm::SetVector<Block *> waysOut(llvm::from_range, exiting);
  for (size_t next = 0; next < waysOut.size(); ++next)
    if (waysOut[next] != header)
      waysOut.insert_range(waysOut[next]->getPredecessors());
  waysOut.remove(header);
  scope.waysOut = &waysOut;
  // The loop has already checked this pass.
  Exits exits;
  b.collectChecks([&] { exits = runPass(last); });
  return exits;
}

Translator::Blocks::Exits
Translator::Blocks::runFrom(Block *block, ArrayRef<Object> arguments) {
  return follow(block, loops.isLoopHeader(block)
                           ? runLoop(loops.getLoopFor(block), arguments)
                           : runAlone(block, arguments));
}

Objects Translator::Blocks::run(ArrayRef<Object> arguments) {
  Exits exits = runFrom(&region.front(), arguments);
  if (exits.empty())
    b.unsupported("a region that is never left");
  restoreMemory(exits[0].memory);
  return exits[0].values;
}

void Translator::runOps(Block &block, ArrayRef<Object> arguments) {
  for (auto [argument, object] : llvm::zip(block.getArguments(), arguments))
    bind(argument, conform(object, argument.getType(), fitsItsType));
  for (Operation &op : block.without_terminator())
    runOp(&op);
  at(&block.back());
}

Objects Translator::operandsOfExit(Operation *terminator) {
  if (!workspace.ops.find(terminator->getName().getStringRef()))
    unsupported("this terminator");
  return (*this)[terminator->getOperands()];
}

/// A tree of calls may have exponentially many paths to one callee. Its second
/// run on the same operands stands for the later ones, if it made nothing that
/// is a call's own. The first does not, so that `repeated` gets its floats.
Objects Translator::follow(Operation *call, func::FuncOp callee) {
  Objects operands = (*this)[call->getOperands()];
  auto runBody = [&] {
    calls.push_back(call);
    llvm::scope_exit leave([&] { calls.pop_back(); });
    return run(callee.getBody(), operands);
  };
  if (memory.size() > 0)
    return runBody();
  SmallVector<unsigned> key;
  for (const Object &operand : operands) {
    key.append({operand.data ? operand.data.id() : ~0U,
                static_cast<unsigned>(operand.shape.size())});
    for (Term size : operand.shape)
      key.push_back(size.id());
  }
  auto [entry, isFirst] = outcomes.try_emplace({callee, key});
  if (isFirst)
    return runBody();

  std::optional<Outcome> outcome = entry->second;
  if (!outcome) {
    std::pair made(numFreshNames, workspace.symbols.size());
    size_t firstOwn = context.size();
    Objects results;
    llvm::SetVector<Term> own(llvm::from_range,
                              collectChecks([&] { results = runBody(); }));
    outcome = {results, std::vector(own.begin(), own.end())};
    if (made == std::pair(numFreshNames, workspace.symbols.size()) &&
        memory.size() == 0 && program.looseOps.empty()) {
      entry->second = outcome;
      std::vector<Term> roots = outcome->checks;
      for (const Object &result : results)
        if (result.data)
          roots.push_back(result.data);
      for (Term part :
           postOrder(roots, [&](Term term) { return term.id() >= firstOwn; }))
        if (part.id() >= firstOwn && part.sort().isFloat())
          program.repeated.insert(part);
    }
  }
  for (Term status : outcome->checks)
    check(status);
  return outcome->results;
}

Objects Translator::run(Region &region, ArrayRef<Object> arguments) {
  llvm::SaveAndRestore caller(current);
  if (region.empty())
    return {};
  if (Operation *parent = region.getParentOp();
      isa<func::FuncOp>(parent) && enteredFunctions.insert(parent).second)
    workspace.ops.checkAttributes(parent);
  activeRegions.insert(&region);
  llvm::scope_exit leave([&] { activeRegions.erase(&region); });

  size_t firstOwn = memory.size();
  Objects results;
  if (region.hasOneBlock()) {
    runOps(region.front(), arguments);
    results = operandsOfExit(current);
  } else {
    results = Blocks(*this, region).run(arguments);
  }
  if (region.getParentOp()->hasTrait<OpTrait::AutomaticAllocationScope>())
    memory.leaveFrame(firstOwn);
  return results;
}

} // namespace tosatv

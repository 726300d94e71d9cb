#include "validator/normal/TermFacts.h"

#include "validator/normal/Binders.h"

namespace tosatv {

TermFacts::Info TermFacts::of(Term term) {
  if (term.id() >= known.size())
    known.resize(2 * term.context().size());
  if (!known[term.id()])
    known[term.id()] = compute(term);
  return *known[term.id()];
}

TermFacts::Info TermFacts::compute(Term term) {
  Info info;
  bool isLeaf = term.is(Op::Var) || term.is(Op::Symbol);
  for (Term operand : isLeaf ? ArrayRef<Term>() : term.operands()) {
    Info inner = of(operand);
    info.inputs |= inner.inputs;
    if (!term.is(Op::Read) || !operand.sort().isTensor())
      info.numComputedReads =
          llvm::SaturatingAdd(info.numComputedReads, inner.numComputedReads);
    info.loopDepth = std::max(info.loopDepth, inner.loopDepth);
    info.weight = std::min(info.weight + inner.weight, 1U << 30);
    info.level = std::max(info.level, inner.level);
    info.indexOnly &= inner.indexOnly;
    info.inputFree &= inner.inputFree;
    info.hasLoopTensor |= inner.hasLoopTensor;
  }
  if (isLeaf || term.is(Op::Read) || term.is(Op::Opaque) || isBinder(term.op()))
    info.indexOnly = isLeaf && term.sort().isIndex();
  if (term.is(Op::Symbol) || term.is(Op::Opaque) || term.is(Op::Loose))
    info.inputFree = false;
  if (term.is(Op::Symbol) && term.sort().isTensor())
    info.inputs = uint64_t(1) << term.payload() % 64;
  if (term.is(Op::Read) && !term[0].is(Op::Symbol) && !term[0].is(Op::Table))
    info.numComputedReads =
        llvm::SaturatingAdd<uint64_t>(info.numComputedReads, 1);
  info.hasLoopTensor |= term.is(Op::Var) && term.sort().isTensor();
  info.loopDepth += isLoop(term.op());
  if (isBinder(term.op())) {
    // Renaming may have simplified away what gave the binder its level.
    unsigned level = info.level + 1U;
    for (Term variable : boundVars(term))
      level = std::max(level, Binders::levelOf(variable));
    info.level = term.isClosed() ? 0 : level;
    info.weight = term.isClosed() ? 1 : info.weight;
  }
  return info;
}

} // namespace tosatv

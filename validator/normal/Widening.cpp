#include "validator/normal/Widening.h"

#include "validator/normal/Rewriter.h"

namespace tosatv {

bool keepsReads(Simplifier &context, Term whole, ArrayRef<Term> parts) {
  uint64_t total = 0;
  for (Term part : parts)
    total = llvm::SaturatingAdd(total, context.numComputedReads(part));
  return total != UINT64_MAX && total == context.numComputedReads(whole);
}

bool keepsReadsAt(Simplifier &context, Term term, Term variable, Term value) {
  auto mayChange = [&](Term part) {
    return part.uses(variable) && context.numComputedReads(part) > 0;
  };
  // In the whole alone, a read that is copied could make up for one that goes.
  Rewriter at(context, variable, value);
  return llvm::all_of(postOrder(term, mayChange), [&](Term part) {
    return !mayChange(part) || isLoop(part.op()) ||
           keepsReads(context, at(part), part);
  });
}

} // namespace tosatv

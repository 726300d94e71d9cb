#include "validator/normal/Journal.h"

#include "semantics/term/Arithmetic.h"

namespace tosatv {

ArrayRef<RewriteInfo> allRewrites() {
  static constexpr std::array rewrites = std::to_array<RewriteInfo>({
#define REWRITE(name, kind, statement)                                         \
  {Rewrite::name, RewriteInfo::kind, #name, statement},
#include "validator/normal/Rewrites.def"
  });
  return rewrites;
}

void Journal::add(ProofStep step) {
  uint64_t hash = scramble(step.from.id()) + (step.to ? step.to.id() + 1 : 0);
  for (Term premise : step.premises)
    hash = scramble(hash) + premise.id();
  if (!seen.insert(scramble(hash) >> 1).second)
    return;

  SmallVector<Rewrite, 2> distinct;
  for (Rewrite rule : llvm::reverse(step.rules))
    if (!llvm::is_contained(distinct, rule)) {
      distinct.insert(distinct.begin(), rule);
      ++uses[static_cast<size_t>(rule)];
    }
  step.rules = distinct;
  constexpr size_t maxSteps = 1 << 20;
  if (steps.size() < maxSteps)
    steps.push_back(std::move(step));
  else
    ++numDropped;
}

} // namespace tosatv

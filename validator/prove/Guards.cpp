#include "validator/prove/Guards.h"

#include "semantics/term/Builder.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Unknowns.h"

namespace tosatv {

void Guards::collect() {
  known[root] = {};
  std::vector<Term> scalars = scalarsUnder(root);
  for (Term term : llvm::reverse(scalars))
    for (auto [place, operand] : llvm::enumerate(term.operands())) {
      Terms guards = known.lookup(term);
      if (term.is(Op::Select) && place > 0)
        guards.append(Simplifier::conjuncts(place == 1 ? term[0] : ~term[0]));
      // Two reads must not each excuse the other.
      if (term.sort().isBool() && (term.is(Op::And) || term.is(Op::Or)))
        llvm::copy_if(Simplifier::conjuncts(term.is(Op::And)
                                                ? term[1 - place]
                                                : ~term[1 - place]),
                      std::back_inserter(guards),
                      [&](Term part) { return context.isIndexOnly(part); });
      if (auto [old, isNew] = known.try_emplace(operand, guards); !isNew)
        llvm::erase_if(old->second, [&](Term guard) {
          return !llvm::is_contained(guards, guard);
        });
    }
}

bool Guards::keepInside(Term read, Term part) {
  Term inside =
      inBounds(context, read.operands().drop_front(), Binder(read[0]).bounds);
  if (inside.isTrue())
    return true;
  if (known.empty())
    collect();
  Terms guards = known.lookup(part);
  Term given = context.boolean(true);
  for (Term guard : guards)
    given = given & guard;
  return llvm::all_of(Simplifier::conjuncts(inside), [&](Term bound) {
    return llvm::is_contained(guards, bound) || (given & ~bound).isFalse() ||
           prover.prove(implies(given, bound));
  });
}

} // namespace tosatv

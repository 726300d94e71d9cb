#include "validator/prove/Guards.h"

#include "semantics/term/Builder.h"
#include "validator/prove/Prover.h"
#include "validator/prove/Unknowns.h"

namespace tosatv {

void Guards::collect() {
  for (Term root : roots)
    known[root] = {};
  std::vector<Term> scalars = scalarsUnder(roots);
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

static Term isInside(Term tensor, ArrayRef<Term> index) {
  if (tensor.is(Op::Select))
    return select(tensor[0], isInside(tensor[1], index),
                  isInside(tensor[2], index));
  return tensor.is(Op::Map) || tensor.is(Op::Named)
             ? inBounds(tensor.context(), index, Binder(tensor).bounds)
             : tensor.context().boolean(true);
}

bool Guards::keepInside(Term read, Term tensor) {
  Term inside = isInside(tensor, read.operands().drop_front());
  if (inside.isTrue())
    return true;
  if (known.empty())
    collect();
  Terms guards = known.lookup(read);
  Term given = context.boolean(true);
  for (Term guard : guards)
    given = given & guard;
  return llvm::all_of(Simplifier::conjuncts(inside), [&](Term part) {
    return llvm::is_contained(guards, part) || (given & ~part).isFalse() ||
           prover.prove(implies(given, part));
  });
}

} // namespace tosatv

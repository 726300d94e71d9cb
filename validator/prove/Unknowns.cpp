#include "validator/prove/Unknowns.h"

namespace tosatv {

std::vector<Term> scalarsUnder(ArrayRef<Term> roots) {
  std::vector<Term> terms = postOrder(roots, [](Term term) {
    return !term.sort().isTensor() &&
           (isStrict(term.op()) || term.is(Op::Select) || term.is(Op::Read) ||
            term.is(Op::Var));
  });
  llvm::erase_if(terms, [](Term term) { return term.sort().isTensor(); });
  return terms;
}

bool isUnknown(Term term) {
  Term source = sourceOf(term);
  return !term.sort().isTensor() &&
         (source.is(Op::Named) || source.is(Op::Result) ||
          source.is(Op::Opaque));
}

Terms unknownsUnder(Term term) {
  Terms unknowns;
  llvm::copy_if(scalarsUnder(term), std::back_inserter(unknowns), isUnknown);
  return unknowns;
}

} // namespace tosatv

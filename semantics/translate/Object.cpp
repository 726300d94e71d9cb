#include "semantics/translate/Object.h"

namespace tosatv {

Layout Layout::rowMajor(Context &context, Indices shape) {
  Layout layout{context.index(0), {}};
  for (size_t d = 0; d < shape.size(); ++d)
    layout.strides.push_back(product(context, shape.drop_front(d + 1)));
  return layout;
}

Term Layout::addressOf(Indices index) const {
  Term address = offset;
  for (auto [i, stride] : llvm::zip_equal(index, strides))
    if (!i.isValue(0))
      address = address + i * stride;
  return address;
}

Term merge(Term condition, Term then, Term otherwise) {
  return then == otherwise ? then : select(condition, then, otherwise);
}

Term andAlso(Term x, Term y) {
  return y.isFalse() ? y : y.isTrue() ? x : select(x, y, like(x, 0));
}

Term orElse(Term x, Term y) {
  return y.isTrue() ? y : y.isFalse() ? x : select(x, like(x, 1), y);
}

Object merge(Term condition, Object then, const Object &otherwise) {
  auto mergeAll = [&](Terms &terms, ArrayRef<Term> others) {
    for (auto [term, other] : llvm::zip_equal(terms, others))
      term = merge(condition, term, other);
  };
  auto join = [&](auto all, const auto &others) {
    for (auto &one : all)
      one.when = andAlso(condition, one.when);
    for (auto other : others) {
      other.when = andAlso(~condition, other.when);
      all.push_back(other);
    }
    return all;
  };
  mergeAll(then.shape, otherwise.shape);
  if (then.data)
    then.data = merge(condition, then.data, otherwise.data);
  then.homes = join(then.homes, otherwise.homes);
  if (!then.view)
    return then;
  then.layout.offset =
      merge(condition, then.layout.offset, otherwise.layout.offset);
  mergeAll(then.layout.strides, otherwise.layout.strides);
  if (then.view != otherwise.view)
    then.setTargets(join(*then.view, *otherwise.view));
  return then;
}

bool isNever(Term condition) {
  auto isLogic = [](Term term) {
    return term.is(Op::And) || term.is(Op::Or) || term.is(Op::Xor) ||
           term.is(Op::Select);
  };
  // A truth table over up to six atoms fits in a word.
  constexpr std::array<uint64_t, 6> columns{
      0xAAAAAAAAAAAAAAAA, 0xCCCCCCCCCCCCCCCC, 0xF0F0F0F0F0F0F0F0,
      0xFF00FF00FF00FF00, 0xFFFF0000FFFF0000, 0xFFFFFFFF00000000};
  llvm::DenseMap<Term, uint64_t> tables;
  size_t numAtoms = 0;
  for (Term term : postOrder(condition, isLogic)) {
    uint64_t table = term.isTrue() ? ~uint64_t(0) : 0;
    if (term.is(Op::Select)) {
      uint64_t chooses = tables[term[0]];
      table = (chooses & tables[term[1]]) | (~chooses & tables[term[2]]);
    } else if (isLogic(term)) {
      uint64_t x = tables[term[0]], y = tables[term[1]];
      table = term.is(Op::And) ? x & y : term.is(Op::Or) ? x | y : x ^ y;
    } else if (!term.isConst()) {
      if (numAtoms == columns.size())
        return false;
      table = columns[numAtoms++];
    }
    tables[term] = table;
  }
  return tables[condition] == 0;
}

} // namespace tosatv

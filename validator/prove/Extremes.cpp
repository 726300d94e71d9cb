#include "validator/prove/Extremes.h"

#include "llvm/ADT/MapVector.h"

namespace tosatv {

/// Each operand of an extreme, and where it takes part.
using Members = llvm::MapVector<Term, Term>;

/// Empty if `root` has no `op`.
static Members membersOf(Simplifier &context, Op op, Term root) {
  auto isInner = [&](Term term) {
    return term.is(op) || (term.is(Op::Select) && context.isIndexOnly(term[0]));
  };
  std::vector<Term> parts = postOrder(root, [&](Term term) {
    return term.sort() == root.sort() && isInner(term);
  });
  if (llvm::none_of(parts, [&](Term part) {
        return part.is(op) && part.sort() == root.sort();
      }))
    return {};
  TermMap reached{{root, context.boolean(true)}};
  auto reach = [&](Term term, Term where) {
    reached[term] = reached.lookup_or(term, context.boolean(false)) | where;
  };
  Members members;
  for (Term part : llvm::reverse(parts)) {
    Term where = reached.lookup(part);
    if (!where)
      continue;
    if (!isInner(part)) {
      members[part] = where;
    } else if (part.is(op)) {
      reach(part[0], where);
      reach(part[1], where);
    } else {
      reach(part[1], where & part[0]);
      reach(part[2], where & ~part[0]);
    }
  }
  return members;
}

/// Where `members` has `wanted`, or a constant that outdoes it.
static Term covers(Op op, const Members &members, Term wanted) {
  Term where = wanted.context().boolean(false);
  for (auto [member, applies] : members)
    if (member == wanted || (member.isConst() && wanted.isConst() &&
                             apply(op, member, wanted) == member))
      where = where | applies;
  return where;
}

bool isExtremeFold(Term term) {
  if (!term.is(Op::Result) || !term.sort().isFloat())
    return false;
  Term step = Binder(term[0]).steps[term.payload()];
  return llvm::any_of(
      postOrder(step, [](Term part) { return part.is(Op::Select); }),
      [&](Term part) {
        return part.sort() == term.sort() &&
               (part.is(Op::Max) || part.is(Op::Min));
      });
}

Term claimSameExtreme(Simplifier &context, Term a, Term b) {
  // Indices have ranges and a decision procedure of their own.
  if (a.sort().isIndex() || a.sort().isBool())
    return {};
  for (Op op : {Op::Max, Op::Min}) {
    Members first = membersOf(context, op, a),
            second = membersOf(context, op, b);
    Term claim = context.boolean(!first.empty() && !second.empty());
    for (auto [own, other] : {std::pair(&first, &second), {&second, &first}})
      for (auto [member, applies] : *own)
        claim = claim & implies(applies, covers(op, *other, member));
    if (!claim.isFalse())
      return claim;
  }
  return {};
}

} // namespace tosatv

#include "validator/audit/Lemma.h"

#include "validator/audit/Interpreter.h"

#include <queue>

namespace tosatv::audit {

uint64_t Lemma::hash() const {
  Point parts{from.id(), to ? to.id() + 1 : 0, range.low, range.high,
              isSymmetric};
  for (Term premise : premises)
    parts.push_back(premise.id());
  return hashOf(0, parts);
}

Term LemmaContext::leaf(unsigned number, Sort sort, Interval range) {
  Term &symbol = leaves[{number, sort.key(), range.low, range.high}];
  if (!symbol) {
    symbol = intern(Op::Symbol, sort, {}, ranges.size());
    ranges.push_back(range);
  }
  return symbol;
}

Interval LemmaContext::rangeOf(Term leaf) const {
  return leaf.is(Op::Symbol) ? ranges[leaf.payload()]
                             : Interval::of(leaf.sort());
}

Term LemmaContext::isWithin(Term value, Interval range) {
  auto number = [&](Wide wide) {
    if (wide == static_cast<int64_t>(wide))
      return like(value, static_cast<int64_t>(wide));
    constexpr int64_t unit = int64_t(1) << 62;
    return index(static_cast<int64_t>(wide / unit)) * unit +
           static_cast<int64_t>(wide % unit);
  };
  Interval all = Interval::of(value.sort());
  return (range.low > all.low ? value >= number(range.low) : boolean(true)) &
         (range.high < all.high ? value <= number(range.high) : boolean(true));
}

static bool isInput(Term term) {
  return term.is(Op::Symbol) || term.is(Op::Var);
}

/// Whether a term may take long to compute, or is large.
static bool isHeavy(Term term) {
  return isBinder(term.op()) || term.is(Op::Result) || term.is(Op::Table);
}

Cut::Cut(const Journal &journal, const ProofStep &step, LemmaContext &context)
    : journal(journal), step(step), context(context),
      hasPremises(step.premises.empty() && journal.limits.empty()) {
  for (Rewrite rule : step.rules)
    kind = std::max(kind, infoOf(rule).kind);
  mustOpen.insert(step.from);
  // Such a step is about the tensor that it reads.
  if (kind == RewriteInfo::Map && step.from.is(Op::Read))
    mustOpen.insert(step.from[0]);
  restate();
}

/// What a proof has shown the named map `term` to be, if this step may use it.
Term Cut::lemmaOf(Term term) const {
  return kind == RewriteInfo::Proof ? journal.lemmas.lookup(term) : Term();
}

bool Cut::shouldOpen(Term term, unsigned sides, size_t numOpened) const {
  if (isInput(term) || term.isConst() || isLoop(term.op()) ||
      mustOpen.contains(term) || lemmaOf(term) ||
      (opensBinders && !term.isClosed()))
    return true;
  // Only a rule about binders makes or changes one.
  if (isHeavy(term))
    return kind > RewriteInfo::Range && sides != Both &&
           (!term.isClosed() || numOpened < 8) &&
           (sides == To || !term.is(Op::Named));
  // Rules know how indices are related, beyond their ranges.
  constexpr size_t firstLimit = 48;
  return numOpened < firstLimit << 2 * round &&
         (sides != Both || term.sort().isIndex() || round > 1);
}

/// Finds what to cut off. Users come before their operands, so each term is met
/// when its sides are known. Gives false if it has to start again.
bool Cut::traverse() {
  llvm::DenseMap<Term, unsigned> sidesOf;
  std::priority_queue<Term, std::vector<Term>, decltype(&byId)> pending(byId);
  auto reach = [&](Term term, unsigned sides) {
    auto [entry, isNew] = sidesOf.try_emplace(term, 0);
    entry->second |= sides;
    if (isNew)
      pending.push(term);
  };
  // A range is claimed of a term from those of its operands.
  reach(step.from, step.to ? From : Both);
  if (step.to)
    reach(step.to, To);
  for (Term premise : hasPremises ? ArrayRef(step.premises) : ArrayRef<Term>())
    reach(premise, To);

  cutOff.clear();
  for (size_t numOpened = 0; !pending.empty(); ++cost) {
    Term term = pending.top();
    pending.pop();
    unsigned sides = sidesOf[term];
    if (!shouldOpen(term, sides, numOpened)) {
      cutOff[term] = sides;
      continue;
    }
    if (isBinder(term.op()) && !std::exchange(opensBinders, true))
      return false;
    numOpened += !opensBinders || term.isClosed();
    Term lemma = lemmaOf(term);
    for (Term operand : term.operands().drop_back(lemma ? 1 : 0))
      reach(operand, sides);
    if (lemma)
      reach(lemma, sides);
  }
  return true;
}

Term Cut::copy(Term term) {
  if (Term known = copies.lookup(term))
    return known;
  Sort sort = term.sort();
  Term result;
  if (cutOff.contains(term) || term.is(Op::Symbol) ||
      (term.is(Op::Var) && term.operands().size() == 2)) {
    Interval range = journal.ranges.lookup_or(
        term, isInput(term) && term.operands().size() == 2
                  ? Interval{term[0].value(), term[1].value()}
                  : Interval::of(sort));
    result = context.leaf(numLeaves++, sort, range);
  } else {
    Term lemma = lemmaOf(term);
    Terms operands;
    for (Term operand : term.operands().drop_back(lemma ? 1 : 0))
      operands.push_back(copy(operand));
    if (lemma)
      operands.push_back(copy(lemma));
    result = context.intern(term.op(), sort, operands,
                            term.is(Op::Var) ? numLeaves++ : term.payload());
  }
  return copies[term] = result;
}

/// A limit bears on the lemma if that has all of its symbols.
void Cut::addLimits() {
  for (auto [product, range] : journal.limits)
    if (llvm::all_of(postOrder(product), [&](Term part) {
          return !part.is(Op::Symbol) || copies.contains(part);
        }))
      current.premises.push_back(context.isWithin(copy(product), range));
}

void Cut::restate() {
  while (!traverse())
    ;
  copies.clear();
  numLeaves = 0;
  current = {copy(step.from),
             step.to ? copy(step.to) : Term(),
             step.range,
             {},
             kind == RewriteInfo::Proof,
             opensBinders};
  if (!hasPremises)
    return;
  for (Term premise : step.premises)
    current.premises.push_back(copy(premise));
  addLimits();
}

bool Cut::isSealed(Term term) const {
  // A rule that brings in a name has made it.
  return term.is(Op::Named) && !journal.unfolded.contains(term) &&
         (kind == RewriteInfo::Proof || cutOff.lookup(term) != To);
}

bool Cut::isSealed() const {
  return hasPremises && llvm::all_of(llvm::make_first_range(cutOff),
                                     [&](Term term) { return isSealed(term); });
}

void Cut::widen() {
  ++round;
  // Opening what both sides share multiplies the cost of folds over folds.
  auto urgencyOf = [&](Term term, unsigned sides) {
    return isSealed(term) ? 0 : isHeavy(term) && sides == Both ? 1 : 2;
  };
  int most = std::exchange(hasPremises, true) ? 0 : 2;
  for (auto [term, sides] : cutOff)
    most = std::max(most, urgencyOf(term, sides));
  for (auto [term, sides] : cutOff)
    if (urgencyOf(term, sides) == most)
      mustOpen.insert(term);
  restate();
}

} // namespace tosatv::audit

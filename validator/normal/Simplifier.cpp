#include "validator/normal/Simplifier.h"

#include "semantics/term/Arithmetic.h"

#include <stdexcept>

namespace tosatv {

Simplifier::Info Simplifier::infoOf(Term term) {
  if (term.id() >= infos.size())
    infos.resize(2 * size());
  if (infos[term.id()].known)
    return infos[term.id()];

  Info info;
  info.known = true;
  bool isLeaf = term.is(Op::Var) || term.is(Op::Symbol);
  for (Term operand : isLeaf ? ArrayRef<Term>() : term.operands()) {
    Info inner = infoOf(operand);
    info.inputs |= inner.inputs;
    info.loopDepth = std::max(info.loopDepth, inner.loopDepth);
    info.weight = std::min(info.weight + inner.weight, 1U << 30);
    info.level = std::max(info.level, inner.level);
    info.indexOnly &= inner.indexOnly;
    info.inputFree &= inner.inputFree;
  }
  if (isLeaf || term.is(Op::Read) || term.is(Op::Opaque) || isBinder(term.op()))
    info.indexOnly = isLeaf && term.sort().isIndex();
  if (term.is(Op::Symbol) || term.is(Op::Opaque) || term.is(Op::Loose))
    info.inputFree = false;
  if (term.is(Op::Symbol) && term.sort().isTensor())
    info.inputs = uint64_t(1) << term.payload() % 64;
  info.loopDepth += isLoop(term.op());
  if (isBinder(term.op())) {
    info.level = term.isClosed() ? 0 : info.level + 1;
    info.weight = term.isClosed() ? 1 : info.weight;
  }
  return infos[term.id()] = info;
}

Term Simplifier::ordered(Op op, Sort sort, Term a, Term b) {
  if (isCommutative(op) && (a.isConst() || (!b.isConst() && byId(b, a))))
    std::swap(a, b);
  return intern(op, sort, {a, b});
}

Term Simplifier::chain(Op op, Terms parts) {
  llvm::sort(parts, [](Term a, Term b) {
    return std::pair(a.isConst(), a.id()) < std::pair(b.isConst(), b.id());
  });
  Term result = parts[0];
  for (Term part : llvm::drop_begin(parts))
    result = intern(op, result.sort(), {result, part});
  return result;
}

void Simplifier::record(size_t start, Term from, Term to, Interval values) {
  if (from != to) {
    if (fired.size() == start)
      throw std::logic_error("a rewrite has no name");
    journal.add({{fired.begin() + start, fired.end()}, from, to, values});
  }
  fired.truncate(start);
}

Term Simplifier::build(Op op, Sort sort, ArrayRef<Term> operands,
                       uint64_t payload) {
  // This has a step of its own.
  if (op == Op::Read && operands[0].is(Op::Map))
    return instantiate(operands[0], operands.drop_front());
  size_t start = fired.size();
  Term result = rewrite(op, sort, operands, payload);
  record(start, intern(op, sort, operands, payload), result);
  return result;
}

Term Simplifier::rewrite(Op op, Sort sort, ArrayRef<Term> operands,
                         uint64_t payload) {
  if (op == Op::Quiet && operands[0].isConst() &&
      isNaN(sort, operands[0].payload()))
    return intern(op, sort, operands);
  if (Term folded = foldConstants(op, sort, operands, payload))
    return by(Rewrite::FoldConstants, folded);
  Term result = simplify(op, sort, operands, payload);
  if (!result)
    result = isCommutative(op) ? by(Rewrite::OrderOperands,
                                    ordered(op, sort, operands[0], operands[1]))
                               : intern(op, sort, operands, payload);
  if (sort.isIndex() && !result.isConst())
    if (Interval values = range(result);
        values.low == values.high && values.fits(Sort::integer(64)))
      return by(Rewrite::IndexOfOneValue,
                index(static_cast<int64_t>(values.low)));
  return result;
}

/// Gives null where no rule applies.
Term Simplifier::simplify(Op op, Sort sort, ArrayRef<Term> operands,
                          uint64_t payload) {
  if (op == Op::Select)
    return simplifySelect(operands[0], operands[1], operands[2]);
  if (op == Op::Read)
    return simplifyRead(operands);
  if (!isStrict(op) || op == Op::Loose)
    return {};
  Sort from = operands[0].sort();
  if (from.isIndex())
    return simplifyIndex(op, sort, operands);
  if (from.isBool() && operands.size() == 2)
    if (Term logic = simplifyLogic(op, operands[0], operands[1]))
      return logic;
  if (Term lifted = liftSelect(op, sort, operands, payload))
    return lifted;
  return from.isFloat() ? simplifyFloat(op, sort, operands, payload)
                        : simplifyInteger(op, sort, operands);
}

/// f(c ? x : k) is c ? f(x) : f(k). This folds f on a choice of two constants,
/// and on padding, and leaves other selects alone.
Term Simplifier::liftSelect(Op op, Sort sort, ArrayRef<Term> operands,
                            uint64_t payload) {
  auto varies = [](Term operand) { return !operand.isConst(); };
  const Term *choice = llvm::find_if(operands, varies);
  if (llvm::count_if(operands, varies) != 1 || !choice->is(Op::Select) ||
      op == Op::Math || op == Op::Quiet)
    return {};
  Term condition = (*choice)[0], a = (*choice)[1], b = (*choice)[2];
  if (!(a.isConst() && b.isConst()) &&
      !((a.isConst() || b.isConst()) && isIndexOnly(condition)))
    return {};
  auto with = [&](Term arm) {
    Terms replaced(operands);
    replaced[choice - operands.begin()] = arm;
    return build(op, sort, replaced, payload);
  };
  return by(Rewrite::LiftSelect, select(condition, with(a), with(b)));
}

Term Simplifier::simplifyRead(ArrayRef<Term> operands) {
  Term tensor = operands[0];
  ArrayRef<Term> index = operands.drop_front();
  Sort element = tensor.sort().element();
  if (!tensor.is(Op::Select))
    return by(Rewrite::ReadOfConstant,
              Context::build(Op::Read, element, operands, 0));
  Term key = intern(Op::Read, element, operands),
       value = inlinedReads.lookup(key);
  if (!value) {
    value = select(tensor[0], read(tensor[1], index), read(tensor[2], index));
    inlinedReads[key] = value;
  }
  return by(Rewrite::ReadOfSelect, value);
}

} // namespace tosatv

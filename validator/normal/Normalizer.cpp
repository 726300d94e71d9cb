#include "validator/normal/Normalizer.h"

#include "semantics/term/FastMath.h"

#include "llvm/Support/SaveAndRestore.h"

namespace tosatv {

static Term filled(Term element, Sort like) {
  return like.isTensor() ? splat(element, like.rank) : element;
}

Normal Normalizer::defined(Term value) {
  return {value, filled(context.boolean(false), value.sort())};
}

Normal Normalizer::operator()(Term plain) {
  if (Normal known = memo.tableFor(plain).lookup(plain); known.value)
    return known;
  // A function's own reads past the end do not matter, whatever they become.
  llvm::SaveAndRestore exposures(context.numExposures);
  Normal normal = translate(plain);
  // A guard that is poison has a check of its own.
  if (plain.sort() == Sort::status())
    normal = defined(normal.value | normal.poison);
  return memo.tableFor(plain)[plain] = normal;
}

Normal Normalizer::translate(Term plain) {
  if (Term cut = options.cuts.lookup(plain))
    return defined(cut);
  Sort sort = plain.sort();
  switch (plain.op()) {
  case Op::Const:
    return defined(sort == Sort::status()
                       ? context.boolean(plain.payload() == 0)
                       : context.bits(sort, plain.payload()));
  case Op::Symbol:
    return defined(options.symbols[plain.payload()]);
  case Op::Poison:
    return {context.bits(sort, 0), context.boolean(true)};
  case Op::IsPoison:
    return defined((*this)(plain[0]).poison);
  case Op::Require: {
    if (options.onlyRule && options.onlyRule != plain.payload())
      return defined(context.boolean(true));
    // Whether a check on poison passes is left open, alike for both programs.
    auto [holds, poison] = (*this)(plain[0]);
    Term passes = context.intern(Op::Opaque, Sort::boolean(), {}, ~uint64_t(0));
    return defined((holds | poison) & implies(poison, passes));
  }
  case Op::Both:
    return defined((*this)(plain[0]).value & (*this)(plain[1]).value);
  case Op::Select: {
    Normal condition = (*this)(plain[0]);
    if (condition.value.isConst() && condition.poison.isFalse())
      return (*this)(plain[condition.value.isTrue() ? 1 : 2]);
    Normal a = (*this)(plain[1]), b = (*this)(plain[2]);
    // The value of poison is never looked at, so the other arm's will do.
    Term value = a.poison.isTrue() ? b.value
                 : b.poison.isTrue()
                     ? a.value
                     : select(condition.value, a.value, b.value);
    return {value, select(condition.poison, filled(context.boolean(true), sort),
                          select(condition.value, a.poison, b.poison))};
  }
  case Op::Splat: {
    Normal element = (*this)(plain[0]);
    return {filled(element.value, sort), filled(element.poison, sort)};
  }
  case Op::Map:
  case Op::All:
    return translateMap(plain);
  case Op::Result:
    return translateResult(plain);
  case Op::Table:
  case Op::Opaque: {
    Terms operands;
    for (Term operand : plain.operands())
      operands.append({(*this)(operand).value, (*this)(operand).poison});
    return defined(context.intern(plain.op(), sort, operands, plain.payload()));
  }
  default:
    break;
  }

  Terms operands;
  Term poison = context.boolean(false);
  for (Term operand : plain.operands()) {
    Normal normal = (*this)(operand);
    operands.push_back(normal.value);
    if (!operand.sort().isTensor() && !normal.poison.isFalse())
      poison = poison | normal.poison;
  }
  if (plain.is(Op::Read))
    poison = poison |
             read((*this)(plain[0]).poison, ArrayRef(operands).drop_front());
  if (plain.is(Op::Loose) && !options.keepsLoose)
    return {operands[0], poison};
  if (FastMath::of(plain).commutes && !options.keepsOperands)
    operands = {operands[0], min(operands[1], operands[2]),
                max(operands[1], operands[2])};
  if (plain.is(Op::Quiet) && !options.tracksNaNs)
    return {operands[0], poison};
  Term value = context.build(plain.op(), sort, operands, plain.payload());
  if (options.tracksNaNs && sort.isFloat() && scramblesNaN(plain.op()))
    value = apply(Op::Quiet, value);
  return {value, poison};
}

Normal Normalizer::translateMap(Term plain) {
  Binder source(plain), map(plain.op());
  for (Term bound : source.bounds)
    map.bounds.push_back((*this)(bound).value);
  map.indices = plain.isClosed() ? context.elementIndices(map.bounds)
                                 : context.indicesBelow(map.bounds);

  memo.push(source.indices);
  loops.push(source.indices);
  for (auto [variable, index] : llvm::zip_equal(source.indices, map.indices))
    memo.tableFor(variable)[variable] = defined(index);
  Normal element = (*this)(source.body);
  loops.pop();
  memo.pop();

  map.body = element.value;
  Term value = context.closeMap(map);
  if (element.poison.isFalse())
    return defined(value);
  map.body = element.poison;
  return {value, context.closeMap(map)};
}

Binder Normalizer::translateLoop(Term plain) {
  Binder source(plain), loop(plain.op());
  for (Term bound : source.bounds)
    loop.bounds.push_back((*this)(bound).value);
  loop.indices = context.indicesBelow(loop.bounds);
  for (Term init : source.inits)
    loop.inits.append({(*this)(init).value, (*this)(init).poison});
  // Semantics carries a tensor's sizes beside it only if they may change.
  bool keepsShape = llvm::none_of(
      source.inits, [](Term init) { return init.sort().isIndex(); });
  for (Term init : loop.inits)
    loop.accumulators.push_back(context.accumulator(init.sort(), keepsShape));

  memo.push(source.variables());
  loops.push(source.variables());
  for (auto [variable, index] : llvm::zip_equal(source.indices, loop.indices))
    memo.tableFor(variable)[variable] = defined(index);
  for (auto [i, variable] : llvm::enumerate(source.accumulators)) {
    const Terms &state =
        source.steps[i] == variable ? loop.inits : loop.accumulators;
    memo.tableFor(variable)[variable] = {state[2 * i], state[2 * i + 1]};
  }
  for (Term step : source.steps)
    loop.steps.append({(*this)(step).value, (*this)(step).poison});
  loop.body = (*this)(source.body).value;
  if (source.condition) {
    // The loop's check fails on poison, so it may as well stop at one from a
    // call. Each step then knows that there was none.
    Normal goesOn = (*this)(source.condition);
    loop.condition = goesOn.value;
    for (Term part : Simplifier::conjuncts(~goesOn.poison))
      if ((~part).is(Op::Opaque) && part.usesAny(loop.accumulators))
        loop.condition = loop.condition & part;
  }
  loops.pop();
  memo.pop();
  return loop;
}

/// The last state, and then the status.
Terms Normalizer::unrollWhile(const Binder &loop) {
  Terms state = loop.inits;
  Term status = context.boolean(true);
  for (unsigned trip = 0;; ++trip) {
    Rewriter now(context, loop.accumulators, state);
    Term goesOn = now(loop.condition);
    status = status & now(loop.body);
    if (trip == options.unroll || goesOn.isFalse()) {
      state.push_back(status & ~goesOn);
      return state;
    }
    for (auto [value, step] : llvm::zip_equal(state, loop.steps))
      value = select(goesOn, now(step), value);
  }
}

Normal Normalizer::translateResult(Term plain) {
  if (!loops.tableFor(plain).contains(plain[0])) {
    Binder loop = translateLoop(plain[0]);
    loops.tableFor(plain)[plain[0]] = std::move(loop);
  }
  Binder loop = loops.tableFor(plain)[plain[0]];
  Terms unrolled =
      loop.op == Op::While && options.unroll ? unrollWhile(loop) : Terms();
  auto result = [&](size_t number) {
    return unrolled.empty() ? context.closeLoop(loop, number)
                            : unrolled[number];
  };
  size_t number = 2 * plain.payload();
  if (number == loop.inits.size())
    return defined(result(number));
  return {result(number), result(number + 1)};
}

} // namespace tosatv

#include "semantics/translate/NaNBits.h"

namespace tosatv {

static bool holdsFloats(Term term) {
  return isLoop(term.op()) || term.sort().element().isFloat();
}

static bool makesNaN(Term term) {
  return term.sort().isFloat() && scramblesNaN(term.op());
}

Terms nanSourcesOf(const Tensor &value) {
  // An op wraps what it computes in only a few choices.
  constexpr size_t maxVisited = 32;
  Terms sources, pending;
  if (value.data &&
      llvm::all_of(value.shape, [](Term size) { return size.isValue(1); }))
    pending.push_back(value.data);
  for (size_t i = 0; i < std::min(pending.size(), maxVisited); ++i)
    if (Term term = pending[i]; makesNaN(term)) {
      if (!llvm::is_contained(sources, term))
        sources.push_back(term);
    } else if (term.is(Op::Select))
      pending.append({term[1], term[2]});
    else if (term.is(Op::Map) || term.is(Op::Splat) || term.is(Op::Neg) ||
             term.is(Op::Abs))
      pending.push_back(term.operands().back());
  return sources;
}

/// The floats whose bits may reach a bitcast, back to the ops that make them.
static std::vector<Term> inspectedFloats(ArrayRef<Term> all) {
  llvm::SetVector<Term> roots;
  for (Term term : all)
    if (term.is(Op::Bitcast) && term[0].sort().isFloat())
      roots.insert(term[0]);
  while (true) {
    std::vector<Term> reached = postOrder(roots.getArrayRef(), [](Term term) {
      return holdsFloats(term) && !makesNaN(term) && !term.is(Op::Opaque);
    });
    llvm::erase_if(reached, [](Term term) { return !holdsFloats(term); });
    // An accumulator holds what its loop computes.
    TermSet found(reached.begin(), reached.end());
    size_t count = roots.size();
    for (Term term : all)
      if (isLoop(term.op()) && llvm::any_of(boundVars(term), [&](Term var) {
            return found.contains(var);
          }))
        roots.insert(term);
    if (roots.size() == count)
      return reached;
  }
}

/// Whether `term` reads another element of an input for each value of `index`.
static bool followsInput(Term term, Term index, TermSet &tried) {
  auto passesOn = [](Term part) {
    return holdsFloats(part) && !part.is(Op::Read);
  };
  for (Term part : postOrder(term, passesOn)) {
    if (!part.is(Op::Read))
      continue;
    for (auto [d, position] : llvm::enumerate(part.operands().drop_front())) {
      Term plain = position;
      while (plain.is(Op::ToIndex) ||
             (plain.is(Op::FromIndex) && plain.sort().width == 64))
        plain = plain[0];
      if (plain != index)
        continue;
      if (part[0].is(Op::Symbol))
        return true;
      if (!part[0].is(Op::Map))
        continue;
      Binder map(part[0]);
      if (tried.insert(map.indices[d]).second &&
          followsInput(map.body, map.indices[d], tried))
        return true;
    }
  }
  return false;
}

/// Whether two iterations of `term` may compute one of `sources` alike.
static bool mayRepeatIn(Term term, const TermSet &sources) {
  Binder binder(term);
  Terms variables = binder.variables(), parts;
  binder.forEachScoped([&](Term part) { parts.push_back(part); });
  for (Term part : postOrder(parts, [&](Term inner) {
         return !isBinder(inner.op()) || inner.usesAny(variables);
       })) {
    if (!sources.contains(part))
      continue;
    if (term.is(Op::While))
      return true;
    for (auto [index, bound] : llvm::zip_equal(binder.indices, binder.bounds))
      if (TermSet tried; !bound.isValue(1) && !followsInput(part, index, tried))
        return true;
  }
  return false;
}

bool maySeeTwinNaNs(const Program &program) {
  std::vector<Term> all = postOrder(program.roots()),
                    inspected = inspectedFloats(all);
  TermSet sources;
  for (Term term : inspected)
    if (makesNaN(term))
      sources.insert(term);
  if (sources.empty())
    return false;
  if (llvm::any_of(inspected, [&](Term term) {
        return program.repeated.contains(term) &&
               (makesNaN(term) || term.is(Op::Select));
      }))
    return true;

  // Terms over the same inputs may have one normal form, like x + y and y + x.
  std::set<std::set<uint64_t>> inputSets, partialSets;
  for (Term source : sources) {
    std::set<uint64_t> inputs;
    for (Term part : postOrder(source))
      if (part.is(Op::Symbol) && holdsFloats(part))
        inputs.insert(part.payload());
    if (!inputSets.insert(inputs).second)
      return true;
    if (llvm::any_of(source.freeVars(), holdsFloats))
      partialSets.insert(inputs);
  }
  // An accumulator may hold further inputs.
  for (const std::set<uint64_t> &part : partialSets)
    for (const std::set<uint64_t> &whole : inputSets)
      if (part != whole && std::ranges::includes(whole, part))
        return true;
  return llvm::any_of(all, [&](Term term) {
    return isBinder(term.op()) && mayRepeatIn(term, sources);
  });
}

} // namespace tosatv

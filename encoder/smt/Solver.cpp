#include "encoder/smt/Solver.h"

#include "encoder/smt/Encoder.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/ScopeExit.h"

#include <fstream>

namespace tosatv {

/// What a query costs, and then each unit of Z3's resource count. Z3 counts
/// much less of what it does on integers than on bits.
constexpr Work queryCost = 300'000, bitsUnitCost = 100, integersUnitCost = 500;

/// Z3's default, except for arithmetic on integers alone. There the default
/// moves from one method to the next by the clock.
static z3::tactic makeTactic(z3::context &z3) {
  auto named = [&](const char *name) { return z3::tactic(z3, name); };
  z3::tactic integers =
      named("propagate-values") & named("solve-eqs") & named("smt");
  return named("simplify") &
         z3::cond(z3::probe(z3, "is-qflia") || z3::probe(z3, "is-qfnia"),
                  integers, named("default"));
}

/// Z3 crashes if it has no memory for a context, so this asks for as much
/// first.
static z3::context newContext() {
  constexpr size_t contextBytes = 24 << 20;
  llvm::deallocate_buffer(llvm::allocate_buffer(contextBytes, 1), contextBytes,
                          1);
  return {};
}

struct Solver::State {
  z3::check_result check(z3::solver &solver, Work limit, Work unitCost);

  z3::context z3 = newContext();
  /// Z3's count, which runs on from query to query and wraps.
  uint32_t resourcesUsed = 0;
};

static void throwIfOutOfMemory(llvm::StringRef reason) {
  if (reason.contains("memory"))
    throw std::bad_alloc();
}

z3::check_result Solver::State::check(z3::solver &solver, Work limit,
                                      Work unitCost) {
  solver.set("rlimit", static_cast<unsigned>(
                           std::clamp<Work>(limit / unitCost, 1, INT_MAX)));
  z3::check_result result = solver.check();
  if (result == z3::unknown)
    throwIfOutOfMemory(solver.reason_unknown());
  z3::stats statistics = solver.statistics();
  for (unsigned i = 0; i < statistics.size(); ++i)
    if (statistics.key(i) == "rlimit count") {
      auto count = static_cast<uint32_t>(
          statistics.is_uint(i)
              ? statistics.uint_value(i)
              : static_cast<uint64_t>(statistics.double_value(i)));
      countWork(unitCost * (count - std::exchange(resourcesUsed, count)));
    }
  countWork(queryCost);
  return result;
}

Solver::Solver(std::string dumpPrefix) : dumpPrefix(std::move(dumpPrefix)) {}
Solver::~Solver() = default;

std::string Solver::version() { return Z3_get_full_version(); }

bool Solver::isNonlinear(Term term) {
  return term.sort().isIndex() &&
         (term.is(Op::Mul) || term.is(Op::Div) || term.is(Op::Rem)) &&
         !term[1].isConst() && !(term.is(Op::Mul) && term[0].isConst());
}

bool Solver::isAbstracted(Term term) {
  switch (term.op()) {
  case Op::Add:
  case Op::Sub:
    return term.sort().isFloat();
  case Op::Mul:
    return term.sort().isFloat() || (term.sort().isInt() && !term[1].isConst());
  case Op::Div:
  case Op::UDiv:
  case Op::URem:
    return !term.sort().isIndex();
  case Op::MulHigh:
  case Op::Sqrt:
  case Op::Fma:
  case Op::Round:
  case Op::FloatCast:
  case Op::SIToFP:
  case Op::UIToFP:
  case Op::FPToSI:
  case Op::FPToUI:
    return true;
  case Op::ToIndex:
    return !term[0].is(Op::FromIndex);
  case Op::FromIndex:
    return true;
  default: // Encoded alike at either precision.
    return false;
  }
}

/// Splits `assertions` into those linked to the first by shared unknowns, and
/// the rest. The first part alone is often in a far easier theory.
static std::array<std::vector<z3::expr>, 2>
separate(const std::vector<z3::expr> &assertions) {
  llvm::EquivalenceClasses<unsigned> linked;
  for (const z3::expr &assertion : assertions) {
    linked.insert(assertion.id());
    std::vector<z3::expr> pending{assertion};
    llvm::DenseSet<unsigned> seen;
    while (!pending.empty()) {
      z3::expr next = pending.back();
      pending.pop_back();
      if (!seen.insert(next.id()).second)
        continue;
      if (next.decl().decl_kind() == Z3_OP_UNINTERPRETED)
        linked.unionSets(assertion.id(), next.decl().id());
      for (unsigned i = 0; i < next.num_args(); ++i)
        pending.push_back(next.arg(i));
    }
  }
  std::array<std::vector<z3::expr>, 2> parts;
  for (const z3::expr &assertion : assertions)
    parts[!linked.isEquivalent(assertion.id(), assertions[0].id())].push_back(
        assertion);
  return parts;
}

static void mergeInto(z3::model &target, const z3::model &source) {
  for (unsigned i = 0; i < source.num_consts(); ++i) {
    z3::func_decl constant = source.get_const_decl(i);
    z3::expr value = source.get_const_interp(constant);
    target.add_const_interp(constant, value);
  }
  for (unsigned i = 0; i < source.num_funcs(); ++i) {
    z3::func_decl function = source.get_func_decl(i);
    z3::func_interp from = source.get_func_interp(function);
    z3::expr otherwise = from.else_value();
    z3::func_interp to = target.add_func_interp(function, otherwise);
    for (unsigned j = 0; j < from.num_entries(); ++j) {
      z3::func_entry entry = from.entry(j);
      z3::expr_vector args(source.ctx());
      for (unsigned k = 0; k < entry.num_args(); ++k)
        args.push_back(entry.arg(k));
      z3::expr value = entry.value();
      to.add_entry(args, value);
    }
  }
}

static bool computesWithIndices(Term term) {
  return term.sort().isIndex() && !term.operands().empty();
}

Solver::Answer Solver::check(ArrayRef<Term> facts, Term claim,
                             Precision precision, Work limit, Model *model) {
  auto start = std::chrono::steady_clock::now();
  llvm::scope_exit account(
      [&] { timeSpent += std::chrono::steady_clock::now() - start; });
  if (!state) {
    // The encoding guards each use of an unspecified result itself.
    z3::set_param("rewriter.hi_fp_unspecified", true);
    // These cuts count no work, so no budget would stop them.
    z3::set_param("smt.arith.enable_hnf", false);
    state = std::make_unique<State>();
  }
  z3::context &z3 = state->z3;
  Budget budget(limit);
  try {
    Terms roots(facts);
    roots.push_back(claim);
    Encoder encode(z3, precision, roots);
    std::vector<z3::expr> assertions{!encode(claim)};
    for (Term fact : facts)
      assertions.push_back(encode(fact));
    for (const z3::expr &axiom : encode.axioms())
      assertions.push_back(axiom);

    z3::model values(z3);
    Work unitCost = llvm::any_of(postOrder(roots), computesWithIndices)
                        ? integersUnitCost
                        : bitsUnitCost;
    for (const std::vector<z3::expr> &part : separate(assertions)) {
      if (part.empty())
        continue;
      // A tactic that has met its limit is left broken, and may then call
      // anything unsatisfiable. So none is used twice.
      z3::solver solver = makeTactic(z3).mk_solver();
      for (const z3::expr &assertion : part)
        solver.add(assertion);
      if (++numQueries; !dumpPrefix.empty())
        std::ofstream(dumpPrefix + std::to_string(numQueries) + ".smt2")
            << solver.to_smt2();
      z3::check_result result = state->check(solver, budget.left(), unitCost);
      if (result != z3::sat)
        return result == z3::unsat ? Answer::Valid : Answer::Unknown;
      if (model)
        mergeInto(values, solver.get_model());
    }
    if (model)
      encode.readModel(values, *model);
    return Answer::Invalid;
  } catch (const z3::exception &error) {
    throwIfOutOfMemory(error.msg());
    return Answer::Unknown;
  }
}

} // namespace tosatv

// Evaluates a polynomial in constants, such as `w'[o, k] - w[o, k] * g[o]`, at
// each index. A network has millions of weights, so the largest constant of
// each term is read straight from its table. The rest of the term is computed
// only when its indices change.

#include "semantics/term/Table.h"
#include "validator/algebra/Algebra.h"
#include "validator/support/Limits.h"

namespace tosatv {
namespace {

struct Product {
  /// Null if the term has no such table.
  const TableData *table = nullptr;
  Linear position{Sort::index()};
  Term rest = {};
  Ball restValue = {};
  /// Of `position`, for each variable.
  SmallVector<int64_t> strides = {};
};

} // namespace

/// Of a read from a table, if that is linear and surely in bounds.
static std::optional<Linear> positionOf(Simplifier &context, Term atom) {
  if (!atom.is(Op::Read) || !atom[0].is(Op::Table) || !atom.sort().isFloat())
    return std::nullopt;
  Linear position(Sort::index());
  for (auto [index, size] :
       llvm::zip_equal(atom.operands().drop_front(), atom[0].table().shape())) {
    if (!context.range(index).within({0, size - 1}))
      return std::nullopt;
    position = position.times(size).add(index, 1);
  }
  bool isLinear = llvm::all_of(
      position.atoms, [](auto part) { return part.first.is(Op::Var); });
  return isLinear && !position.overflowed ? std::optional(position)
                                          : std::nullopt;
}

/// The greatest value of `coefficient`, relative to its terms. Empty unless it
/// is 0 or, with `mayRound`, rounded constants explain it.
std::optional<double> Algebra::measureSlack(const Polynomial &coefficient,
                                            bool mayRound) {
  std::vector<Product> products;
  llvm::SetVector<Term> variables;
  for (const auto &[monomial, factor] : coefficient) {
    Product &product = products.emplace_back();
    Monomial rest = monomial;
    for (const Power &power : monomial)
      if (std::optional<Linear> position = positionOf(context, power.atom);
          position && power.exponent == 1 &&
          (!product.table ||
           product.table->size() < power.atom[0].table().size())) {
        product = {&power.atom[0].table(), *position};
        rest = monomial * Monomial{{power.atom, -1}};
      }
    product.rest = formulaOf(rest, factor);
    variables.insert_range(product.rest.freeVars());
  }
  size_t numOuter = variables.size();
  for (const Product &product : products)
    variables.insert_range(llvm::make_first_range(product.position.atoms));
  SmallVector<int64_t> firsts, counts;
  for (Term variable : variables) {
    Interval range = context.range(variable);
    if (!variable.sort().isIndex() || !range.fits(Sort::integer(32)))
      return std::nullopt;
    firsts.push_back(static_cast<int64_t>(range.low));
    counts.push_back(static_cast<int64_t>(range.high - range.low + 1));
    for (Product &product : products)
      product.strides.push_back(
          static_cast<int64_t>(product.position.coefficientOf(variable)));
  }

  RealWorld world{mayRound ? Slack::Constants : Slack::None, nullptr};
  explainTo(world);
  RealEvaluator evaluator(world, limits::coefficientFuel);
  double worst = 0;
  Work numReads = 0;
  bool holds =
      forEachIndex(counts, [&](ArrayRef<int64_t> point, size_t changed) {
        for (size_t d = changed; d < numOuter; ++d)
          evaluator.set(variables[d], RealValue::ofBits(firsts[d] + point[d]));
        bool isFirst = numReads == 0;
        if (++numReads > limits::coefficientFuel / 16)
          throw OverBudget();
        Ball total;
        double size = 0;
        for (Product &product : products) {
          if (isFirst || changed < numOuter)
            product.restValue = evaluator.at(product.rest).number;
          Ball own = product.restValue;
          if (product.table) {
            auto position = static_cast<int64_t>(product.position.constant);
            for (auto [stride, first, offset] :
                 llvm::zip(product.strides, firsts, point))
              position += stride * (first + offset);
            // A variable's range may be wider than what its bound leaves of it.
            if (static_cast<size_t>(position) >= product.table->size())
              return false;
            own = own * realValueOf(product.table->sort(),
                                    (*product.table)[position], world.slack,
                                    /*isConstant=*/true)
                            .number;
          }
          total = total + own;
          size += std::abs(own.high);
        }
        if (total.high != 0)
          worst = std::max(worst, std::abs(total.high) / size);
        return total.sign() == 0 ||
               (mayRound && !total.sign() &&
                total.magnitude() <= size * limits::maxCoefficientSlack);
      });
  return holds ? std::optional(worst) : std::nullopt;
}

bool Algebra::isWithinRounding(const Polynomial &coefficient, bool mayRound) {
  auto [entry, isNew] = slacks.try_emplace({coefficient, mayRound});
  // This work grows with the constants, and not with the number of terms.
  Work left = context.budget.left();
  try {
    if (isNew)
      entry->second = measureSlack(coefficient, mayRound);
  } catch (const OverBudget &) {
    throw OutOfWork();
  }
  if (entry->second)
    context.budget = Budget(left);
  slackUsed = std::max(slackUsed, entry->second.value_or(0));
  return entry->second.has_value();
}

} // namespace tosatv

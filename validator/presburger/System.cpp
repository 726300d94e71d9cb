// The simplex holds the inequalities that surely apply, and has a rational
// solution of them. The search looks only at what that solution gets wrong: it
// tries each part of a disjunction that fails there, and then each side of a
// value that is not whole. For
//
//   0 <= x <= 9 and (2 * x = 3 or x >= 12)
//
// the solution x = 0 fails the disjunction. Its second part leaves no solution,
// and its first has none once it is divided by 2 and rounded.

#include "validator/presburger/System.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/Simplex.h"

namespace tosatv::presburger {

using llvm::DynamicAPInt;
using mlir::presburger::Fraction;

namespace {

/// The coefficient of each variable, and then the constant.
using Row = SmallVector<DynamicAPInt, 8>;

struct Node {
  enum Kind : uint8_t { Inequality, All, Any };

  Kind kind;
  Row row = {};
  SmallVector<Formula, 2> parts = {};
};

/// A solution, over one denominator.
struct Sample {
  explicit Sample(ArrayRef<Fraction> values) {
    for (const Fraction &value : values)
      if (value.num % value.den != 0)
        scale = llvm::lcm(scale, value.den);
    for (const Fraction &value : values)
      scaled.push_back(value.num * scale / value.den);
  }

  DynamicAPInt scale{1};
  Row scaled;
};

} // namespace

constexpr int maxCases = 400;
/// Rounding may go on for ever, as for 2 * x + 1 = y = 2 * z. Past this depth a
/// small system goes to MLIR's complete but slower test.
constexpr unsigned maxRoundings = 4, maxCompleteVariables = 10;
/// For each entry of the tableau, whenever a row is added or a case is solved.
constexpr Work entryCost = 30;

static DynamicAPInt exactly(__int128_t value) {
  if (value == static_cast<int64_t>(value))
    return DynamicAPInt(static_cast<int64_t>(value));
  constexpr int64_t unit = int64_t(1) << 62;
  return exactly(value / unit) * unit + static_cast<int64_t>(value % unit);
}

struct System::State {
  const Node &operator[](Formula formula) const {
    return nodes[static_cast<size_t>(formula)];
  }
  Formula add(Node node) {
    nodes.push_back(std::move(node));
    return static_cast<Formula>(nodes.size() - 1);
  }
  /// With a 0 for each variable that came later.
  Row widened(Row row) const {
    row.insert(row.end() - 1, simplex.getNumVariables() + 1 - row.size(),
               DynamicAPInt(0));
    return row;
  }
  Work tableauCost() const {
    return entryCost * (rows.size() + 1) * (simplex.getNumVariables() + 2);
  }

  bool holds(Formula formula, const Sample &sample) const;
  bool lacksIntegerPoint() const;
  bool search(System &system, unsigned numRoundings);

  mlir::presburger::Simplex simplex{0};
  std::vector<Node> nodes;
  /// What is assumed: the inequalities and the disjunctions.
  std::vector<Formula> rows, choices;
  int casesLeft = 0;
};

System::System() : state(std::make_unique<State>()) {}
System::~System() = default;

unsigned System::addVariable() {
  state->simplex.appendVariable();
  return state->simplex.getNumVariables() - 1;
}

Formula System::atLeastZero(Sum sum) {
  Row row(state->simplex.getNumVariables(), DynamicAPInt(0));
  for (auto [variable, coefficient] : sum.terms)
    row[variable] += exactly(coefficient);
  DynamicAPInt divisor(0);
  for (const DynamicAPInt &coefficient : row)
    divisor = llvm::gcd(divisor, llvm::abs(coefficient));
  if (divisor == 0)
    return sum.constant >= 0 ? allOf({}) : anyOf({});
  for (DynamicAPInt &coefficient : row)
    coefficient /= divisor;
  row.push_back(llvm::floorDiv(exactly(sum.constant), divisor));
  return state->add({Node::Inequality, std::move(row)});
}

Formula System::allOf(ArrayRef<Formula> parts) {
  return state->add({Node::All, {}, SmallVector<Formula, 2>(parts)});
}

Formula System::anyOf(ArrayRef<Formula> parts) {
  return state->add({Node::Any, {}, SmallVector<Formula, 2>(parts)});
}

void System::assume(Formula formula) {
  const Node &node = (*state)[formula];
  if (state->simplex.isEmpty())
    return;
  switch (node.kind) {
  case Node::Inequality:
    countWork(state->tableauCost());
    state->rows.push_back(formula);
    return state->simplex.addInequality(state->widened(node.row));
  case Node::All:
    for (Formula part : node.parts)
      assume(part);
    return;
  case Node::Any:
    return state->choices.push_back(formula);
  }
}

System::Mark System::mark() const {
  return {state->simplex.getSnapshot(), state->nodes.size(), state->rows.size(),
          state->choices.size()};
}

void System::rollBack(Mark mark) {
  state->simplex.rollback(mark.snapshot);
  state->nodes.erase(state->nodes.begin() + mark.numNodes, state->nodes.end());
  state->rows.resize(mark.numRows);
  state->choices.resize(mark.numChoices);
}

bool System::State::holds(Formula formula, const Sample &sample) const {
  const Node &node = (*this)[formula];
  auto partHolds = [&](Formula part) { return holds(part, sample); };
  if (node.kind != Node::Inequality)
    return node.kind == Node::All ? llvm::all_of(node.parts, partHolds)
                                  : llvm::any_of(node.parts, partHolds);
  countWork(entryCost);
  DynamicAPInt total = node.row.back() * sample.scale;
  for (auto [coefficient, value] :
       llvm::zip(ArrayRef(node.row).drop_back(), sample.scaled))
    if (coefficient != 0)
      total += coefficient * value;
  return total >= 0;
}

bool System::State::lacksIntegerPoint() const {
  unsigned numVariables = simplex.getNumVariables();
  if (numVariables > maxCompleteVariables)
    return false;
  mlir::presburger::IntegerPolyhedron set(
      mlir::presburger::PresburgerSpace::getSetSpace(numVariables));
  for (Formula formula : rows)
    set.addInequality(widened((*this)[formula].row));
  countWork(tableauCost() * rows.size() * numVariables);
  return set.isIntegerEmpty();
}

bool System::State::search(System &system, unsigned numRoundings) {
  std::optional<SmallVector<Fraction, 8>> values = simplex.getRationalSample();
  if (!values)
    return true;
  if (--casesLeft < 0)
    return false;
  countWork(tableauCost());
  auto eachIsEmpty = [&](SmallVector<Formula, 2> cases, unsigned depth) {
    return llvm::all_of(cases, [&](Formula one) {
      Mark start = system.mark();
      system.assume(one);
      bool isEmpty = search(system, depth);
      system.rollBack(start);
      return isEmpty;
    });
  };

  // The latest disjunction is the likeliest to bear on the question.
  Sample sample(*values);
  for (Formula choice : llvm::reverse(choices))
    if (!holds(choice, sample))
      return eachIsEmpty((*this)[choice].parts, numRoundings);
  if (sample.scale == 1)
    return false;
  if (numRoundings == maxRoundings)
    return lacksIntegerPoint();

  auto *fraction = llvm::find_if(*values, [](const Fraction &value) {
    return value.num % value.den != 0;
  });
  auto beyond = [&](int64_t sign, const DynamicAPInt &bound) {
    Row row(values->size(), DynamicAPInt(0));
    row[fraction - values->begin()] = sign;
    row.push_back(bound * -sign);
    return add({Node::Inequality, std::move(row)});
  };
  return eachIsEmpty({beyond(-1, floor(*fraction)), beyond(1, ceil(*fraction))},
                     numRoundings + 1);
}

bool System::isEmpty() {
  state->casesLeft = maxCases;
  return state->search(*this, 0);
}

} // namespace tosatv::presburger

// Decides claims about terms in normal form, with Z3.
#pragma once

#include "semantics/term/Term.h"

#include <chrono>
#include <memory>

namespace tosatv {

/// Values for the leaves of a query.
struct Model {
  struct Element {
    Term tensor;
    SmallVector<int64_t> index;
    uint64_t bits;
  };
  /// Of scalar symbols and variables.
  llvm::DenseMap<Term, uint64_t> scalars;
  /// Of tensor symbols, where the query reads them.
  std::vector<Element> elements;
  /// Of each read, loop or other term that the solver did not look into.
  llvm::DenseMap<Term, uint64_t> unknowns;
};

enum class Precision : uint8_t {
  /// Float arithmetic, integer products and long constants are unknown
  /// functions. This is
  /// quick, and what it proves is true, but its models may be spurious.
  Abstract,
  /// So are products and quotients of two indices, apart from their simplest
  /// cases.
  Linear,
  Exact,
};

/// Loops, quantifiers and named maps are unknowns to the solver.
class Solver {
public:
  enum class Answer : uint8_t { Valid, Invalid, Unknown };

  /// Writes each query to a file that starts with `dumpPrefix`, if it is given.
  explicit Solver(std::string dumpPrefix = "");
  ~Solver();

  /// Whether `claim` holds wherever all the `facts` do. If not, fills `model`.
  /// Gives up after about `limit`. Throws `std::bad_alloc` if memory runs out.
  Answer check(ArrayRef<Term> facts, Term claim, Precision precision,
               Work limit, Model *model = nullptr);

  static bool isNonlinear(Term term);
  /// Whether `Precision::Abstract` makes any difference to a term.
  static bool isAbstracted(Term term);
  static std::string version();

  unsigned numQueries = 0;
  std::chrono::duration<double> timeSpent{};

private:
  struct State;
  std::unique_ptr<State> state;
  std::string dumpPrefix;
};

} // namespace tosatv

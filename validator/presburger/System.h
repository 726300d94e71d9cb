// Decides whether linear inequalities, joined by and and or, have a solution in
// the integers. MLIR's simplex does the arithmetic.
#pragma once

#include "semantics/term/Term.h"

#include <memory>

namespace tosatv::presburger {

/// A constant plus multiples of variables.
struct Sum {
  SmallVector<std::pair<unsigned, __int128_t>, 4> terms;
  __int128_t constant = 0;
};

/// Stands until the system is rolled back to before it was made.
enum class Formula : uint32_t {};

class System {
public:
  System();
  ~System();

  unsigned addVariable();
  Formula atLeastZero(Sum sum);
  Formula allOf(ArrayRef<Formula> parts);
  Formula anyOf(ArrayRef<Formula> parts);
  void assume(Formula formula);

  /// True only if what is assumed has no solution. A long search gives false.
  bool isEmpty();

  struct Mark {
    unsigned snapshot;
    size_t numNodes, numRows, numChoices;
  };
  Mark mark() const;
  void rollBack(Mark mark);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace tosatv::presburger

// Runs some scalar terms on each value of their leaves, a row at a time.
#pragma once

#include "semantics/eval/Lanes.h"

#include <map>

namespace tosatv {

class Valuations {
public:
  static constexpr size_t rowLength = 512;

  /// Whatever `isInner` rejects is a leaf, and takes every value of its sort.
  /// It keeps those of `facts` that have no other leaves than `roots`.
  Valuations(ArrayRef<Term> roots, ArrayRef<Term> facts,
             function_ref<bool(Term)> isInner, Latitude latitude = {});

  /// Whether its operands give a term one value, apart from the error of a
  /// transcendental and the bits of a NaN.
  static bool isOperator(Term term);

  class Row {
  public:
    const Lanes &of(Term term) const { return values.at(term.id()); }
    /// Whether the premises may hold in a lane.
    bool counts(size_t lane) const;
    llvm::DenseMap<Term, uint64_t> leavesAt(size_t lane) const;

    /// Which of the two threads has it.
    size_t thread;

  private:
    friend class Valuations;
    Row(const Valuations &whole, size_t thread);
    Work compute(uint64_t number);

    const Valuations &whole;
    std::map<unsigned, Lanes> values;
    struct Step {
      Term term;
      SmallVector<const Lanes *, 3> operands;
      Lanes *result;
    };
    std::vector<Step> steps;
  };

  enum class Ending : uint8_t { Done, Stopped, TooLarge };
  /// Calls `visit` on two threads, while it gives true. It starts only if
  /// `work` seems to pay for all the rows, at `visitWork` more for each.
  Ending forEachRow(Work work, Work visitWork,
                    function_ref<bool(const Row &)> visit);

  Terms leaves, premises;
  /// Whether there are few enough values to think of running them.
  bool isSmall() const { return numBits <= 32; }

private:
  Latitude latitude;
  unsigned numBits = 0;
  /// The terms that are neither leaves nor constants, operands first.
  std::vector<Term> inner, constants;
};

} // namespace tosatv

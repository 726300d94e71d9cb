// Terms as formulas.
#pragma once

#include "semantics/term/Term.h"

#include <functional>

namespace tosatv {

/// Variables and named tensors keep their names from one formula to the next.
class Printer {
public:
  /// `nameSymbol` gives the name of a symbol by its number.
  explicit Printer(std::function<std::string(uint64_t)> nameSymbol)
      : nameSymbol(std::move(nameSymbol)) {}

  /// `term`, and then a `where` line for each large part that it uses twice.
  std::string formula(Term term, unsigned indent = 0);
  /// As in "i < 4, j < n".
  std::string domain(ArrayRef<Term> indices, ArrayRef<Term> bounds);
  std::string list(ArrayRef<Term> terms);
  /// The definitions of the named tensors used since the last call, in an order
  /// in which each comes after those that it reads.
  std::vector<std::string> takeDefinitions();

private:
  std::string print(Term term, int context = 0);
  std::string printOperator(Term term, int &precedence);
  std::string printBinder(Term term, size_t result);
  std::string nameOf(Term term);

  std::function<std::string(uint64_t)> nameSymbol;
  llvm::DenseMap<Term, std::string> names, shared;
  std::vector<Term> undefined;
  unsigned numIndices = 0, numAccumulators = 0, numTensors = 0;
};

/// For debuggers and test failures.
std::string toString(Term term);

} // namespace tosatv

// What follows from some conditions on indices, by linear arithmetic.
#pragma once

#include "validator/normal/Simplifier.h"
#include "validator/presburger/System.h"

#include "llvm/ADT/MapVector.h"

namespace tosatv {

class Constraints {
public:
  explicit Constraints(Simplifier &context) : context(context) {}

  /// Whether a condition compares indices anywhere among its ands and nots.
  static bool areAbout(Term condition);

  void assume(Term condition);
  /// True only if `condition` holds wherever all that is assumed does, and each
  /// variable is within its bound.
  bool imply(Term condition);
  bool exclude(Term condition) { return !allow(condition, true); }

  /// Forgets, when it ends, what was assumed since it began.
  class Scope {
  public:
    explicit Scope(Constraints &owner)
        : owner(owner), mark(owner.system.mark()), numAtoms(owner.atoms.size()),
          numProducts(owner.products.size()) {}
    Scope(const Scope &) = delete;
    ~Scope();

  private:
    Constraints &owner;
    presburger::System::Mark mark;
    size_t numAtoms, numProducts;
  };

  unsigned numQueries = 0;

private:
  using Formula = presburger::Formula;
  struct Product {
    Term whole, factor, rest;
  };

  bool allow(Term condition, bool value);
  Formula encode(Term condition, bool value);
  Formula atLeastZero(const Linear &sum);
  Formula isZero(const Linear &sum);
  unsigned variableOf(Term atom);
  void describe(Term atom);
  void describeQuotient(Term atom);
  void describeProduct(Term atom);

  Simplifier &context;
  presburger::System system;
  llvm::MapVector<Term, unsigned> atoms;
  std::vector<Product> products;
  /// How much more of the current condition is looked at.
  int partsLeft = 0;
};

} // namespace tosatv

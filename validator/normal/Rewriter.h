// Rebuilds a term in normal form with some of its parts replaced.
#pragma once

#include "validator/normal/Simplifier.h"

#include <deque>

namespace tosatv {

/// Remembers a result for each term, for as long as its variables stay bound.
template <typename Result> class ScopedMemo {
public:
  void push(ArrayRef<Term> variables) {
    scopes.emplace_back().variables.assign(variables);
  }
  void pop() { scopes.pop_back(); }

  /// The table of the innermost scope that binds a variable of `term`.
  llvm::DenseMap<Term, Result> &tableFor(Term term) {
    // Scopes nest as deep as a chain of tensors is long.
    if (term.isClosed())
      return outside;
    for (Scope &scope : llvm::reverse(scopes))
      if (term.usesAny(scope.variables))
        return scope.results;
    return outside;
  }
  bool isScoped(Term term) { return &tableFor(term) != &outside; }

private:
  struct Scope {
    Terms variables;
    llvm::DenseMap<Term, Result> results;
  };
  std::deque<Scope> scopes;
  llvm::DenseMap<Term, Result> outside;
};

class Rewriter {
public:
  /// Replaces variables.
  Rewriter(Simplifier &context, ArrayRef<Term> variables,
           ArrayRef<Term> values);
  /// Rebuilds each term that `enter` accepts from its rewritten operands, and
  /// passes each term that it reaches through `change`.
  Rewriter(Simplifier &context, std::function<bool(Term)> enter,
           std::function<Term(Term)> change)
      : context(context), enter(std::move(enter)), change(std::move(change)) {}

  Term operator()(Term term);
  void operator()(Binder &binder) {
    binder.forEachScoped([&](Term &part) { part = (*this)(part); });
  }

  /// Rewrites inside binders without renaming or summarising them again. Only
  /// for replacements that their variables cannot capture.
  bool keepsBinders = false;
  /// When `change` is called: what its term was before it was rebuilt.
  Term original;

private:
  Term rebuild(Term term);
  Binder rebuildBinder(Term term);

  Simplifier &context;
  Terms replaced;
  std::function<bool(Term)> enter;
  std::function<Term(Term)> change;
  ScopedMemo<Term> memo;
};

/// Settles each part of `condition` where it occurs in a condition, or in a
/// term that uses `variables`. It looks into no loop.
Rewriter assuming(Simplifier &context, Term condition, Terms variables);

} // namespace tosatv

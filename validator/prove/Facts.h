// What a proof may take for granted.
#pragma once

#include "validator/normal/Simplifier.h"

namespace tosatv {

class Facts {
public:
  explicit Facts(Simplifier &context) : context(context) {}

  void assume(Term condition) { assume(condition, global); }
  /// Whether `condition` itself was assumed.
  bool has(Term condition) const {
    return llvm::is_contained(local, condition) ||
           llvm::is_contained(global, condition);
  }
  /// The plain facts, and the instances of quantified ones that bear on `goal`.
  Terms about(ArrayRef<Term> goal);
  /// The plain facts, and each one about indices alone at the ends of its
  /// domain, which is where a check of bounds says most.
  Terms aboutIndices();
  /// Instances of each fact at the ends of its domain, or throughout a small
  /// one.
  Terms atCorners();
  struct Origin {
    Term fact;
    /// An instance at a variable holds only if that variable has a value.
    Term where;
  };
  /// What an instance was made from.
  Origin originOf(Term instance) const { return origins.lookup(instance); }
  /// All that is assumed.
  std::vector<Term> all() const;

  /// Forgets, when it ends, what was assumed since it began.
  class Scope {
  public:
    Scope(Facts &facts, Term condition) : facts(facts), saved(facts.local) {
      facts.assume(condition, facts.local);
    }
    /// Sets aside the facts of the enclosing scopes.
    explicit Scope(Facts &facts)
        : facts(facts), saved(std::exchange(facts.local, {})) {}
    Scope(const Scope &) = delete;
    ~Scope() { facts.local = std::move(saved); }

  private:
    Facts &facts;
    std::vector<Term> saved;
  };

private:
  /// For all `variables`, `body` holds. It says for itself where it applies.
  struct Quantified {
    Terms variables, bounds;
    Term body;
    Terms reads;
  };

  void assume(Term condition, std::vector<Term> &list);
  const std::vector<Quantified> &partsOf(Term condition);
  void split(Term condition, Quantified outer, std::vector<Quantified> &parts);
  /// The first and the last point of its domain.
  std::array<Terms, 2> endsOf(const Quantified &fact);
  Term instanceAt(const Quantified &fact, ArrayRef<Term> values);
  void instantiate(const Quantified &fact, ArrayRef<Term> reads,
                   ArrayRef<Term> inScope,
                   function_ref<void(ArrayRef<Term>)> found);

  Simplifier &context;
  std::vector<Term> global, local;
  llvm::DenseMap<Term, std::vector<Quantified>> splits;
  llvm::DenseMap<Term, Origin> origins;
};

/// Splits `guard => claim`, where the claim is quantified, into the two.
std::optional<std::pair<Term, Term>> asGuarded(Term condition);
/// Whether a condition has a quantifier or a loop's status among its parts.
bool isQuantified(Term condition);

} // namespace tosatv

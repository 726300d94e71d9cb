// Immutable, hash-consed terms, and the context that owns them.
#pragma once

#include "semantics/term/Op.h"
#include "semantics/term/Sort.h"
#include "semantics/term/Work.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Allocator.h"

#include <stdexcept>

namespace tosatv {

using llvm::ArrayRef;
using llvm::function_ref;
using llvm::SmallVector;

class Context;
class TableData;
struct Node;

/// Thrown when an operator meets sorts on which it has no meaning. That is a
/// bug in whatever built the term.
struct IllSorted : std::logic_error {
  using std::logic_error::logic_error;
};

/// A handle to a node. `==` is identity; `eq` builds a comparison.
class Term {
public:
  Term() = default;
  explicit Term(const Node *node) : node(node) {}

  explicit operator bool() const { return node != nullptr; }
  bool operator==(const Term &) const = default;
  const Node *get() const { return node; }

  Context &context() const;
  Op op() const;
  bool is(Op other) const { return op() == other; }
  Sort sort() const;
  uint64_t payload() const;
  /// Counts up from 0 in a context, so operands come before their users.
  unsigned id() const;
  ArrayRef<Term> operands() const;
  Term operator[](size_t i) const { return operands()[i]; }

  /// The variables that occur unbound, by increasing id.
  ArrayRef<Term> freeVars() const;
  bool isClosed() const { return freeVars().empty(); }
  bool uses(Term var) const { return llvm::is_contained(freeVars(), var); }
  bool usesAny(ArrayRef<Term> vars) const {
    return llvm::any_of(vars, [&](Term var) { return uses(var); });
  }

  bool isConst() const { return is(Op::Const); }
  /// The value of an index or integer constant, read as signed.
  int64_t value() const { return llvm::SignExtend64(payload(), sort().width); }
  bool isValue(int64_t expected) const {
    return isConst() &&
           payload() == (static_cast<uint64_t>(expected) & sort().mask());
  }
  bool isTrue() const { return isValue(1); }
  bool isFalse() const { return isValue(0); }
  const TableData &table() const;

private:
  const Node *node = nullptr;
};

using Terms = SmallVector<Term, 6>;

struct Node {
  Context *context;
  uint64_t payload;
  ArrayRef<Term> operands;
  ArrayRef<Term> freeVars;
  unsigned id;
  unsigned hash;
  Sort sort;
  Op op;
};

inline Context &Term::context() const { return *node->context; }
inline Op Term::op() const { return node->op; }
inline Sort Term::sort() const { return node->sort; }
inline uint64_t Term::payload() const { return node->payload; }
inline unsigned Term::id() const { return node->id; }
inline ArrayRef<Term> Term::operands() const { return node->operands; }
inline ArrayRef<Term> Term::freeVars() const { return node->freeVars; }

inline bool byId(Term a, Term b) { return a.id() < b.id(); }

/// The parts of a term that binds variables. Each index runs from 0 up to its
/// bound, and a bound below 0 counts as 0. Maps and `All` have no accumulators.
struct Binder {
  Op op = Op::Map;
  Terms indices, bounds;
  Terms accumulators, inits, steps;
  /// The element of a map. For `All` and loops, the status of one iteration; a
  /// while loop checks it in its last state too.
  Term body;
  /// Whether a while loop goes on.
  Term condition;

  Binder() = default;
  explicit Binder(Op op) : op(op) {}
  explicit Binder(Term term);

  bool operator==(const Binder &) const = default;
  Terms variables() const;
  /// Calls `visit` on each part in which the variables are bound.
  void forEachScoped(function_ref<void(Term &)> visit);
};

/// The variables that a binder binds.
ArrayRef<Term> boundVars(Term binder);

/// Owns terms. It folds constants and does little else, so that a program's
/// terms stay as its semantics wrote them; `Simplifier` overrides that.
class Context {
public:
  Context() = default;
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  virtual ~Context() = default;

  /// Applies an operator that is not a binder.
  virtual Term build(Op op, Sort sort, ArrayRef<Term> operands,
                     uint64_t payload);
  Term build(Op op, Sort sort, ArrayRef<Term> operands) {
    return build(op, sort, operands, 0);
  }
  /// Builds a binder exactly as given.
  Term bind(const Binder &binder);
  /// Builds a node exactly as given. Throws `IllSorted` if it breaks the sort
  /// rule of `op`.
  Term intern(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload = 0);

  Term bits(Sort sort, uint64_t bits) {
    return intern(Op::Const, sort, {}, bits & sort.mask());
  }
  /// The number `value` in any scalar sort.
  Term constant(Sort sort, int64_t value);
  Term real(Sort sort, double value);
  Term index(int64_t value) { return constant(Sort::index(), value); }
  Term boolean(bool value) { return bits(Sort::boolean(), value); }
  Term ok() { return bits(Sort::status(), 0); }
  Term poison(Sort sort) { return intern(Op::Poison, sort, {}); }
  Term variable(Sort sort) { return intern(Op::Var, sort, {}, nextName()); }
  /// `data` must outlive the context.
  Term table(const TableData &data);

  size_t size() const { return nodes.size(); }
  /// Whether some term looks at the bits of a float, and so of a NaN.
  bool readsFloatBits() const { return hasFloatBitcast; }

  /// Whether floats are real numbers, which no operator rounds.
  bool isOverReals = false;
  /// Over the reals: whether some constant is NaN, which has no meaning there.
  bool hasNaNConstant = false;

  /// Building a term throws `OutOfWork` once this is spent.
  Budget budget = Budget::unlimited();

protected:
  uint64_t nextName() { return ++names; }
  /// The constant that a strict operator gives on constants, if it is certain.
  Term foldConstants(Op op, Sort sort, ArrayRef<Term> operands,
                     uint64_t payload);

private:
  struct NodeInfo : llvm::DenseMapInfo<const Node *> {
    static unsigned getHashValue(const Node *node) { return node->hash; }
    static bool isEqual(const Node *a, const Node *b);
  };

  ArrayRef<Term> collectFreeVars(Term term);

  llvm::BumpPtrAllocator arena;
  llvm::DenseSet<const Node *, NodeInfo> nodes;
  uint64_t names = 0;
  bool hasFloatBitcast = false;
};

/// The terms under `roots`, each once, operands first. The walk looks inside a
/// term only if `enter` accepts it.
std::vector<Term> postOrder(ArrayRef<Term> roots,
                            function_ref<bool(Term)> enter);
std::vector<Term> postOrder(ArrayRef<Term> roots);

} // namespace tosatv

template <> struct llvm::DenseMapInfo<tosatv::Term> {
  using Pointer = DenseMapInfo<const tosatv::Node *>;
  static tosatv::Term getEmptyKey() {
    return tosatv::Term(Pointer::getEmptyKey());
  }
  static tosatv::Term getTombstoneKey() {
    return tosatv::Term(Pointer::getTombstoneKey());
  }
  static unsigned getHashValue(tosatv::Term term) {
    // An address would make the order of a map differ from run to run.
    return term ? DenseMapInfo<unsigned>::getHashValue(term.id()) : 0;
  }
  static bool isEqual(tosatv::Term a, tosatv::Term b) { return a == b; }
};

namespace tosatv {
using TermMap = llvm::DenseMap<Term, Term>;
using TermSet = llvm::DenseSet<Term>;
} // namespace tosatv

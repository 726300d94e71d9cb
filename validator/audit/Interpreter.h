// What a term in normal form means, computed one element at a time.
//
// This is the audit's reference, so it is plain on purpose: it knows no rule
// and no range, and shares only `compute` with the rest of the tool.
#pragma once

#include "validator/normal/Linear.h"

#include <deque>

namespace tosatv::audit {

/// An index is its value, and any other scalar is its bits.
using Scalar = Wide;
using Point = SmallVector<Scalar, 6>;

/// Gives a symbol, a free variable or an opaque function its value. `at` is an
/// element's index, an opaque function's scalar operands before that, or a
/// variable's bound.
using Valuation = function_ref<Scalar(Term leaf, ArrayRef<Scalar> at)>;

class Interpreter {
public:
  struct Node;
  struct Frame;
  /// A tensor, whose elements are computed when they are read.
  struct Array {
    const Node *node;
    Frame *frame;
    /// A splat or an input has none, and may be read anywhere.
    std::optional<ArrayRef<Scalar>> shape;
    /// Whether a loop gave this back as it came. Only the program's checks say
    /// that it has the sizes of the loop's steps.
    bool isUntouched = false;
  };
  struct Value {
    Scalar scalar = 0;
    const Array *array = nullptr;
  };

  Interpreter();
  ~Interpreter();

  /// Makes `term` ready for each later run.
  const Node *compile(Term term) { return compile(term, &scopes.front()); }
  /// Begins a run of at most `limit` operations.
  void start(Valuation values, uint64_t limit);
  Value evaluate(const Node *node);
  Scalar read(const Array &array, ArrayRef<Scalar> index);

  /// Once this is set the run's values mean nothing. It ran out of operations,
  /// overflowed an index, or has a variable outside its bound.
  bool isStopped = false;
  /// Such a read gives an arbitrary value.
  bool readOutOfBounds = false;
  bool roundedASum = false;
  uint64_t spent = 0;

private:
  struct Scope {
    Scope *parent = nullptr;
    Terms variables;
    unsigned depth = 0, numSlots = 0;
    llvm::DenseMap<Term, const Node *> nodes = decltype(nodes)();
  };

  const Node *compile(Term term, Scope *scope);
  Frame *enter(const Scope &scope, Frame *parent, ArrayRef<Value> variables);
  Value get(const Node *node, Frame *frame);
  Value getFirst(const Node *node, Frame *frame);
  Value compute(const Node *node, Frame *frame);
  Scalar computeStrict(Term term, ArrayRef<Scalar> args);
  Scalar computeIndex(Op op, Scalar a, Scalar b);
  Value makeArray(const Node *node, Frame *frame);
  bool canFinish(const Node *binder, ArrayRef<Scalar> bounds) const;
  bool holdsForAll(const Node *node, Frame *frame);
  Value runLoop(const Node *node, Frame *frame);
  Point scalarsOf(ArrayRef<const Node *> parts, Frame *frame);
  void forEachPoint(ArrayRef<Scalar> bounds,
                    function_ref<bool(ArrayRef<Scalar>)> visit);

  std::deque<Scope> scopes;
  std::vector<std::unique_ptr<Node>> nodes;

  Valuation valuation;
  uint64_t fuel = 0;
  unsigned depth = 0;
  llvm::BumpPtrAllocator arena;
  Frame *root = nullptr;
  llvm::DenseMap<std::pair<const Array *, uint64_t>, Scalar> elements;
};

/// Mixes the scalars into `seed`.
uint64_t hashOf(uint64_t seed, ArrayRef<Scalar> scalars);

} // namespace tosatv::audit

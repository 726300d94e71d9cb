// Calls to code that the tool does not follow.
//
// For a proof, all that lies outside is one value. Each call replaces it by an
// unknown function of its old value and of all that the callee can see, and the
// last value is an output. So the outputs are equal only if both sides make the
// same calls, in the same order, and show them the same. A call's results, and
// what it leaves in the buffers that it can reach, are unknown functions too:
//
//   %r = call @f(%x)     r = f#0(outside, x), and outside becomes f(outside, x)
//
// No replay can run those, so it follows a `Script` instead.
#pragma once

#include "semantics/translate/calls/Scripted.h"

namespace tosatv {

class Outside {
public:
  explicit Outside(Translator &b) : b(b) {}

  /// Makes the state, if the function may call out at all.
  void declare();
  /// The results of the current op, which is `op`.
  Objects call(mlir::Operation *op);
  std::vector<Output> outputs() const;

  /// Whether running `op` may call out.
  bool isReachedFrom(mlir::Operation *op) const;
  /// Whether it may also tell a callee the address of a buffer.
  bool mayKeepOperands(mlir::Operation *op) const;
  /// The buffers from number `first` on are about to be forgotten. What is left
  /// in those that a callee knows must still be compared.
  void abandon(size_t first);
  /// A memref from a call may be any buffer that a callee knows. So a change to
  /// one of the two may be a change to the other.
  void spreadChange(unsigned buffer);
  /// Calls from two iterations of `loop` come in any order. `after` may leave
  /// that open only where `before` does, so both then mark their iterations.
  void markParallel(mlir::Operation *loop, llvm::StringRef event);

private:
  Term &state() const;
  bool isConfined(const Callee &callee) const {
    return confined.contains(callee.signature);
  }
  bool isScripted(const Callee &callee) const;
  void requireApart(const Callee &callee, ArrayRef<Object> operands);
  void requireLikeArguments(const Callee &callee, ArrayRef<Object> operands);
  SmallVector<unsigned> exposeBuffers(const Callee &callee,
                                      ArrayRef<Object> operands, Objects &seen);
  Objects callOpaque(const Callee &callee, ArrayRef<Object> operands,
                     Objects seen);
  void noteWhereResultLies(const Callee &callee, ArrayRef<Object> operands,
                           size_t number);
  Object resultFrom(const Callee &callee, ArrayRef<Object> operands,
                    size_t number, const Tensor &contents);

  Translator &b;
  /// The number of the hidden buffer that holds the state.
  std::optional<unsigned> world;
  std::optional<Script> script;
  /// The label and signature of each thing that `before` calls.
  llvm::StringSet<> known;
  /// The signatures of those that it calls in parallel.
  llvm::StringSet<> confined;
  /// False if a text may have taken the place of a value.
  bool keepsTexts = false;
  bool marksParallel = false;
};

} // namespace tosatv

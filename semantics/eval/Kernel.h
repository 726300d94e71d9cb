// Compiles terms to the lists of instructions that the evaluator runs.
#pragma once

#include "semantics/term/Term.h"

#include <deque>
#include <map>
#include <memory>

namespace tosatv {

struct Kernel;

struct Instruction {
  Term term;
  /// For a binder: its bounds and initial values, then what it captures.
  SmallVector<unsigned, 3> operands;
  const Kernel *kernel = nullptr;
  /// For a term from outside the kernel: its place among the captures.
  std::optional<unsigned> capture;
  /// For a sigmoid in a run with errors: the argument of its exponential.
  std::optional<unsigned> exponent;
  /// For a map that is a tensor with one element replaced: that tensor, the new
  /// element, and then its index.
  SmallVector<unsigned, 0> store;
  /// The last index of the binder whose change makes the value stale.
  int level = -1;
  /// For a loop: whether anything asks for its status.
  bool isChecked = false;
};

/// A factor that uses no accumulator, and can have a lane for each value of its
/// loop's last index.
struct FactorSlots {
  unsigned root = 0;
  /// The slots under it that use that index, and those that they build on.
  SmallVector<unsigned> parts, leaves;
};

/// The scoped parts of a binder. What does not use the binder's variables is
/// captured from outside, and so is computed once.
struct Kernel {
  /// None for the kernel of the closed terms.
  std::optional<Binder> binder;
  Terms variables, captures;
  std::deque<Instruction> instructions;
  /// The place of each term among the instructions. Variable i is in slot i.
  llvm::DenseMap<Term, unsigned> slots;
  /// The steps, then the body, then the condition.
  SmallVector<unsigned> roots;
  /// Whether control flow or a tensor may differ from one element to the next.
  bool diverges = false;
  /// The bounds of the loops in it, at any depth.
  Terms innerBounds;
  /// The factors of each slot that adds a product to the only accumulator.
  std::map<unsigned, std::array<FactorSlots, 2>> products;
};

/// Owns one kernel for each binder.
class KernelCompiler {
public:
  /// `marksSigmoids` is for a run with errors; see `Instruction::exponent`.
  explicit KernelCompiler(bool marksSigmoids) : marksSigmoids(marksSigmoids) {}

  /// Adds `term` and what it needs to `kernel`, and gives its slot.
  unsigned compile(Kernel &kernel, Term term);

private:
  void compileBinder(Kernel &kernel, Instruction &instruction);
  unsigned compileCheckedLoop(Kernel &kernel, Term loop);
  const Kernel &kernelOf(Term binder);

  bool marksSigmoids;
  llvm::DenseMap<Term, std::unique_ptr<Kernel>> kernels;
};

} // namespace tosatv

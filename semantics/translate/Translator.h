// Walks a function and builds its meaning. Op semantics are written against it.
#pragma once

#include "semantics/term/Numbers.h"
#include "semantics/translate/Program.h"
#include "semantics/translate/calls/Outside.h"
#include "semantics/translate/memory/Memory.h"

namespace tosatv {

/// Throws `Unsupported` unless values of `type` have semantics.
void checkSupported(mlir::Type type, mlir::Location location);

/// The blocks of each region of `op`.
SmallVector<mlir::Block *> blocksOf(mlir::Operation *op);

class Translator : public Builder {
public:
  /// Thrown when the function is undefined on every input from here on.
  struct NeverDefined : std::exception {};

  Translator(Workspace &workspace, Program &program, Side side)
      : Builder(workspace.context), workspace(workspace), program(program),
        memory(*this), outside(*this), side(side), current(program.function) {}

  // Operands.

  Object operator[](mlir::Value value) const { return objects.at(value); }
  /// An op in an unreachable block may use a value that is not.
  bool isBound(mlir::Value value) const { return objects.contains(value); }
  Objects operator[](mlir::ValueRange values) const;
  /// A scalar that decides an address, a size or a branch: never poison.
  Term definite(Term scalar, const llvm::Twine &role);
  Term indexOf(mlir::OpFoldResult value);
  Terms indicesOf(ArrayRef<mlir::OpFoldResult> values);
  Terms indicesOf(mlir::ValueRange values);
  /// The shape of `type`, whose dynamic sizes are the given values.
  Shape shapeOf(mlir::ShapedType type, mlir::ValueRange dynamicSizes);
  /// Its scalable sizes are multiples of `vscale`.
  Shape shapeOf(mlir::VectorType type);
  /// The sort of the elements of `value`.
  static Sort elementOf(mlir::Value value);

  /// The contents of a constant; an input of its own if they are elided.
  Tensor constantTensor(mlir::ElementsAttr attribute);
  Term constantScalar(mlir::TypedAttr attribute);
  using Builder::constant;

  // Definedness.

  /// A run is undefined unless `condition` holds. `rule` says what must hold.
  void require(Term condition, const llvm::Twine &rule);
  /// The same about a buffer. `history` has the ops that may have broken it.
  void requireOf(std::shared_ptr<const History> history, Term condition,
                 const llvm::Twine &rule);
  /// For a `condition` that makes a run defined, but that a defined run may
  /// fail too. `after` must be shown to pass it. It tells nothing about
  /// `before`, and a replay that fails it refutes nothing.
  void requireSufficient(Term condition, const llvm::Twine &rule);
  /// What such a check asks for.
  Term sufficient(Term condition);
  /// An unknown condition of this side: whether what may be undefined is so.
  Term doubt();
  /// A value that both sides find by name, that a proof knows nothing of, and
  /// that no replay relies on. A function that runs alone takes `usual`.
  Term unknown(const llvm::Twine &name, Term usual,
               ArrayRef<Term> operands = {});
  /// Contents that may have become anything, and that nothing else shares.
  Tensor unsettled(const Tensor &contents);
  /// A proof must cover each way in which a run may go, where a replay needs
  /// only one. This tells the two apart.
  Term isProof();
  /// See `Workspace::takesShortcuts`. It is false for `before`.
  Term takesShortcuts();
  /// A name for an unknown that nothing else has.
  std::string freshName();
  void requireSameShape(Indices a, Indices b, const llvm::Twine &rule);
  /// For a rule about ranks or types, past which translation cannot go on.
  void requireStatically(bool condition, const llvm::Twine &rule);
  /// Checks the shape against the static sizes of `type`, and adopts them.
  Object conform(Object object, mlir::Type type, const llvm::Twine &rule);
  [[noreturn]] void unsupported(const llvm::Twine &what);

  /// Whether the current kind of op takes the second value of `knob`. `likely`
  /// is the choice to try first where the reading permits either.
  Term chooses(Knob knob, bool likely = true);
  /// The same, for a knob that no specification leaves open.
  bool reads(Knob knob) { return chooses(knob).isTrue(); }

  // Regions and control flow. Each of these threads memory through its body.

  /// Runs a region, and gives the operands of the terminator that leaves it.
  Objects run(mlir::Region &region, ArrayRef<Object> arguments);
  /// Runs the body of the function that `call` names.
  Objects follow(mlir::Operation *call, mlir::func::FuncOp callee);
  Objects branch(Term condition, function_ref<Objects()> then,
                 function_ref<Objects()> otherwise);
  /// A loop nest over the current op's regions, in lexicographic order.
  Objects loop(Indices bounds, ArrayRef<Object> inits,
               function_ref<Objects(Indices, ArrayRef<Object>)> body);
  /// The same, for iterations that may run in any order. It checks no race.
  Objects parallelLoop(Indices bounds, ArrayRef<Object> inits,
                       function_ref<Objects(Indices, ArrayRef<Object>)> body);
  /// Whether `region` has begun to run, and has not ended.
  bool isRunning(mlir::Region &region) const {
    return activeRegions.contains(&region);
  }
  /// The first state for which `body`, which runs `blocks`, says not to go on.
  Objects
  loopWhile(ArrayRef<mlir::Block *> blocks, ArrayRef<Object> inits,
            function_ref<std::pair<Term, Objects>(ArrayRef<Object>)> body);

  /// For an op without semantics.
  Objects runOpaque(mlir::Operation *op);
  /// The results of the current op, as unknown functions of `operands`.
  Objects opaqueResults(llvm::StringRef description, ArrayRef<Object> operands);
  /// An unknown tensor or, without a shape, scalar. It may hold poison.
  Tensor opaqueValue(const llvm::Twine &description, Sort element,
                     std::optional<Indices> shape, ArrayRef<Object> operands);
  /// An unknown value of a scalar or a ranked type, as a tensor.
  Tensor opaqueValue(const llvm::Twine &description, mlir::Type type,
                     ArrayRef<Object> operands);
  /// An unknown function, which both sides find by its description.
  Term opaque(const llvm::Twine &description, Sort sort,
              ArrayRef<Object> operands);

  /// The op that checks and choices are attributed to.
  mlir::Operation *op() const { return current; }
  void at(mlir::Operation *op) { current = op; }
  void bind(mlir::Value value, const Object &object);
  /// The same for a value that no report should show.
  void bindHidden(mlir::Value value, const Object &object) {
    objects[value] = object;
  }

  Workspace &workspace;
  Program &program;
  Memory memory;
  Outside outside;
  const Side side;
  /// A float tensor with more digits than its type has, and whether it keeps
  /// them.
  struct Precise {
    Term isKept;
    Tensor value;
  };
  llvm::DenseMap<mlir::Value, Precise> precise;
  /// The current iteration of each structured op that is being run.
  llvm::DenseMap<mlir::Operation *, Terms> loopIndices;
  /// What tells this iteration of the enclosing loops from the others. A body
  /// is translated once, so an unknown that may vary must depend on it.
  Terms iteration;
  /// The number of trips for each index of a loop, for guesses.
  TermMap loopBounds;
  /// The calls that lead to the current op.
  std::vector<mlir::Operation *> calls;

private:
  class Blocks;
  class LoopState;

  /// Runs a block up to its terminator.
  void runOps(mlir::Block &block, ArrayRef<Object> arguments);
  Objects operandsOfExit(mlir::Operation *terminator);
  /// `then` where `condition` holds, and else `otherwise`.
  Objects join(Term condition, Objects then, ArrayRef<Object> otherwise);
  void runOp(mlir::Operation *op);
  std::optional<Objects> runLoop(ArrayRef<mlir::Block *> blocks,
                                 ArrayRef<Object> inits, Term trips,
                                 unsigned lastForm,
                                 function_ref<Terms(LoopState &)> build);

  mlir::Operation *current;
  unsigned numFreshNames = 0;
  TermSet computed;
  /// What a function did on some operands, once it is known to do so each time.
  struct Outcome {
    Objects results;
    std::vector<Term> checks;
  };
  std::map<std::pair<mlir::Operation *, SmallVector<unsigned>>,
           std::optional<Outcome>>
      outcomes;
  llvm::DenseMap<mlir::Value, Object> objects;
  llvm::SmallPtrSet<mlir::Region *, 8> activeRegions;
  llvm::SmallPtrSet<mlir::Operation *, 4> enteredFunctions;
  llvm::DenseMap<mlir::Attribute, mlir::Operation *> elidedUsers;
};

} // namespace tosatv

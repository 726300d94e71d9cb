// The meaning of a function, as terms over symbols that two functions share.
#pragma once

#include "semantics/spec/Readings.h"
#include "semantics/term/Builder.h"
#include "semantics/term/Table.h"
#include "semantics/translate/Object.h"
#include "semantics/translate/Types.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/UniqueVector.h"

#include <bitset>
#include <deque>
#include <map>
#include <set>

namespace tosatv {

enum class Side : uint8_t { Before, After };

/// Where an input comes from. Nothing is set for an elided constant.
struct Provenance {
  std::optional<unsigned> argument = {};
  /// Which entry of an argument that is a `!tosa.shape`.
  std::optional<unsigned> entry = {};
  /// The symbol of a variable or a mutable global.
  std::optional<std::string> global = {};
};

struct Symbol {
  enum Kind : uint8_t {
    Data,   ///< An argument, a global or an elided constant.
    Size,   ///< A dynamic size of a `Data` tensor.
    Choice, ///< Whether one kind of op takes a knob's second value.
    /// What else a caller or a callee chooses, such as a stride. A report shows
    /// it only if a function depends on it.
    Setting,
    /// How the terms are being used. It is false in each replay.
    Mode,
  };

  Kind kind = Data;
  /// What a report calls it.
  std::string name;
  /// A scalar has no shape.
  Tensor value;
  /// Of an element, as the program spells it.
  mlir::Type type;

  /// Of data, or of the data that a size belongs to.
  Provenance source = {};
  /// For a size.
  unsigned dimension = 0;
  /// For the size of a scalable dimension: its multiple of `vscale`.
  int64_t lanes = 0;

  // For a choice. Its name is the kind of op, and then whatever tells it from
  // that kind's other choices for the knob.
  llvm::StringRef opName = {};
  Knob knob = {};
  Side side = {};
  bool likely = true;
};

/// The ops that have changed a buffer.
struct History {
  static constexpr llvm::StringLiteral frees = "frees", writes = "writes";

  /// Of an argument or a global. Any other buffer is known by its `origin`.
  std::string name;
  mlir::Operation *origin;
  llvm::SetVector<std::pair<mlir::Operation *, llvm::StringRef>> events;
};

/// What a failed check stands for.
struct Rule {
  std::string text;
  mlir::Operation *op;
  /// What may have made it fail, if it is about a buffer.
  std::shared_ptr<const History> history = nullptr;
};

/// No offset, stride or address of an element is further from 0 than this.
constexpr int64_t maxAddress = int64_t(1) << 56;

/// No target has a larger `vscale`. With a bound, no size of a vector
/// overflows.
constexpr int64_t maxVscale = 1 << 20;

/// A memref argument with strides or an offset that the caller chooses. Each
/// term is a constant or a symbol.
struct GivenLayout {
  Shape shape;
  Layout layout;
};

class OpTable;
class Variables;

/// Everything that the two functions of one validation share.
class Workspace {
public:
  Workspace(const OpTable &ops, Reading reading) : ops(ops), reading(reading) {}

  /// A new input, with a size symbol for each dynamic entry of `shape`.
  Tensor addInput(const llvm::Twine &name, mlir::Type elementType, Sort element,
                  std::optional<ArrayRef<int64_t>> shape,
                  const Provenance &source = {});
  /// Ops of one kind share a choice, unless their `variant`s differ.
  Term choice(Side side, Knob knob, llvm::StringRef opName, bool likely,
              llvm::StringRef variant = "");
  /// The `Setting` with this name. A table has a `length`.
  Term setting(const llvm::Twine &name, mlir::Type type, Sort sort,
               std::optional<int64_t> length = {});
  /// The `Setting` that scalable vectors grow by. It is 1 where one function is
  /// alone.
  Term vscale(mlir::MLIRContext *types);
  /// Null unless a function has asked for it.
  Term usedVscale() const { return settings.lookup("vscale"); }
  /// The `Mode` symbol that is true in each proof, and false in each replay.
  Term isProof() { return mode(proofMode); }
  /// The one that is true in a proof that takes a guess at what `after` does,
  /// and so has to show that the guess is right.
  Term takesShortcuts() { return mode(shortcutMode); }
  bool hasShortcuts() const { return static_cast<bool>(shortcutMode); }
  bool isShortcutMode(const Symbol &symbol) const {
    return symbol.value.data == shortcutMode;
  }
  /// The payload of the opaque function with this description.
  uint64_t opaqueFunction(llvm::StringRef description) {
    return opaqueFunctions.try_emplace(description, opaqueFunctions.size())
        .first->second;
  }
  const Rule &ruleOf(uint64_t status) const { return rules[status - 1]; }

  const OpTable &ops;
  Reading reading;
  TablePool tables;
  Context context;
  std::deque<Symbol> symbols;
  std::vector<Rule> rules;
  /// Inputs that both functions find by name.
  std::map<std::string, Tensor> globals;
  llvm::StringMap<Tensor> elidedConstants;
  /// The elided constants of `before` that `after` may not share. They are
  /// opaque, so that no refutation chooses their contents.
  llvm::StringSet<> unsharedConstants;

  /// Of a rewrite rule, and the terms that they have by their names.
  const Variables *variables = nullptr;
  llvm::StringMap<Terms> variableTerms;

  /// False where one function is run or explained alone.
  bool isCompared = false;
  /// `after` is null where one function is alone.
  mlir::func::FuncOp before, after;
  /// The results that `after` leaves in trailing arguments, in order.
  SmallVector<unsigned> outResults;
  /// The functions whose calls to themselves were not followed. A proof holds
  /// only if `after` refines each of them too.
  std::set<std::string> recursive;
  /// Holds the ops that semantics makes for its own use.
  std::vector<std::unique_ptr<mlir::Block>> scratch;
  /// What the entries of the log of calls stand for.
  llvm::UniqueVector<std::string> labels;
  /// Of the memref arguments of `before`, by name.
  llvm::StringMap<Layout> layouts;
  std::vector<GivenLayout> givenLayouts;
  /// In bytes: what `before` takes for granted of its argument buffers.
  llvm::StringMap<uint64_t> alignments;
  /// What `countLooseTwins` gives for `before`.
  llvm::StringMap<size_t> looseTwins;
  /// Of the globals, as `before` declares them.
  llvm::StringMap<mlir::Attribute> initializers;
  std::bitset<numKnobs> consulted;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      assumptions, warnings;

private:
  Term add(Symbol symbol, Sort sort);
  Term mode(Term &symbol);

  Term proofMode, shortcutMode;
  llvm::StringMap<Term> settings;
  llvm::StringMap<uint64_t> opaqueFunctions;
};

/// Something that a caller can observe. A scalar has no shape.
struct Output {
  std::string name;
  Tensor value;
  /// What is returned, or null for a buffer or global.
  mlir::Value source;
  mlir::Type elementType;
  /// Set for a global or a log: its value in a function that does not list it.
  std::optional<Tensor> unchanged = {};
  /// The symbol of the global whose last contents it is.
  std::optional<std::string> global = {};
  /// Whether its elements are numbers of `Workspace::labels`.
  bool isLabelled = false;
};

struct Program {
  /// Its checks, and then the data of its outputs.
  Terms roots() const;

  mlir::func::FuncOp function;
  /// Statuses that a defined run passes, in order.
  std::vector<Term> checks;
  std::vector<Output> outputs;
  /// What the caller can tell about buffers, apart from their contents. A
  /// scalar that is left out is false.
  std::vector<Output> aliases;
  /// The scalar floats that more than one op computes.
  TermSet repeated;
  /// The values that each run computes once, in order.
  std::vector<std::pair<mlir::Value, Tensor>> trace;
  /// The outermost loops, in order, each with its last state.
  std::vector<std::pair<mlir::Operation *, Terms>> loops;
  /// An op, after the calls that lead to it.
  using Site = std::vector<mlir::Operation *>;
  /// The ops whose results are left open, by what they permit and by the
  /// numbers of their operands' terms.
  std::map<std::string, std::map<std::set<uint64_t>, std::set<Site>>> looseOps;
  /// False if translation stopped at a check that always fails.
  bool isComplete = true;
};

/// Thrown at an op or type that has no semantics.
struct Unsupported : std::exception {
  Unsupported(std::string reason, mlir::Location location)
      : reason(std::move(reason)), location(location) {}

  std::string reason;
  mlir::Location location;
};

/// Whether `bufferization.writable` forbids writes to an argument's buffer.
bool isReadOnly(mlir::func::FuncOp function, unsigned argument);

/// Makes an input for each argument. Unranked ones take `ranks`, in order.
std::vector<Tensor> addArguments(Workspace &workspace,
                                 mlir::func::FuncOp function,
                                 ArrayRef<unsigned> ranks = {});

/// The meaning of `function` on `arguments`. `observed` says which arguments
/// are buffers whose final contents the caller sees. Any past those take
/// `Workspace::outResults`. Throws `Unsupported`.
Program translate(Workspace &workspace, mlir::func::FuncOp function, Side side,
                  ArrayRef<Tensor> arguments, ArrayRef<bool> observed);

} // namespace tosatv

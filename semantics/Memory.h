// Memory is functional: a buffer holds a tensor term, and a store replaces it.
#pragma once

#include "semantics/Object.h"
#include "semantics/Program.h"

namespace tosatv {

class Translator;

struct Buffer {
  /// `Caller` is a memref argument of both functions. `Lent` stands for a
  /// tensor argument, and may be overwritten but not freed.
  enum Kind : uint8_t { Heap, Stack, Constant, Global, Caller, Lent };

  Kind kind;
  Tensor contents;
  Term alive;
  /// Whether its elements lie in row-major order, without gaps.
  bool isDense = true;
  /// Not 0 if a function without a body may know its address. Calls tell such
  /// buffers apart by the order of these numbers.
  unsigned escaped = 0;
  /// While the iterations of a parallel loop are compared: the elements that
  /// one has read and has written.
  Term reads, writes;
};

class Memory {
public:
  explicit Memory(Translator &b) : b(b) {}

  Object allocate(const Tensor &contents, Buffer::Kind kind,
                  bool isDense = true);
  void free(const Object &memref);
  /// Ends the life of the stack buffers from number `first` on.
  void leaveFrame(size_t first);
  /// A memref of `shape` that looks at `source` through `window`.
  static Object view(const Object &source, Shape shape, const IndexMap &window);
  static bool mayOverlap(const Object &a, const Object &b);

  /// In elements, if the layout of its buffer is known.
  std::optional<Terms> stridesOf(const Object &memref);

  Tensor load(const Object &memref);
  Term load(const Object &memref, Indices index);
  void store(const Object &memref, const Tensor &value);
  void store(const Object &memref, Indices index, Term value);
  /// What `load` gives, but poison in place of undefined behaviour.
  Tensor contentsOf(const Object &memref);
  /// Counts as a read of `memref` when iterations are compared.
  void noteRead(const Object &memref);

  /// Makes a buffer for each variable and mutable global that `function` sees.
  void declareGlobals(mlir::func::FuncOp function);
  std::optional<Object> global(llvm::StringRef name) const;
  std::vector<Output> changedGlobals();
  /// Calls a function without a body, and gives its results.
  Objects callExternal(llvm::StringRef name, ArrayRef<Object> arguments);

  /// The program is done with the buffers from number `first` on, but later
  /// calls may still read those that have escaped.
  void abandon(size_t first);

  bool isComparingIterations() const;
  /// Requires that no iteration of `body` touches what another one writes.
  /// `shared` are memrefs that it uses, beyond those that the current op names.
  void requireNoRace(Indices bounds, ArrayRef<Object> shared,
                     function_ref<void(Indices)> body);

  // For branches and loops, which carry the state of buffers as terms.

  struct Footprint {
    SmallVector<unsigned> buffers;
    bool mayFree = false;
  };
  /// The buffers that `op` may touch, given `extra` memrefs.
  Footprint footprintOf(mlir::Operation *op, ArrayRef<Object> extra);
  SmallVector<unsigned> allBuffers() const;
  Terms save(ArrayRef<unsigned> which, bool withLifetimes);
  /// Undoes `save`, and gives the number of terms that it took.
  size_t restore(ArrayRef<unsigned> which, bool withLifetimes,
                 ArrayRef<Term> state);
  void forgetBuffersFrom(size_t count) { buffers.resize(count); }

private:
  struct Global {
    std::string name;
    Object memref;
    Term initial;
    mlir::Type elementType;
  };
  /// Which elements of a buffer an access covers, and their index in the
  /// memref.
  using Coverage =
      function_ref<std::pair<Term, Terms>(const Target &, Indices)>;

  void declareGlobal(const std::string &name, mlir::ShapedType type,
                     mlir::Attribute initializer, mlir::Operation *op);
  void compareInitializers(const std::string &name,
                           mlir::Attribute initializer);
  void escape(unsigned buffer);
  /// The escaped buffers from number `first` on, in the order of their escapes.
  SmallVector<unsigned> escapedFrom(size_t first) const;
  Term element(const Object &memref, Indices index);
  void access(const Object &memref, Coverage covers,
              function_ref<Term(Indices)> written);
  void forEachPart(ArrayRef<unsigned> which, bool withLifetimes,
                   function_ref<void(Term &)> visit);

  Translator &b;
  std::vector<Buffer> buffers;
  std::vector<Global> globals;
  unsigned numEscapes = 0;
};

} // namespace tosatv

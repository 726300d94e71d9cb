// Memory is functional: a buffer holds a tensor term, and a store replaces it.
//
// A memref has an offset, sizes and strides, which are terms, and the buffers
// that it may refer to, each with a condition. The invariant is that the window
// of each such target leads to the very elements that the layout addresses. So
// accesses go by windows, and stay n-dimensional, while the layout answers the
// ops that ask for addresses. In
//
//   %row = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to ...
//
// the layout has the offset 8 * i, and the window takes j to (i, j). No buffer
// has two indices at one address. The files under memory/ have one topic each.
#pragma once

#include "semantics/translate/memory/Buffer.h"

namespace tosatv {

class Translator;

/// The index of `shape` that `toSource` takes to `element`, if any: the last.
std::pair<Term, Terms> searchSource(Builder &b, Indices shape,
                                    function_ref<Terms(Indices)> toSource,
                                    Indices element);

class Memory {
public:
  explicit Memory(Translator &b) : b(b) {}

  size_t size() const { return buffers.size(); }
  Buffer &operator[](size_t number) { return buffers[number]; }
  /// The buffer of a memref that `allocate` gave.
  Buffer &bufferOf(const Object &whole) {
    return buffers[whole.view->front().buffer];
  }
  /// A memref of all of a buffer.
  Object whole(size_t number);

  /// The buffer has the layout of `type`, or else is in row-major order.
  Object allocate(const Tensor &contents, Buffer::Kind kind,
                  mlir::Type type = {}, llvm::StringRef name = "");
  /// The number of a new hidden buffer, which holds any one term.
  unsigned hide(Term state);
  /// A memref of `shape` that looks at `source` through `window`.
  Object view(const Object &source, Shape shape, Layout layout,
              const IndexMap &window);
  bool mayOverlap(const Object &x, const Object &y) const;
  /// Where this is false, the memref has each element once.
  Term mayOverlapItself(const Object &memref);

  // An access to a whole memref takes place only where `happens` holds, if that
  // is given. It bears on the checks and on races, but not on the contents.

  Tensor load(const Object &memref, Term happens = {});
  Term load(const Object &memref, Indices index);
  void store(const Object &memref, const Tensor &value, Term happens = {});
  void store(const Object &memref, Indices index, Term value);
  void copy(const Object &source, const Object &target);
  /// Replaces an element in one step, and gives its old value. Updates of one
  /// `kind` commute. Without a kind, their order matters.
  Term update(const Object &memref, Indices index, std::optional<unsigned> kind,
              function_ref<Term(Term)> change);
  /// What `load` gives, but poison in place of undefined behaviour.
  Tensor contentsOf(const Object &memref);
  /// Counts as a read of `memref` when iterations are compared.
  void noteRead(const Object &memref, Term happens = {});

  // Lifetimes.cpp

  void free(const Object &memref);
  /// Frees the allocation of `memref`, whatever its offset, where `when` holds.
  void freeAllocation(const Object &memref, Term when);
  /// Where this holds, it starts where its allocation does.
  Term isAtOwnAddress(const Object &memref);
  /// Ends the life of the stack buffers from number `first` on.
  void leaveFrame(size_t first);
  Term isSameAllocation(const Object &x, const Object &y);

  // Layouts.cpp

  /// Whether a layout puts two elements at one address, if that can be told.
  static std::optional<bool> overlaps(mlir::MemRefType type);
  /// The layout that `type` gives, with `dynamic` for each part that it leaves
  /// open. That takes the part's dimension, which the offset lacks.
  Layout layoutOf(mlir::Type type, Indices shape,
                  function_ref<Term(std::optional<size_t>)> dynamic);
  /// Puts what `type` states in place of the terms that it makes constant.
  void adoptLayout(Object &memref, mlir::MemRefType type);
  /// Says that a buffer's own address is a multiple of `bytes`.
  void align(const Object &whole, std::optional<uint64_t> bytes);
  /// The address of an element must be a multiple of `bytes`.
  void requireAligned(const Object &memref, Indices index, uint64_t bytes);

  // Tenants.cpp

  /// From here on, `memref` must not change while `tenant` may still be read.
  void addTenant(const Object &memref, Buffer::Tenant tenant);
  /// The home of a tensor that is made from `memref` now.
  Home makeHome(const Object &memref);
  /// Makes the current op a gate of `memref`, and gives its other gates.
  SmallVector<mlir::Operation *> addGate(const Object &memref);
  void requireNoTenant(const Buffer &buffer, Term when, bool isWrite);
  /// The homes of `tensor` must be alive and must still hold it: at `index`, or
  /// else at each index.
  void requireHolds(const Object &tensor, std::optional<Indices> index = {});
  /// The same for what `op` surely reads of its operands.
  void requireOperandsHeld(mlir::Operation *op);
  /// Says where the tensor that an op has just given lives.
  void placeResult(mlir::OpResult value, Object &tensor);

  // Aliases.cpp

  /// A result, or the contents of a memref that is one, as the caller finds
  /// them.
  Tensor handOver(const Object &result);
  /// Which argument buffers are freed, and which buffers `results` lie in.
  std::vector<Output> describeAliases(ArrayRef<Object> results);

  // Globals.cpp

  /// Makes a buffer for each variable and mutable global that `function` sees.
  void declareGlobals(mlir::func::FuncOp function);
  std::optional<Object> global(llvm::StringRef symbol) const;
  std::vector<Output> changedGlobals();
  /// Each global that `roots` depend on must start as it does in `before`.
  void requireSameInitializers(ArrayRef<Term> roots);

  // Races.cpp

  bool isComparingIterations() const;
  /// Requires that no iteration of `body` touches what another one writes.
  /// `shared` are memrefs that it uses, beyond those that the current op names.
  void requireNoRace(Indices bounds, ArrayRef<Object> shared,
                     function_ref<void(Indices)> body);

  // State.cpp, for branches and loops, which carry buffers as terms.

  struct Footprint {
    llvm::SmallSetVector<unsigned, 8> buffers;
    bool mayFree = false, hasCalls = false;
  };
  /// The buffers that `blocks` may touch, given `extra` memrefs.
  Footprint footprintOf(ArrayRef<mlir::Block *> blocks, ArrayRef<Object> extra);
  SmallVector<unsigned> allBuffers() const;
  Terms save(ArrayRef<unsigned> which, bool withLifetimes);
  /// Undoes `save`, and gives the number of terms that it took.
  size_t restore(ArrayRef<unsigned> which, bool withLifetimes,
                 ArrayRef<Term> state);
  void forgetBuffersFrom(size_t count);
  /// The buffers that a clone or a reallocation was made from, directly or not.
  SmallVector<unsigned> sourcesOf(const Buffer &buffer) const;
  /// From now on, functions without a body may know the buffer.
  void escape(unsigned buffer);
  /// Those from number `first` on that have escaped, in that order.
  SmallVector<unsigned> escapedFrom(size_t first) const;

private:
  struct Global {
    std::string symbol;
    Object memref;
    Term initial;
    mlir::Type elementType;
    /// Its declaration, if that gives it another initial value than `before`.
    mlir::Operation *reinitializer;
  };
  /// The index of one element, or nothing for the whole memref.
  using Place = std::optional<Indices>;

  void declareGlobal(llvm::StringRef symbol, mlir::ShapedType type,
                     mlir::Attribute initializer, mlir::Operation *op);
  bool keepsInitializer(llvm::StringRef symbol, mlir::Attribute initializer);
  /// Whether two buffers of the model may really be one.
  bool mayBeOne(unsigned x, unsigned y) const;
  void layOut(Buffer &buffer, mlir::Type type);
  void requireUsable(const Target &target, Term when);
  bool hasNeighbours(unsigned buffer) const;
  void noteReachOutside(unsigned buffer);
  void requireInside(const Object &memref, const Target &target, Place place);
  void noteChange(Buffer &buffer, Term when, llvm::StringRef verb);
  std::pair<Term, Terms> covers(const Target &target, Place place,
                                Indices element);
  Term element(const Object &memref, Indices index);
  Term newElement(const Target &target, Indices index, Term value,
                  Indices element);
  Tensor gather(const Object &memref);
  void access(const Object &memref, Place place, Term happens,
              Term Buffer::Accesses::*kind,
              function_ref<Term(Indices)> written);
  void forEachPart(ArrayRef<unsigned> which, bool withLifetimes,
                   function_ref<void(Term &)> visit);

  Translator &b;
  std::deque<Buffer> buffers;
  std::vector<Global> globals;
  unsigned numEscapes = 0;
};

} // namespace tosatv

// Memory is functional: a buffer holds a tensor term, and a store replaces it.
// A memref is a list of the buffers that it may look at, each through a window.
// Contents are indexed like the buffer's own shape, so no layout may put two
// elements at one address. The files under memory/ have one topic each.
#pragma once

#include "semantics/translate/Object.h"
#include "semantics/translate/Program.h"

namespace tosatv {

class Translator;

struct Buffer {
  /// `Caller` is a memref argument of both functions. `Lent` stands for a
  /// tensor argument, and may be overwritten but not freed. `Borrowed` stands
  /// for any other tensor.
  enum Kind : uint8_t { Heap, Stack, Constant, Global, Caller, Lent, Borrowed };

  /// A tensor that lives in the buffer, and the op that says so. For a clone,
  /// which may live there for good, both are null.
  struct Tenant {
    mlir::Value tensor;
    mlir::Operation *link = nullptr;
  };

  Kind kind = Heap;
  /// Of an argument or a global.
  std::string name;
  Tensor contents;
  Term alive;
  /// In elements.
  Terms strides;
  Term offset;
  /// Of its first element, in bytes.
  uint64_t alignment = 1;
  /// Not empty if it is modelled as a copy, but may really be some other
  /// buffer. The two sides use one name only if they mean the same buffers.
  std::string mayAlias;
  /// Whether it may really lie in the buffer of a tensor argument.
  bool mayBeArgument = false;
  SmallVector<Tenant, 0> tenants;
  /// The ops through which tensors have reached it.
  SmallVector<mlir::Operation *, 0> gates;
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

  /// The buffer has the layout of `type`, or else is in row-major order.
  Object allocate(const Tensor &contents, Buffer::Kind kind,
                  mlir::Type type = {}, llvm::StringRef name = "");
  /// The buffer of a memref that `allocate` gave.
  Buffer &bufferOf(const Object &whole) {
    return buffers[whole.view->front().buffer];
  }
  void free(const Object &memref);
  /// Ends the life of the stack buffers from number `first` on.
  void leaveFrame(size_t first);
  /// A memref of `shape` that looks at `source` through `window`.
  static Object view(const Object &source, Shape shape, const IndexMap &window);
  static bool mayOverlap(const Object &a, const Object &b);
  static bool mayOverlapItself(const Object &memref);

  // An access to a whole memref takes place only where `happens` holds, if that
  // is given. It bears on the checks and on races, but not on the contents.

  Tensor load(const Object &memref, Term happens = {});
  Term load(const Object &memref, Indices index);
  void store(const Object &memref, const Tensor &value, Term happens = {});
  void store(const Object &memref, Indices index, Term value);
  void copy(const Object &source, const Object &target);
  /// What `load` gives, but poison in place of undefined behaviour.
  Tensor contentsOf(const Object &memref);
  /// Counts as a read of `memref` when iterations are compared.
  void noteRead(const Object &memref, Term happens = {});

  // Layouts.cpp

  /// The address of an element, in elements from its buffer's own address.
  Term positionOf(const Object &memref, Indices index);
  Terms stridesOf(const Object &memref);
  /// Says that a buffer's own address is a multiple of `bytes`.
  void align(const Object &whole, std::optional<uint64_t> bytes);
  /// The address of an element must be a multiple of `bytes`.
  void requireAligned(const Object &memref, Indices index, uint64_t bytes);

  // Aliases.cpp

  /// From here on, `memref` must not change while `tenant` may still be read.
  void addTenant(const Object &memref, Buffer::Tenant tenant);
  /// Makes the current op a gate of `memref`, and gives its other gates.
  SmallVector<mlir::Operation *> addGate(const Object &memref);
  /// `memref` must be alive, and must still hold `tensor`.
  void requireHolds(const Object &memref, const Tensor &tensor);
  /// The contents of a result, as the caller finds them.
  Tensor handOver(const Object &result);
  /// Which argument buffers are freed, and which buffers `results` lie in.
  std::vector<Output> describeAliases(ArrayRef<Object> results);

  // Globals.cpp

  /// Makes a buffer for each variable and mutable global that `function` sees.
  void declareGlobals(mlir::func::FuncOp function);
  std::optional<Object> global(const GlobalId &id) const;
  std::vector<Output> changedGlobals();
  /// Each global that `roots` depend on must start as it does in `before`.
  void requireSameInitializers(ArrayRef<Term> roots);

  // ExternalCalls.cpp

  /// Calls a function without a body, and gives its results.
  Objects callExternal(llvm::StringRef name, ArrayRef<Object> arguments);
  /// The program is done with the buffers from number `first` on, but later
  /// calls may still read those that have escaped.
  void abandon(size_t first);

  // Races.cpp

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
    GlobalId id;
    Object memref;
    Term initial;
    mlir::Type elementType;
    /// Its declaration, if that gives it another initial value than `before`.
    mlir::Operation *reinitializer;
  };
  /// Which elements of a buffer an access covers, and their index in the
  /// memref.
  using Coverage =
      function_ref<std::pair<Term, Terms>(const Target &, Indices)>;

  void declareGlobal(const GlobalId &id, mlir::ShapedType type,
                     mlir::Attribute initializer, mlir::Operation *op);
  bool keepsInitializer(const GlobalId &id, mlir::Attribute initializer);
  void layOut(Buffer &buffer, mlir::Type type);
  void requireNoTenant(const Buffer &buffer, Term when, bool isWrite);
  void requireUsable(const Target &target, Term when);
  std::pair<Term, Terms> fromBuffer(const Target &target, Indices element);
  void accessWhole(const Object &memref, Term happens,
                   function_ref<Term(Indices)> written);
  void escape(unsigned buffer);
  /// The escaped buffers from number `first` on, in the order of their escapes.
  SmallVector<unsigned> escapedFrom(size_t first) const;
  Term element(const Object &memref, Indices index);
  void access(const Object &memref, Term isEmpty, Term happens, Coverage covers,
              function_ref<Term(Indices)> written);
  void forEachPart(ArrayRef<unsigned> which, bool withLifetimes,
                   function_ref<void(Term &)> visit);

  Translator &b;
  std::vector<Buffer> buffers;
  std::vector<Global> globals;
  unsigned numEscapes = 0;
};

} // namespace tosatv

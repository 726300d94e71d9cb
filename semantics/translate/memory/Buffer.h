// The state of one piece of memory.
#pragma once

#include "semantics/translate/Object.h"
#include "semantics/translate/Program.h"

namespace tosatv {

struct Buffer {
  enum Kind : uint8_t {
    Heap,
    Stack,
    Constant,
    Global,
    Caller,   ///< A memref argument of both functions.
    Lent,     ///< For a tensor argument. It may be overwritten, but not freed.
    Borrowed, ///< For any other tensor.
    Foreign,  ///< From a call. It may be any buffer that has escaped.
    Hidden,   ///< State that no memref reaches, such as what has been printed.
  };

  /// Something that may live in the buffer, which must then not be written.
  struct Tenant {
    /// Null for a clone or the result of a call, which may live there for good.
    mlir::Value tensor;
    /// The op that says so. Null for a clone, which outlives a free.
    mlir::Operation *link = nullptr;
  };

  /// The elements that one iteration of a parallel loop has touched.
  struct Accesses {
    Term reads, writes, updates;
    /// Whether there is any read or write at all.
    bool hasPlain = false;
    /// One bit for each kind of atomic update.
    uint64_t updateKinds = 0;
  };

  Sort element() const { return contents.element(); }
  const Shape &shape() const { return contents.shape; }

  Kind kind = Heap;
  /// Of an argument or a global.
  std::string name;
  /// The first buffer of its allocation. A buffer of bytes that is only used
  /// through typed views has one more buffer for each of them.
  unsigned allocation = 0;
  /// The `memref.view` ops that give such further buffers, with their numbers.
  /// One whose sizes are not known beforehand has none.
  SmallVector<std::pair<mlir::Operation *, std::optional<unsigned>>, 0> views;

  /// How many bytes into that allocation it lies.
  Term shift;

  Tensor contents;
  Term alive, isFreeable;
  /// The ops that free it.
  std::shared_ptr<History> frees;

  Layout layout;
  /// False if an affine map places its elements, so that `layout` is unknown.
  bool isStrided = true;
  /// The offset of the memref that it was allocated as.
  Term ownOffset;
  /// Of the address that its offset counts from, in bytes.
  uint64_t alignment = 1;

  /// What a clone or a reallocation was made from, and may really be.
  std::shared_ptr<const Object> origin;
  /// Whether a loop has left such a buffer alive that was made from this one.
  bool hasLostHeir = false;
  /// Not empty if it is modelled as a copy of a tensor, but may really be some
  /// other buffer. The two sides use one name only if they mean the same ones.
  std::string mayAlias;
  /// For a memref from a call: what tells that call from the others.
  Term call;
  /// Whether it may really lie in the buffer of a tensor argument.
  bool mayBeArgument = false;
  /// Whether it is that of a tensor which the caller may go on using.
  bool isReadOnly = false;
  /// Of the tensor that it was made from.
  SmallVector<Home, 0> homes;

  SmallVector<Tenant, 0> tenants;
  /// One for each tensor that was made from it.
  SmallVector<std::shared_ptr<History>, 0> watchers;
  /// The ops through which tensors have reached it.
  SmallVector<mlir::Operation *, 0> gates;
  /// Not 0 if a function without a body may know its address. Calls tell such
  /// buffers apart by the order of these numbers.
  unsigned escaped = 0;
  /// Set while the iterations of a parallel loop are compared.
  std::optional<Accesses> accesses;
};

/// How many bytes an element takes in memory.
inline int64_t bytesOf(Sort element) {
  return static_cast<int64_t>(
      llvm::PowerOf2Ceil(llvm::divideCeil(element.width, 8)));
}

} // namespace tosatv

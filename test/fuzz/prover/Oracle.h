// A plain interpreter of MLIR's ops, to check verdicts against.
//
// It shares no code with the product, and follows docs/refinement.md. Where
// that leaves a question open, or a run is too long, the run is undecided, and
// says nothing for or against a verdict.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <functional>
#include <map>
#include <memory>

namespace fuzz {

using Sizes = llvm::SmallVector<int64_t, 2>;

struct Scalar {
  /// Zero beyond the type's width.
  uint64_t bits = 0;
  bool isPoison = false;
};
constexpr Scalar poison{0, true};

struct Storage {
  enum State : uint8_t { Tensor, Writable, Constant, Freed };

  std::vector<Scalar> cells;
  State state;
  /// Whether the function has not allocated it.
  bool isForeign = false;
  /// For a tensor that was made from a memref: where each cell really lives.
  std::shared_ptr<Storage> home = nullptr;
  std::vector<const Scalar *> homeCells = {};
};

/// A scalar or, with storage, a strided view: a tensor or a memref.
struct Object {
  Object(Scalar scalar = {}) : scalar(scalar) {}
  /// New storage, full of poison.
  Object(const Sizes &shape, Storage::State state);

  Scalar &at(llvm::ArrayRef<int64_t> index) const;

  Scalar scalar;
  std::shared_ptr<Storage> storage;
  int64_t offset = 0;
  Sizes shape, strides;
};
using Objects = llvm::SmallVector<Object, 2>;

struct Run {
  enum Kind : uint8_t { Defined, Undefined, Undecided };

  Kind kind = Defined;
  std::string reason = {};
  /// The results, and then each argument as the run left it.
  Objects outputs = {};
  int64_t steps = 0, longestLoop = 0;
};

/// Leaves `arguments` as they are.
Run execute(mlir::func::FuncOp function, llvm::ArrayRef<Object> arguments);

/// Of a scalar, or of a vector's lanes.
unsigned widthOf(mlir::Type type);
/// In lexicographic order.
void forEachIndex(const Sizes &shape,
                  llvm::function_ref<void(const Sizes &)> visit);

// The rest is for the files that give ops their meanings.

[[noreturn]] void undefined(llvm::StringRef reason);
[[noreturn]] void undecided(llvm::StringRef reason);

class Machine {
public:
  const Object &operator[](mlir::Value value) { return values[value]; }
  Objects operator[](mlir::ValueRange range);
  /// The signed value of a condition, an index, a size or a bound.
  int64_t definite(mlir::OpFoldResult value);
  template <typename Range> Sizes allDefinite(const Range &range) {
    Sizes numbers;
    for (auto value : range)
      numbers.push_back(definite(value));
    return numbers;
  }

  /// Gives the operands of the region's terminator.
  Objects run(mlir::Region &region, llvm::ArrayRef<Object> arguments);
  Scalar load(const Object &array, llvm::ArrayRef<int64_t> index);
  void store(const Object &array, llvm::ArrayRef<int64_t> index, Scalar value);
  void copy(const Object &from, const Object &to);
  Object clone(const Object &array, Storage::State state);

  /// The iterations of one parallel loop that have touched each cell.
  struct Accesses {
    int64_t iteration = 0;
    std::map<const Scalar *, std::map<int64_t, bool>> wrote = {};
    /// So that no address is used twice.
    std::vector<std::shared_ptr<Storage>> keptAlive = {};
  };
  std::vector<Accesses> parallelLoops;
  /// So that no address that was taken is used twice.
  std::vector<std::shared_ptr<Storage>> addressed;
  /// The point that each running Linalg op is at.
  llvm::DenseMap<mlir::Operation *, Sizes> points;
  int64_t steps = 0, longestLoop = 0;

private:
  void step();
  Objects
  mapLanes(mlir::Operation *op,
           llvm::function_ref<Objects(Machine &, mlir::Operation *)> meaning);
  void bind(mlir::Value value, Object object);
  Scalar &access(const Object &array, llvm::ArrayRef<int64_t> index,
                 bool writes);

  llvm::DenseMap<mlir::Value, Object> values;
};

struct Meanings {
  template <typename... OpTypes, typename Meaning> void add(Meaning meaning) {
    ((ofOp[mlir::TypeID::get<OpTypes>()] =
          [meaning](Machine &m, mlir::Operation *op) {
            return Objects{meaning(m, llvm::cast<OpTypes>(op))};
          }),
     ...);
  }

  llvm::DenseMap<mlir::TypeID,
                 std::function<Objects(Machine &, mlir::Operation *)>>
      ofOp;
};

void addScalarOps(Meanings &ops);
void addArrayOps(Meanings &ops);
void addBufferOps(Meanings &ops);
void addLoopOps(Meanings &ops);
void addVectorOps(Meanings &ops);

/// The value of an integer or float attribute.
Scalar scalarOf(mlir::Attribute attribute);
Scalar evaluate(mlir::AffineExpr expr, llvm::ArrayRef<int64_t> dims,
                llvm::ArrayRef<int64_t> symbols);
Object sliceOf(Machine &m, mlir::Operation *slice, const Object &source,
               const llvm::SmallBitVector &dropped);
/// The value of `result`, which is a vector or a scalar.
Object tabulateLanes(mlir::Value result,
                     llvm::function_ref<Scalar(const Sizes &)> lane);
Objects asObjects(const Sizes &index);

} // namespace fuzz

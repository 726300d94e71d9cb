// A function in the making.
#pragma once

#include "tools/mutate/Random.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace tosatv::hunt {

using Shape = llvm::SmallVector<int64_t>;
/// In place of a size that a type hides.
constexpr int64_t hidden = -1;

struct Scalar {
  enum Kind : uint8_t { Bool = 1, Signed = 2, Unsigned = 4, Float = 8 };
  bool operator==(const Scalar &) const = default;
  bool isFloat() const { return kind == Float; }

  llvm::StringLiteral name;
  Kind kind;
  unsigned bits;
};
constexpr Scalar i1{"i1", Scalar::Bool, 1}, i8{"i8", Scalar::Signed, 8},
    i16{"i16", Scalar::Signed, 16}, i32{"i32", Scalar::Signed, 32},
    i64{"i64", Scalar::Signed, 64}, index{"index", Scalar::Signed, 64},
    ui8{"ui8", Scalar::Unsigned, 8}, f16{"f16", Scalar::Float, 16},
    bf16{"bf16", Scalar::Float, 16}, f32{"f32", Scalar::Float, 32};

struct Value {
  int64_t rank() const { return std::ssize(shape); }
  /// As in "%0 : i32".
  std::string typed() const { return name + " : " + type; }

  std::string name, type;
  Scalar element = i32;
  /// Sizes at which the function is defined, and those that `type` shows.
  Shape shape = {}, declared = {};
  bool isTensor = true;
};

/// The ops that go into one program.
enum class Family : uint8_t {
  Tosa,       ///< With its shape arithmetic.
  Structured, ///< Linalg, tensor, and arith on tensors.
  Scalars,    ///< Arith and affine ops on scalars.
};

/// The parameters of an op that a later one may undo, such as a slice.
struct Layout {
  /// The shape that they apply to.
  Shape shape;
  Shape first, second, third;
};

class Draft : public Random {
public:
  Draft(Family family, uint64_t seed) : Random(seed), family(family) {}

  Scalar anyScalar();
  /// A corner value, or a random one.
  std::string literal(Scalar element);
  /// `shape`, with some sizes hidden if this program hides any.
  Shape declare(Shape shape);
  static std::string typeOf(Scalar element, const Shape &declared);

  /// In a family of scalars, each of these ignores `shape`.
  Value argument(Scalar element, const Shape &shape);
  Value constant(Scalar element, const Shape &shape, llvm::StringRef values);
  Value anyConstant(Scalar element, const Shape &shape);
  /// A constant, an argument or an earlier value.
  Value operand(Scalar element, const Shape &shape);
  /// The same, with the very type of `model`.
  Value operandLike(const Value &model);
  /// A constant or an argument that is no tensor.
  Value scalar(Scalar element);
  /// The number itself, or else an index that is meant to hold it.
  std::string size(int64_t value, bool isHidden);
  Value empty(Scalar element, const Shape &shape, const Shape &declared);
  /// For `outs`. Its elements may be undefined, unless it `isRead`.
  Value destination(Scalar element, const Shape &shape, bool isRead);

  Value shapeConstant(llvm::ArrayRef<int64_t> sizes);
  /// Adds a TOSA op, whose name has no "tosa.".
  Value emit(llvm::StringRef op, llvm::ArrayRef<Value> operands,
             llvm::StringRef attributes, Scalar element, const Shape &shape);
  /// Adds an op that is given as text. `result` needs no name.
  Value write(llvm::StringRef text, Value result);
  static Value tensor(Scalar element, const Shape &shape,
                      const Shape &declared) {
    return {"", typeOf(element, declared), element, shape, declared};
  }
  /// A type like that of `model`, with other elements.
  static Value withElement(const Value &model, Scalar element);

  /// Some programs return an earlier value too.
  std::string finish(const Value &result);

  const Family family;
  bool hasDynamicSizes = false;
  std::optional<Layout> lastSlice, lastPack;

private:
  Value addArgument(Value value);
  Value plain(Scalar element, const Shape &shape, const Shape &declared) const;

  std::vector<Value> values;
  std::vector<std::string> arguments, lines;
};

/// As in "1, 2, 3".
std::string listOf(llvm::ArrayRef<int64_t> numbers);

} // namespace tosatv::hunt

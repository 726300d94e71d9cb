// A TOSA function in the making, and the choices that decide it.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <random>
#include <string>
#include <vector>

namespace tosatv::hunt {

using Shape = llvm::SmallVector<int64_t>;

struct Scalar {
  enum Kind : uint8_t { Bool = 1, Signed = 2, Unsigned = 4, Float = 8 };
  bool operator==(const Scalar &) const = default;

  llvm::StringLiteral name;
  Kind kind;
  unsigned bits;
};
constexpr Scalar i1{"i1", Scalar::Bool, 1}, i8{"i8", Scalar::Signed, 8},
    i16{"i16", Scalar::Signed, 16}, i32{"i32", Scalar::Signed, 32},
    i64{"i64", Scalar::Signed, 64}, ui8{"ui8", Scalar::Unsigned, 8},
    f16{"f16", Scalar::Float, 16}, bf16{"bf16", Scalar::Float, 16},
    f32{"f32", Scalar::Float, 32};

struct Value {
  std::string name, type;
  Scalar element = i32;
  /// Sizes at which the function is defined. `type` may hide some of them.
  Shape shape;

  int64_t rank() const { return std::ssize(shape); }
};

/// Every decision goes through `pick`, and 0 is always the simplest answer. So
/// a list of numbers replays a program, and smaller numbers shrink it.
class Draft {
public:
  /// Later picks come from `choices`. When they run out, more are added, from
  /// `random` or as zeros.
  void follow(std::vector<unsigned> &choices, std::mt19937_64 *random);
  int64_t pick(int64_t count);
  bool oneIn(int64_t count) { return pick(count) == count - 1; }
  template <typename T> T pickFrom(std::initializer_list<T> options) {
    return options.begin()[pick(std::ssize(options))];
  }

  Scalar anyScalar();
  /// A corner value, or a random one.
  std::string literal(Scalar element);

  Value argument(Scalar element, const Shape &shape);
  Value constant(Scalar element, const Shape &shape, llvm::StringRef values);
  Value anyConstant(Scalar element, const Shape &shape);
  /// A constant, an argument or an earlier value.
  Value operand(Scalar element, const Shape &shape);
  Value shapeConstant(llvm::ArrayRef<int64_t> sizes);
  Value emit(llvm::StringRef op, llvm::ArrayRef<Value> operands,
             llvm::StringRef attributes, Scalar element, const Shape &shape);

  std::string finish(const Value &result) const;

  bool hasDynamicSizes = false;

private:
  std::string typeOf(Scalar element, const Shape &shape, bool mayHideSizes);
  std::string define(llvm::StringRef op, llvm::ArrayRef<Value> operands,
                     llvm::StringRef attributes, llvm::StringRef type);

  std::vector<unsigned> *choices = nullptr;
  std::mt19937_64 *random = nullptr;
  size_t position = 0;
  std::vector<Value> values;
  std::vector<std::string> arguments, lines;
};

} // namespace tosatv::hunt

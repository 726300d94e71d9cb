// The places where the TOSA specification can be read in more than one way.
#pragma once

#include "semantics/spec/Tolerance.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>

namespace tosatv {

enum class Spec : uint8_t { V1_0, V0_23, MLIR, V1_1 };
constexpr std::array<llvm::StringLiteral, 4> specNames{"1.0", "0.23", "mlir",
                                                       "1.1"};

/// Each knob has two values, and is named here after the second.
enum class Knob : uint8_t {
  IgnoreZeroSign,
  MultiplyPadding,
  SkipStrideGaps,
  BiasFirst,
  AnyOrder,
  NoSumInit,
  FiniteMinMaxInit,
  OrderedZeros,
  FlushSubnormals,
  NarrowTowardZero,
  CastNaNToAnything,
  AverageByReciprocal,
  NegateBySubtracting,
  TotalPow,
  LiteralUnsignedRescale,
  WrapOnOverflow,
  NoSpecialValues,
  NarrowIndices,
  CompareZerosAnyhow,
  ExtraPrecision,
  QuantizeToNearest,
  FuseContraction,
  RealArithmetic,
};
constexpr size_t numKnobs = static_cast<size_t>(Knob::RealArithmetic) + 1;

/// Whether the second value of a knob leaves some runs out of the comparison.
constexpr bool narrowsInputs(Knob knob) {
  return knob == Knob::NoSpecialValues || knob == Knob::NarrowIndices;
}
/// Whether the second value of a knob permits the first, and more.
constexpr bool addsFreedom(Knob knob) {
  return knob == Knob::CompareZerosAnyhow || knob == Knob::ExtraPrecision;
}
/// Whether a knob says what is compared, and so is no part of a program.
constexpr bool bearsOnComparison(Knob knob) {
  return knob == Knob::IgnoreZeroSign || knob == Knob::AnyOrder ||
         knob == Knob::RealArithmetic || narrowsInputs(knob);
}
/// Whether the two values of a knob mean the same over the reals.
constexpr bool isAboutRounding(Knob knob) {
  using enum Knob;
  return llvm::is_contained({MultiplyPadding, SkipStrideGaps, BiasFirst,
                             AnyOrder, NoSumInit, OrderedZeros, FlushSubnormals,
                             NarrowTowardZero, AverageByReciprocal,
                             NegateBySubtracting, CompareZerosAnyhow,
                             ExtraPrecision, FuseContraction},
                            knob);
}

/// Under `index-range=32`, indices and sizes are below this in magnitude.
constexpr int64_t narrowIndexLimit = int64_t(1) << 31;

/// Which of a knob's values a reading permits.
enum class Permitted : uint8_t { First, Second, Either };

struct KnobInfo {
  Knob knob;
  llvm::StringLiteral name;
  std::array<llvm::StringLiteral, 2> values;
  /// By `Spec`.
  std::array<Permitted, specNames.size()> permitted;
  llvm::StringLiteral sections;
  llvm::StringLiteral question;

  /// One value's name, or both.
  std::string describe(Permitted which) const;
};

llvm::ArrayRef<KnobInfo> allKnobs();
inline const KnobInfo &infoOf(Knob knob) {
  return allKnobs()[static_cast<size_t>(knob)];
}

/// A version of the specification, with some knobs pinned.
class Reading {
public:
  explicit Reading(Spec spec = Spec::V1_0);

  /// Takes one of `specNames`, and pins of the form `KNOB=VALUE`.
  static llvm::Expected<Reading> parse(llvm::StringRef spec,
                                       llvm::ArrayRef<std::string> pins);
  llvm::Error pin(llvm::StringRef setting);
  /// Pinning `conv-padding` makes the gaps of a stride follow it, unless they
  /// have a pin of their own.
  void pin(Knob knob, bool second);

  Permitted operator[](Knob knob) const {
    return permitted[static_cast<size_t>(knob)];
  }
  bool has(Knob knob) const { return (*this)[knob] == Permitted::Second; }

  Tolerance tolerance;

private:
  std::array<Permitted, numKnobs> permitted{};
  bool areGapsPinned = false;
};

} // namespace tosatv

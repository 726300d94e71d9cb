// The types of terms.
#pragma once

#include "llvm/ADT/APFloat.h"

#include <cstdint>
#include <string>

namespace tosatv {

/// A scalar type, or a tensor of one with a rank. Sizes are not part of a sort.
struct Sort {
  enum Kind : uint8_t {
    Index,  ///< A mathematical integer, which never wraps.
    Int,    ///< A signless bit vector of 1 to 64 bits.
    Float,  ///< A float of at most 64 bits.
    Status, ///< 0 for a defined run, or else the number of the broken rule.
    Tuple,  ///< A loop, whose parts are taken with `Op::Result`.
  };
  static constexpr int8_t scalarRank = -1;

  Kind kind = Index;
  uint8_t width = 64;
  uint8_t format = 0;
  int8_t rank = scalarRank;

  static constexpr Sort index() { return {}; }
  static constexpr Sort integer(unsigned width) {
    return {Int, static_cast<uint8_t>(width)};
  }
  static constexpr Sort boolean() { return integer(1); }
  static constexpr Sort status() { return {Status}; }
  static constexpr Sort tuple() { return {Tuple}; }
  static Sort floating(const llvm::fltSemantics &semantics) {
    return {Float,
            static_cast<uint8_t>(llvm::APFloat::getSizeInBits(semantics)),
            static_cast<uint8_t>(llvm::APFloat::SemanticsToEnum(semantics))};
  }
  static constexpr Sort f32() {
    return {Float, 32, llvm::APFloat::S_IEEEsingle};
  }
  static constexpr Sort f64() {
    return {Float, 64, llvm::APFloat::S_IEEEdouble};
  }

  bool isTensor() const { return rank != scalarRank; }
  bool isIndex() const { return kind == Index && !isTensor(); }
  bool isInt() const { return kind == Int && !isTensor(); }
  bool isBool() const { return isInt() && width == 1; }
  bool isFloat() const { return kind == Float && !isTensor(); }

  Sort element() const { return {kind, width, format}; }
  Sort tensor(size_t newRank) const {
    return {kind, width, format, static_cast<int8_t>(newRank)};
  }
  const llvm::fltSemantics &semantics() const {
    return llvm::APFloat::EnumToSemantics(
        static_cast<llvm::APFloat::Semantics>(format));
  }

  uint64_t mask() const { return ~uint64_t(0) >> (64 - width); }
  uint64_t signBit() const { return uint64_t(1) << (width - 1); }
  int64_t minSigned() const { return -maxSigned() - 1; }
  int64_t maxSigned() const { return static_cast<int64_t>(signBit() - 1); }

  uint32_t key() const {
    return kind | width << 8 | format << 16 |
           static_cast<uint32_t>(static_cast<uint8_t>(rank)) << 24;
  }
  bool operator==(const Sort &) const = default;
};

/// As in "bf16", or "i8[2]" for a tensor of rank 2.
std::string toString(Sort sort);

} // namespace tosatv

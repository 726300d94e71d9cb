// How to apply each op to a value.
#pragma once

#include "tools/hunt/Draft.h"

namespace tosatv::hunt {

/// Nothing if the op does not fit; the draft is then of no more use.
using Made = std::optional<Value>;

struct OpMaker {
  llvm::StringLiteral name;
  /// The `Scalar::Kind`s that it takes.
  unsigned kinds;
  /// `op` is the name without its dialect.
  Made (*make)(Draft &draft, llvm::StringRef op, const Value &x);
  /// The ops that may undo or absorb it, with spaces between them.
  llvm::StringLiteral partners = "";
};

constexpr unsigned bools = Scalar::Bool, integers = Scalar::Signed,
                   floats = Scalar::Float, numbers = integers | floats,
                   signless = bools | numbers,
                   any = signless | Scalar::Unsigned;

llvm::ArrayRef<OpMaker> tosaMakers();
llvm::ArrayRef<OpMaker> shapeMakers();
llvm::ArrayRef<OpMaker> linalgMakers();
llvm::ArrayRef<OpMaker> tensorMakers();
/// These take tensors and scalars alike.
llvm::ArrayRef<OpMaker> arithMakers();
llvm::ArrayRef<OpMaker> affineMakers();

Made linalgGeneric(Draft &draft, llvm::StringRef op, const Value &x);
/// An op of a payload that makes a `to` of a `from`, as in "arith.extsi".
std::string anyConversion(Draft &draft, Scalar from, Scalar to);
/// One that suits a reduction, unless `isAny`.
std::string anyCombiner(Draft &draft, Scalar element, bool isAny);
Shape anyPermutation(Draft &draft, int64_t size);

} // namespace tosatv::hunt

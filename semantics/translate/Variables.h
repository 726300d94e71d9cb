// Attributes that a rewrite rule leaves open. Semantics reads them as terms.
#pragma once

#include "semantics/translate/Translator.h"

namespace tosatv {

class Variables {
public:
  virtual ~Variables() = default;

  /// The entries of the current op's attribute `name`, if a variable gives it.
  virtual std::optional<Terms> entriesOf(Translator &b,
                                         llvm::StringRef name) const = 0;
  /// Called at the end of each function. That of `before` gets the guard.
  virtual void finish(Translator &b) const = 0;
};

// The attribute `name` of the current op, which is `given` unless it is a
// variable.

Terms indicesOfAttribute(Translator &b, llvm::StringRef name,
                         ArrayRef<int64_t> given);
Term scalarOfAttribute(Translator &b, llvm::StringRef name,
                       mlir::TypedAttr given);
Tensor tensorOfAttribute(Translator &b, llvm::StringRef name,
                         mlir::ElementsAttr given);

} // namespace tosatv

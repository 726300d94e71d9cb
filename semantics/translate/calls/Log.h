// A list that grows as a replay runs. In a proof it stays empty.
#pragma once

#include "semantics/translate/Program.h"

namespace tosatv {

class Translator;

/// Its state lies in hidden buffers, which branches and loops carry.
class Log {
public:
  Log(Translator &b, mlir::Type type);

  Term length() const;
  /// Adds a scalar, or the elements of a tensor in row-major order.
  void append(const Tensor &values);
  /// From here on, nothing is known of it.
  void lose();
  /// Nothing if the function has left it alone.
  std::optional<Output> output(llvm::StringRef name) const;

private:
  void setLength(Term length);

  Translator &b;
  mlir::Type type;
  Tensor empty;
  /// The numbers of its buffers.
  unsigned entries, count;
};

} // namespace tosatv

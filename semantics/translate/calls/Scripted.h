// One way for callees to behave, which a replay can run.
//
// Each result of a callee comes from a table, and so does what it writes to a
// memref operand. The tables are inputs, which a search chooses. A call finds
// its entries by its place among all the calls, so that both sides get the same
// ones for as long as they make the same calls. What the calls are given goes
// to logs, which are outputs.
#pragma once

#include "semantics/translate/calls/Callee.h"
#include "semantics/translate/calls/Log.h"

namespace tosatv {

class Script {
public:
  /// `sites` are all the calls that may be made.
  Script(Translator &b, ArrayRef<mlir::Operation *> sites);

  /// Logs the current op, and makes its writes. `values` are its operands, with
  /// the contents of each memref.
  Objects call(const Callee &callee, ArrayRef<Object> operands,
               ArrayRef<Object> values);
  /// For a call that no table can stand for.
  void loseTrack();
  std::vector<Output> outputs() const;

private:
  Term entry(const Callee &callee, const llvm::Twine &name, mlir::Type type,
             Term place);
  Tensor chosen(const Callee &callee, const llvm::Twine &name, mlir::Type type,
                Indices shape);
  void write(const Callee &callee, size_t number, Object memref);
  mlir::Type loggedAs(const Callee &callee, mlir::Type type) const;
  void logValue(const Callee &callee, const Tensor &value, mlir::Type type);

  Translator &b;
  std::map<std::string, Log> logs;
  llvm::SetVector<mlir::Type> printed;
  /// Where different prints may give the same text, only values are logged.
  bool logsPrints;
};

} // namespace tosatv

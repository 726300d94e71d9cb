// RUN: touch ran && mlir-opt %s --log-actions-to=ran --cse
// RUN: mlir-opt %s --cse="no-such-option=1"
// RUN: mlir-opt %s -o ran > ran

func.func @f() {
  return
}

// RUN: %{exit} 2 tosa-tv upgrade %s --split-input-file 2>&1 >/dev/null | FileCheck %s
// RUN: %{exit} 2 tosa-tv check %s --split-input-file --pass-pipeline='builtin.module(cse)' 2>&1 | FileCheck %s

func.func @f(%x: tensor<2x2xf32>, %perms: tensor<2xi32>) {
  // CHECK: errors.mlir:[[@LINE+1]]:8: error: cannot upgrade 'tosa.transpose' from MLIR 20 or older: 'perms' must be made of constant integers
  %0 = tosa.transpose %x, %perms : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xi8>) {
  // CHECK: errors.mlir:[[@LINE+1]]:8: error: cannot upgrade 'tosa.negate' from MLIR 20 or older: 'input_zp' is 200, but must now be from -128 to 127
  %0 = tosa.negate %x {quantization_info = #tosa.unary_quant<input_zp = 200, output_zp = 0>} : (tensor<2xi8>) -> tensor<2xi8>
  return
}

// -----

func @f(%i: index) {
  // CHECK: errors.mlir:[[@LINE+1]]:8: error: cannot upgrade 'linalg.range' from MLIR 13 or older: MLIR 22 has no such op
  %0 = linalg.range %i : %i : %i : !linalg.range
  return
}

// -----

// The column is the user's, though the line was edited before it.
// CHECK: errors.mlir:[[@LINE+2]]:43: error: use of undeclared SSA value name
// CHECK: note: this file was read as the syntax of MLIR 14 or older
func @f(%x: f32) { %0 = arith.maxf %x,    %y : f32 return }

// -----

// A current file gets no implicit broadcast, and no talk of upgrades.
func.func @f(%x: tensor<2x2xf32>) {
  %one = "tosa.const"() <{values = dense<1.0> : tensor<2xf32>}> : () -> tensor<2xf32>
  // CHECK: errors.mlir:[[@LINE+2]]:8: error: 'tosa.add' op operands don't have matching ranks
  // CHECK-NOT: or older
  %0 = tosa.add %x, %one : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  // CHECK: errors.mlir:[[@LINE+1]]:8: error: cannot upgrade 'tosa.minimum' from MLIR 21 or older: 'NEVER' is not a 'nan_mode'
  %0 = tosa.minimum %x, %x {nan_mode = "NEVER"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

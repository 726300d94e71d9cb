// What MLIR's parser would drop in silence is an error, also where mlir-opt reads the file first.
// RUN: %{exit} 2 tosa-tv upgrade %s --split-input-file 2>&1 >%t | FileCheck %s --implicit-check-not=error:
// RUN: FileCheck %s --check-prefix=KEPT < %t
// DEFINE: %{check} = %{exit} 2 tosa-tv check %s --split-input-file --pass-pipeline='builtin.module(cse)'
// RUN: %{check} 2>&1 | FileCheck %s
// RUN: %{check} --opt mlir-opt 2>&1 | FileCheck %s --check-prefix=OPT
// OPT: error: the attribute 'saturates' of 'arith.addi' is not known
// OPT: error: the attribute 'nan_mode' of 'tosa.maximum' is of the wrong kind

func.func @no_properties(%x: tensor<4xi8>) {
  // CHECK: properties.mlir:[[@LINE+1]]:8: error: invalid properties {saturating = true} for op tosa.cast
  %0 = "tosa.cast"(%x) <{saturating = true}> : (tensor<4xi8>) -> tensor<4xi32>
  return
}

// -----

func.func @beside_known(%x: i32) {
  // CHECK: properties.mlir:[[@LINE+1]]:8: error: the attribute 'saturates' of 'arith.addi' is not known
  %0 = "arith.addi"(%x, %x) <{overflowFlags = #arith.overflow<nsw>, "saturates"}> : (i32, i32) -> i32 loc("elsewhere")
  return
}

// -----

#properties = {exact = true}
func.func @through_alias(%x: f32) {
  // CHECK: properties.mlir:[[@LINE+1]]:8: error: the attribute 'exact' of 'arith.negf' is not known
  %0 = "arith.negf"(%x) <#properties> : (f32) -> f32
  return
}

// -----

func.func @wrong_kind(%x: tensor<2xf32>) {
  // CHECK: properties.mlir:[[@LINE+1]]:8: error: the attribute 'nan_mode' of 'tosa.maximum' is of the wrong kind
  %0 = tosa.maximum %x, %x {nan_mode = 2 : i32} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @older(%x: tensor<2xi32>) {
  // CHECK: properties.mlir:[[@LINE+1]]:8: error: cannot upgrade 'tosa.mul' from MLIR 20 or older: the attribute 'round' is not known
  %0 = "tosa.mul"(%x, %x) <{shift = 0 : i8, round = true}> : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

// KEPT: tensor.expand_shape {{.*}} {first = 1 : i64}
// KEPT: linalg.exp {second}
// KEPT: linalg.fill {third}
// KEPT: tosa.mul {{.*}} {fourth}
func.func @survives_upgrade(%x: tensor<4xf32>, %n: i32) {
  %0 = tensor.expand_shape %x [[0, 1]] {first = 1} : tensor<4xf32> into tensor<2x2xf32>
  %1 = linalg.elemwise_unary {fun = #linalg.unary_fn<exp>, second} ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %2 = linalg.fill {third} ins(%n : i32) outs(%x : tensor<4xf32>) -> tensor<4xf32>
  %3 = "tosa.mul"(%x, %x) <{shift = 0 : i8}> {fourth} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// RUN: mlir-opt %s --split-input-file \
// RUN:   -pass-pipeline="builtin.module(simplify)" -verify-diagnostics | FileCheck %s

func.func @maximum(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.maximum %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @difference(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.sub %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

func.func @broken(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %missing : tensor<2xf32>
}

// -----

func.func @invalid() -> i32 {
  // expected-error@+1 {{has 0 operands}}
  return
}

// DEFINE: %{check} = %{exit} 2 tosa-tv check %s --opt-arg=--load-pass-plugin=%{build}/test/planted-passes.so \
// DEFINE:   --pass-pipeline='builtin.module(cse,simplify,cse)'

// RUN: env PLANT=fail %{check} 2>&1 | FileCheck %s --check-prefixes=CHECK,FAIL
// RUN: env PLANT=fail %{check} --opt mlir-opt 2>&1 | FileCheck %s --check-prefixes=CHECK,FAIL
// RUN: env PLANT=crash %{check} 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH
// RUN: env PLANT=crash %{check} --opt mlir-opt 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH
// RUN: env PLANT=invalid %{check} 2>&1 | FileCheck %s --check-prefixes=CHECK,INVALID

// FAIL-DAG:    error: @bad: the pass 'simplify' failed: {{.*}}failures.mlir:[[@LINE+5]]:8: error: will not subtract
// CRASH-DAG:   error: @bad: the pass 'simplify' crashed: {{.*}}Segmentation fault
// INVALID-DAG: error: @bad: the pass 'simplify' wrote invalid IR: {{.*}}expected 2 operands
// CHECK-DAG:   @good: proved
func.func @bad(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.sub %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func @good(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.maximum %x, %x : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// RUN: %{exit} 2 tosa-tv check %s --pass-pipeline='builtin.module(nope)' 2>&1 | FileCheck %s --check-prefix=PASS
// PASS: 'nope' does not refer to a registered pass
// RUN: %{exit} 2 tosa-tv check %s --pass-pipeline='builtin.module(cse)' --opt %t.none 2>&1 | FileCheck %s --check-prefix=OPT
// OPT: no such program
// RUN: %{exit} 2 tosa-tv check %s --pass-pipeline='builtin.module(cse)' --opt true 2>&1 | FileCheck %s --check-prefix=MUTE
// MUTE: 'true' wrote nothing
// RUN: %{exit} 2 tosa-tv check %s --pass-pipeline='builtin.module(cse)' --function g 2>&1 | FileCheck %s --check-prefix=NAME
// NAME: has no function 'g'
// RUN: echo 'func.func @f(' | %{exit} 2 tosa-tv check - --pass-pipeline='builtin.module(cse)' 2>&1 | FileCheck %s --check-prefix=PARSE
// PARSE: the input does not parse: <stdin>:1:

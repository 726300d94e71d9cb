// DEFINE: %{check} = tosa-tv check %s --opt-arg=--load-pass-plugin=%{build}/test/planted-passes.so \
// DEFINE:   --pass-pipeline='builtin.module(cse,func.func(simplify),canonicalize)'

// RUN: %{check} --function pattern | FileCheck %s --check-prefix=SOUND
// SOUND: @pattern: proved

// RUN: env PLANT=add %{exit} 1 %{check} | FileCheck %s --check-prefixes=CHECK,BUILTIN
// RUN: env PLANT=add %{exit} 1 %{check} --opt mlir-opt | FileCheck %s --check-prefixes=CHECK,OPT

// CHECK:        @pattern: refuted
// CHECK:        blame.mlir:[[@LINE+12]]:8: note:
// BUILTIN:      at fault: the pattern SubToAdd on 'tosa.sub', in the pass 'simplify'
// OPT:          at fault: the pattern SubToAdd on 'tosa.sub' (or a fold of what it made), in the pass 'simplify'
// CHECK-NEXT:   just before that step:
// CHECK-NEXT:     func.func @pattern
// CHECK-NEXT:       tosa.sub %arg0, %arg1
// CHECK:        just after that step:
// CHECK-NEXT:     func.func @pattern
// CHECK-NEXT:       tosa.add %arg0, %arg1

func.func @pattern(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  // The driver works upwards, so the sound pattern runs first.
  %0 = tosa.sub %x, %y : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %1 = tosa.maximum %0, %0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// Of two folds, the second is wrong for -0.0; of two passes that fold, the first is named.
// CHECK: @folder: refuted
// CHECK: at fault: the folder of 'tosa.add', in the pass 'simplify'
// CHECK: 2 refuted
func.func @folder(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.reverse %x {axis = 0 : i32} : (tensor<1xf32>) -> tensor<1xf32>
  %1 = tosa.add %0, %zero : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}

// RUN: %{exit} 1 tosa-tv check - --pass-pipeline='builtin.module(canonicalize)' --function folder --json < %s \
// RUN:   | FileCheck %s --check-prefix=JSON
// JSON: "errors": []
// JSON: "blame": {
// JSON:   "op": "tosa.add"
// JSON:   "pass": "canonicalize"
// JSON:   "step": "folder"
// JSON: "schema": 1

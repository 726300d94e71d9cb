// DEFINE: %{run} = tosa-tv run %s --function divide
// DEFINE: %{six} = --input 'dense<[6, -7]> : tensor<2xi32>'
// RUN: %{run} %{six} --input 'dense<2>' | FileCheck %s
// RUN: %{run} %{six} --input 'dense<2>' --engine=eval | FileCheck %s
// CHECK: result 0: tensor<2xi32> = [3, -3]

// RUN: %{run} %{six} --input 'dense<1>' --output %t.npy | count 0
// RUN: %{run} --input %t.npy --input 'dense<2>' | FileCheck %s

// RUN: %{run} --input random:9 --input 'dense<1>' --seed 1 > %t.jit
// RUN: %{run} --input random:9 --input 'dense<1>' --seed 1 --engine=eval | diff - %t.jit
// RUN: %{run} --input random:9 --input 'dense<1>' --seed 2 | not diff - %t.jit

// RUN: %{exit} 2 %{run} %{six} --input 'dense<0>' --engine=eval 2>&1 | FileCheck %s --check-prefix=REQUIRE
// RUN: head -c 130 %t.npy > %t.cut.npy
// RUN: %{exit} 2 %{run} --input %t.cut.npy --seed 0 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: error: cannot use '{{.*}}cut.npy' for argument 0, a tensor<?xi32>: it is cut off: its shape needs 8 bytes of data, and it has 2
// RUN: %{exit} 2 %{run} %{six} --input %t.npy 2>&1 | FileCheck %s --check-prefix=SHAPE
// SHAPE: for argument 1, a tensor<1xi32>: it is a tensor<2xi32>
// RUN: %{exit} 2 %{run} %{six} 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: @divide takes 2 arguments, but --input gives 1
// RUN: %{exit} 2 %{run} --seed 0 2>&1 | FileCheck %s --check-prefix=SIZES
// SIZES: give its sizes, as in random:2x3
// RUN: %{exit} 2 tosa-tv run %s 2>&1 | FileCheck %s --check-prefix=WHICH
// WHICH: the functions are divide, add, buffer
func.func @divide(%x: tensor<?xi32>, %y: tensor<1xi32>) -> tensor<?xi32> {
  // REQUIRE: inputs.mlir:[[@LINE+1]]:8: error: the run is undefined at 'tosa.intdiv': a divisor must not be 0
  %r = tosa.intdiv %x, %y : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// RUN: %{exit} 2 tosa-tv run %s --function add --input %t.npy --input random:2 2>&1 | FileCheck %s --check-prefix=TYPE
// TYPE: for argument 0, a tensor<*xf32>: it holds i32, not f32
// RUN: %{exit} 2 tosa-tv run %s --function add --input random:3 --input random:2 2>&1 | FileCheck %s --check-prefix=BROADCAST
// BROADCAST: undefined at 'tosa.add': sizes must be equal, or 1, to broadcast
// RUN: tosa-tv run %s --function add --input 'dense<[1.0, 2.0]> : tensor<2xf32>' --input 'dense<0.5> : tensor<1xf32>' | FileCheck %s --check-prefix=ADD
// ADD: result 0: tensor<2xf32> = [1.5, 2.5]
func.func @add(%x: tensor<*xf32>, %y: tensor<?xf32>) -> tensor<*xf32> {
  %r = tosa.add %x, %y : (tensor<*xf32>, tensor<?xf32>) -> tensor<*xf32>
  return %r : tensor<*xf32>
}

// RUN: tosa-tv run %s --function buffer --input 'dense<1> : tensor<2xi8>' --input -3 --input 0.5 | FileCheck %s --check-prefix=BUFFER
// RUN: tosa-tv run %s --function buffer --input 'dense<1> : tensor<2xi8>' --input -3 --input 0.5 --engine=eval | FileCheck %s --check-prefix=BUFFER
// RUN: tosa-tv run %s --function buffer --input 'dense<1> : tensor<2xi8>' --input 0 --input -inf | grep 'f32> = -inf'
// BUFFER:      result 0: tensor<i8> = -3
// BUFFER-NEXT: result 1: tensor<f32> = 0.5
// BUFFER-NEXT: result 2: tensor<2xi8> = [1, -3]
func.func @buffer(%m: memref<2xi8>, %x: i8, %y: f32) -> (i8, f32) {
  %one = arith.constant 1 : index
  memref.store %x, %m[%one] : memref<2xi8>
  return %x, %y : i8, f32
}

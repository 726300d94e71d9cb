// An installed tree still works after it has moved, on its own libraries.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: cmake --install %{build} --prefix %t/first > log && mv first moved
// RUN: mlir-opt %s --canonicalize -o after.mlir
// RUN: %{exit} 1 %t/moved/bin/tosa-tv %s after.mlir | FileCheck %s --check-prefix=TOOL
// RUN: tosa-tv --version > built && %t/moved/bin/tosa-tv --version | diff built -
// RUN: llvm-readelf -d %t/moved/bin/tosa-tv | FileCheck %s --check-prefix=PATHS

// TOOL: @add_zero: refuted
// TOOL: @select_first: proved
// PATHS: Library runpath: [$ORIGIN/../{{.*}}/tosa-tv:$ORIGIN:{{[^:]*}}]

// A project finds the package, and calls the library.
// RUN: cmake -S %S/Inputs/client -B client -DCMAKE_PREFIX_PATH=%t/moved > log
// RUN: cmake --build client > log
// RUN: %t/client/client %s | FileCheck %s
// RUN: %t/client/client %s signed-zero=ignored | FileCheck %s --check-prefix=IGNORED
// RUN: %{exit} 2 %t/client/client %s colour=red | FileCheck %s --check-prefix=KNOB
// RUN: rm -rf moved

// CHECK:      add_zero fails: result 0 at [0] is +0.0 before and -0.0 after
// CHECK-NEXT: "counterexample":{
// CHECK-NEXT: select_first refines
// IGNORED: add_zero refines
// KNOB: error: {{.*}}colour

func.func @add_zero(%x: tensor<4xf32>) -> tensor<4xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %sum = tosa.add %x, %zero : (tensor<4xf32>, tensor<1xf32>) -> tensor<4xf32>
  return %sum : tensor<4xf32>
}

func.func @select_first(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %first = arith.select %true, %x, %y : i32
  return %first : i32
}

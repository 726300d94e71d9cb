// RUN: tosa-tv lower %s --print-locations | FileCheck %s
// RUN: tosa-tv lower %s --to=loops | FileCheck %s --check-prefix=LOOPS --implicit-check-not=linalg.
// RUN: tosa-tv lower %s --to=llvm | mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM
// RUN: tosa-tv lower %s --validate --json -o %t.mlir | FileCheck %s --check-prefix=JSON
// RUN: tosa-tv %s %t.mlir

// CHECK-DAG: #[[POOL:loc.*]] = loc("{{.*}}readable.mlir":[[@LINE+13]]:8)
// The window is an indexing map, and the channels are the innermost loop.
// CHECK-DAG: affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d3, d2 * 2 + d4, d5)>
// CHECK: func.func @f(%{{.*}}: tensor<1x4x4x3xi8>
// CHECK: linalg.generic
// CHECK-SAME: ["parallel", "parallel", "parallel", "reduction", "reduction", "parallel"]
// CHECK: arith.maxsi {{.*}} loc(#[[POOL]])

// LOOPS: scf.for
// LOOPS: memref.load
// LLVM: define {{.*}} @f(
// JSON: "verdict": "proved"
func.func @f(%x: tensor<1x4x4x3xi8>) -> tensor<1x2x2x3xi8> {
  %r = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x4x4x3xi8>) -> tensor<1x2x2x3xi8>
  return %r : tensor<1x2x2x3xi8>
}

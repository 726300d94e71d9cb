// The ops that move vectors to and from tensors and memrefs. A mask comes from the bits of an integer.

// A transfer may start or end past the end of each dimension that its vector has.
//! for V; M; B; J; K: vector<f32>; (); ; 2; 3 | vector<3xf32>; (k); false; 2; 5 | vector<3xf32>; (j); false; 4; 3
//!   | vector<2x3xf32>; (j, k); false, false; 4; 5 | vector<2x3xf32>; (j, k); true, true; 1; 1
//!   | vector<3x2xf32>; (k, j); false, true; 1; 5 | vector<2x3x2xf32>; (k, i, j); false, false, false; 3; 4
//!   | vector<2x3xf32>; (0, k); true, false; 2; 5 | vector<2x3x2xf32>; (k, 0, j); false, true, false; 3; 4
//!   | vector<3xf32>; (0); true; 2; 3
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x4xf32>, %pad: f32, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, $J]}, %k: index {tv.range = [0, $K]}, %out: tensor<2x3x3xf32>) -> tensor<2x3x3xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %x[%i, %j, %k], %pad {in_bounds = [$B], permutation_map = affine_map<(i, j, k) -> $M>} : tensor<2x3x4xf32>, $V
  %r = vector.transfer_write %v, %out[%c0, %c0, %c0] : $V, tensor<2x3x3xf32>
  return %r : tensor<2x3x3xf32>
}

//! for V; M; B; J; K: vector<i32>; (); ; 2; 3 | vector<3xi32>; (k); false; 2; 5 | vector<3xi32>; (j); false; 4; 3
//!   | vector<2x3xi32>; (j, k); false, false; 4; 5 | vector<3x2xi32>; (k, j); false, true; 1; 5
//!   | vector<2x3x2xi32>; (k, i, j); false, false, false; 3; 4
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x3xi32>, %pad: i32, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, $J]}, %k: index {tv.range = [0, $K]}, %out: tensor<2x3x4xi32>) -> tensor<2x3x4xi32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %x[%c0, %c0, %c0], %pad : tensor<2x3x3xi32>, $V
  %r = vector.transfer_write %v, %out[%i, %j, %k] {in_bounds = [$B], permutation_map = affine_map<(i, j, k) -> $M>} : $V, tensor<2x3x4xi32>
  return %r : tensor<2x3x4xi32>
}

// A mask has the dimensions of the base, in their order, and none that is broadcast.
//! for V; M; B; K: vector<6xi16>; (k); false; 6x | vector<6xi16>; (j); false; 6x | vector<2x3xi16>; (j, k); false, false; 2x3x
//!   | vector<3x2xi16>; (k, j); false, false; 2x3x | vector<2x6xi16>; (0, k); true, false; 6x
//!   | vector<3x1x2xi16>; (k, i, j); false, false, false; 1x2x3x | vector<3x2x2xi16>; (k, 0, j); false, true, false; 2x3x
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<1x4x5xi16>, %pad: i16, %bits: i6 {tv.range = [0, 63]}, %j: index {tv.range = [0, 3]}, %k: index {tv.range = [0, 4]}, %out: tensor<3x3x6xi16>) -> tensor<3x3x6xi16> {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<$Ki1>
  %v = vector.transfer_read %x[%c0, %j, %k], %pad, %mask {in_bounds = [$B], permutation_map = affine_map<(i, j, k) -> $M>} : tensor<1x4x5xi16>, $V
  %r = vector.transfer_write %v, %out[%c0, %c0, %c0] : $V, tensor<3x3x6xi16>
  return %r : tensor<3x3x6xi16>
}

//! for V; M; K: vector<6xi16>; (k); 6x | vector<6xi16>; (j); 6x | vector<2x3xi16>; (j, k); 2x3x | vector<3x2xi16>; (k, j); 2x3x
//!   | vector<3x1x2xi16>; (k, i, j); 1x2x3x
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<3x3x6xi16>, %pad: i16, %bits: i6 {tv.range = [0, 63]}, %j: index {tv.range = [0, 3]}, %k: index {tv.range = [0, 4]}, %out: tensor<1x4x5xi16>) -> tensor<1x4x5xi16> {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<$Ki1>
  %v = vector.transfer_read %x[%c0, %c0, %c0], %pad : tensor<3x3x6xi16>, $V
  %r = vector.transfer_write %v, %out[%c0, %j, %k], %mask {permutation_map = affine_map<(i, j, k) -> $M>} : $V, tensor<1x4x5xi16>
  return %r : tensor<1x4x5xi16>
}

// What vectorization makes of dynamic sizes: a mask around each transfer keeps it in bounds.
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},func.func(lower-vector-mask),convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<?x?xf32>, %y: tensor<?x?xf32>, %pad: f32) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x0 = tensor.dim %x, %c0 : tensor<?x?xf32>
  %x1 = tensor.dim %x, %c1 : tensor<?x?xf32>
  %y0 = tensor.dim %y, %c0 : tensor<?x?xf32>
  %y1 = tensor.dim %y, %c1 : tensor<?x?xf32>
  %reads = vector.create_mask %x0, %x1 : vector<2x4xi1>
  %writes = vector.create_mask %y0, %y1 : vector<4x2xi1>
  %v = vector.mask %reads {
    vector.transfer_read %x[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<?x?xf32>, vector<4x2xf32>
  } : vector<2x4xi1> -> vector<4x2xf32>
  %r = vector.mask %writes {
    vector.transfer_write %v, %y[%c0, %c0] {in_bounds = [true, true]} : vector<4x2xf32>, tensor<?x?xf32>
  } : vector<4x2xi1> -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

// No pass lowers a mask with a passthru. A lane that is on, but out of bounds, still gets the padding.
func.func @case(%x: tensor<5xi32>, %pad: i32, %other: i32, %bits: i4 {tv.range = [0, 15]}, %i: index {tv.range = [0, 3]}, %j: index {tv.range = [0, 3]}) -> i32 {
  %word = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %word : vector<1xi4> to vector<4xi1>
  %passthru = vector.broadcast %other : i32 to vector<4xi32>
  %v = vector.mask %mask, %passthru { vector.transfer_read %x[%i], %pad : tensor<5xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  %r = vector.extract %v[%j] : i32 from vector<4xi32>
  return %r : i32
}
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @reference(%x: tensor<5xi32>, %pad: i32, %other: i32, %bits: i4, %i: index, %j: index) -> i32 {
  %word = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %word : vector<1xi4> to vector<4xi1>
  %passthru = vector.broadcast %other : i32 to vector<4xi32>
  %all = vector.transfer_read %x[%i], %pad : tensor<5xi32>, vector<4xi32>
  %v = arith.select %mask, %all, %passthru : vector<4xi1>, vector<4xi32>
  %r = vector.extract %v[%j] : i32 from vector<4xi32>
  return %r : i32
}

// Transfers through a view: its end counts, and not that of its buffer.
//! for M; K: (i, j); 2x3x | (j, i); 3x2x
//! for S: 1 2
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<4x7xi32>, %pad: i32, %bits: i6 {tv.range = [0, 63]}, %i: index {tv.range = [0, 2]}, %j: index {tv.range = [0, 3]}) -> tensor<4x7xi32> {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<$Ki1>
  %m = memref.alloc() : memref<4x7xi32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<4x7xi32>, memref<4x7xi32>) -> ()
  %view = memref.subview %m[1, 1] [2, 3] [1, $S] : memref<4x7xi32> to memref<2x3xi32, strided<[7, $S], offset: 8>>
  %v = vector.transfer_read %view[%i, %j], %pad : memref<2x3xi32, strided<[7, $S], offset: 8>>, vector<2x3xi32>
  vector.transfer_write %v, %view[%c0, %c0], %mask {permutation_map = affine_map<(i, j) -> $M>} : vector<2x3xi32>, memref<2x3xi32, strided<[7, $S], offset: 8>>
  %r = bufferization.to_tensor %m restrict : memref<4x7xi32> to tensor<4x7xi32>
  return %r : tensor<4x7xi32>
}

// A proof does not know the range of an argument, so remainders keep these in bounds.
//! for V: vector<f32> vector<3xf32>
func.func @case(%x: tensor<3x5xf32>, %a: index, %b: index) -> tensor<3x5xf32> {
  %c3 = arith.constant 3 : index
  %i = arith.remui %a, %c3 : index
  %j = arith.remui %b, %c3 : index
  %m = memref.alloc() : memref<3x5xf32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<3x5xf32>, memref<3x5xf32>) -> ()
  %v = vector.load %m[%i, %j] : memref<3x5xf32>, $V
  vector.store %v, %m[%j, %i] : memref<3x5xf32>, $V
  %r = bufferization.to_tensor %m restrict : memref<3x5xf32> to tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}

func.func @case(%x: tensor<12xi32>, %is: i1) -> tensor<12xi32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %at = arith.select %is, %c0, %c8 : index
  %m = memref.alloc() {alignment = 16} : memref<12xi32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<12xi32>, memref<12xi32>) -> ()
  %v = vector.load %m[%at] {alignment = 16, nontemporal = true} : memref<12xi32>, vector<4xi32>
  vector.store %v, %m[%c4] {alignment = 16} : memref<12xi32>, vector<4xi32>
  %r = bufferization.to_tensor %m restrict : memref<12xi32> to tensor<12xi32>
  return %r : tensor<12xi32>
}

//! passes: lower-affine
func.func @case(%x: tensor<3x8xi16>, %i: index {tv.range = [-9, 9]}, %j: index {tv.range = [-9, 9]}) -> tensor<3x8xi16> {
  %m = memref.alloc() : memref<3x8xi16>
  bufferization.materialize_in_destination %x in writable %m : (tensor<3x8xi16>, memref<3x8xi16>) -> ()
  %v = affine.vector_load %m[%j mod 2, (symbol(%i) mod 2) * 4 + 1] : memref<3x8xi16>, vector<3xi16>
  affine.vector_store %v, %m[2 - %i mod 2, %j mod 4] : memref<3x8xi16>, vector<3xi16>
  %r = bufferization.to_tensor %m restrict : memref<3x8xi16> to tensor<3x8xi16>
  return %r : tensor<3x8xi16>
}

// No pass lowers a load or a store of several dimensions.
//! for D: vector. affine.vector_
func.func @case(%x: tensor<3x5xf32>, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, 2]}) -> tensor<3x5xf32> {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<3x5xf32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<3x5xf32>, memref<3x5xf32>) -> ()
  %v = $Dload %m[%i, %j] : memref<3x5xf32>, vector<2x3xf32>
  $Dstore %v, %m[%c1, %i] : memref<3x5xf32>, vector<2x3xf32>
  %r = bufferization.to_tensor %m restrict : memref<3x5xf32> to tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}
func.func @reference(%x: tensor<3x5xf32>, %i: index, %j: index) -> tensor<3x5xf32> {
  %part = tensor.extract_slice %x[%i, %j] [2, 3] [1, 1] : tensor<3x5xf32> to tensor<2x3xf32>
  %copy = bufferization.alloc_tensor() copy(%part) : tensor<2x3xf32>
  %r = tensor.insert_slice %copy into %x[1, %i] [2, 3] [1, 1] : tensor<2x3xf32> into tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}

// A lane that is off may lie out of bounds.
//! for L; S: maskedload; maskedstore | expandload; maskedstore | maskedload; compressstore
//! for J; P: 2; | 7; ! partial
//$P
func.func @case(%x: tensor<2x8xf32>, %other: f32, %bits: i6 {tv.range = [0, 63]}, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, $J]}) -> tensor<2x8xf32> {
  %c1 = arith.constant 1 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %mask = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %reversed = vector.shuffle %mask, %mask [5, 4, 3, 2, 1, 0] : vector<6xi1>, vector<6xi1>
  %passthru = vector.broadcast %other : f32 to vector<6xf32>
  %m = memref.alloc() : memref<2x8xf32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<2x8xf32>, memref<2x8xf32>) -> ()
  %v = vector.$L %m[%i, %j], %mask, %passthru : memref<2x8xf32>, vector<6xi1>, vector<6xf32> into vector<6xf32>
  vector.$S %m[%c1, %c1], %reversed, %v : memref<2x8xf32>, vector<6xi1>, vector<6xf32>
  %r = bufferization.to_tensor %m restrict : memref<2x8xf32> to tensor<2x8xf32>
  return %r : tensor<2x8xf32>
}

// An index is signed, and may run past the end of its row.
//! for S; I: 6x; i32 | 6x; index | 2x3x; i8
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<3x4xf32>, %at: tensor<2x6x$I> {tv.range = [-5, 6]}, %bits: i6 {tv.range = [0, 63]}, %out: tensor<2x6xf32>) -> tensor<2x6xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : $I
  %pad = arith.constant 0.0 : f32
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<$Si1>
  %indices = vector.transfer_read %at[%c0, %c0], %zero : tensor<2x6x$I>, vector<$S$I>
  %passthru = vector.transfer_read %out[%c0, %c0], %pad : tensor<2x6xf32>, vector<$Sf32>
  %v = vector.gather %x[%c1, %c1] [%indices], %mask, %passthru : tensor<3x4xf32>, vector<$S$I>, vector<$Si1>, vector<$Sf32> into vector<$Sf32>
  %r = vector.transfer_write %v, %out[%c0, %c0] : vector<$Sf32>, tensor<2x6xf32>
  return %r : tensor<2x6xf32>
}

// A lane that only the mask around a gather turns off has no value.
//! partial
//! passes: func.func(lower-vector-mask)
func.func @case(%x: tensor<5xi32>, %bits: i4 {tv.range = [0, 15]}, %i: index {tv.range = [0, 3]}) -> i32 {
  %c0 = arith.constant 0 : index
  %indices = arith.constant dense<[4, 0, 4, 2]> : vector<4xi32>
  %all = arith.constant dense<true> : vector<4xi1>
  %word = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %word : vector<1xi4> to vector<4xi1>
  %v = vector.mask %mask {
    %lanes = vector.gather %x[%c0] [%indices], %all, %indices : tensor<5xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.yield %lanes : vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  %r = vector.extract %v[%i] : i32 from vector<4xi32>
  return %r : i32
}

//! partial
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<6xi32>, %at: tensor<6xi16> {tv.range = [-6, 7]}, %bits: i6 {tv.range = [0, 63]}, %out: tensor<3x4xi32>) -> tensor<3x4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i16
  %pad = arith.constant 0 : i32
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %mask = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %indices = vector.transfer_read %at[%c0], %zero : tensor<6xi16>, vector<6xi16>
  %v = vector.transfer_read %x[%c0], %pad : tensor<6xi32>, vector<6xi32>
  %r = vector.scatter %out[%c1, %c1] [%indices], %mask, %v : tensor<3x4xi32>, vector<6xi16>, vector<6xi1>, vector<6xi32> -> tensor<3x4xi32>
  return %r : tensor<3x4xi32>
}

func.func @case(%x: tensor<9xf64>, %other: f64, %bits: i4 {tv.range = [0, 15]}, %i: index {tv.range = [1, 3]}) -> tensor<9xf64> {
  %from = arith.constant dense<[5, 0, 5, -1]> : vector<4xi32>
  %to = arith.constant dense<[2, -1, 4, 0]> : vector<4xi32>
  %word = vector.broadcast %bits : i4 to vector<1xi4>
  %mask = vector.bitcast %word : vector<1xi4> to vector<4xi1>
  %reversed = vector.shuffle %mask, %mask [3, 2, 1, 0] : vector<4xi1>, vector<4xi1>
  %passthru = vector.broadcast %other : f64 to vector<4xf64>
  %m = memref.alloc() : memref<9xf64>
  bufferization.materialize_in_destination %x in writable %m : (tensor<9xf64>, memref<9xf64>) -> ()
  %v = vector.gather %m[%i] [%from], %mask, %passthru : memref<9xf64>, vector<4xi32>, vector<4xi1>, vector<4xf64> into vector<4xf64>
  vector.scatter %m[%i] [%to], %reversed, %v : memref<9xf64>, vector<4xi32>, vector<4xi1>, vector<4xf64>
  %r = bufferization.to_tensor %m restrict : memref<9xf64> to tensor<9xf64>
  return %r : tensor<9xf64>
}

func.func @case(%x: tensor<3x4xi32>, %y: i32, %i: index {tv.range = [0, 3]}) -> (tensor<3x4xi32>, i32) {
  %m = memref.alloc() {alignment = 64} : memref<3x4xi32>
  bufferization.materialize_in_destination %x in writable %m : (tensor<3x4xi32>, memref<3x4xi32>) -> ()
  %whole = vector.type_cast %m : memref<3x4xi32> to memref<vector<3x4xi32>>
  %v = memref.load %whole[] : memref<vector<3x4xi32>>
  %lane = vector.extract %v[2, %i] : i32 from vector<3x4xi32>
  %w = vector.insert %y, %v[1, %i] : i32 into vector<3x4xi32>
  memref.store %w, %whole[] : memref<vector<3x4xi32>>
  %r = bufferization.to_tensor %m restrict : memref<3x4xi32> to tensor<3x4xi32>
  return %r, %lane : tensor<3x4xi32>, i32
}

// x86 cannot run a scalable vector. The lanes that `vscale` adds lie past the end of the result.
func.func @case(%x: tensor<5xi32>, %pad: i32, %i: index {tv.range = [0, 5]}, %out: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %x[%i], %pad : tensor<5xi32>, vector<[4]xi32>
  %r = vector.transfer_write %v, %out[%c0] : vector<[4]xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @reference(%x: tensor<5xi32>, %pad: i32, %i: index, %out: tensor<4xi32>) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %x[%i], %pad : tensor<5xi32>, vector<4xi32>
  %r = vector.transfer_write %v, %out[%c0] : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

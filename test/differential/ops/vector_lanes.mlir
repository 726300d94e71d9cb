// The ops that make vectors and masks, and move lanes about. A vector comes from a corner of a tensor, and goes back to one.

//! for op; A; B: broadcast %a : $A to $B; vector<4xi16>; vector<2x3x4xi16>
//!   | broadcast %a : $A to $B; vector<3x1xi16>; vector<2x3x4xi16>
//!   | broadcast %a : $A to $B; vector<2x1x4xi16>; vector<2x3x4xi16>
//!   | broadcast %a : $A to $B; vector<i16>; vector<3x2xi16>
//!   | shape_cast %a : $A to $B; vector<2x3x2xi16>; vector<3x4xi16>
//!   | shape_cast %a : $A to $B; vector<6xi16>; vector<2x1x3xi16>
//!   | shape_cast %a : $A to $B; vector<1x1xi16>; vector<i16>
//!   | transpose %a, [1, 0] : $A to $B; vector<3x2xi16>; vector<2x3xi16>
//!   | transpose %a, [1, 2, 0] : $A to $B; vector<2x2x3xi16>; vector<2x3x2xi16>
//!   | extract %a[1] : $B from $A; vector<2x3x4xi16>; vector<3x4xi16>
//!   | extract %a[1, 2] : $B from $A; vector<2x3x4xi16>; vector<4xi16>
//!   | extract_strided_slice %a {offsets = [2], sizes = [3], strides = [1]} : $A to $B; vector<6xi16>; vector<3xi16>
//!   | extract_strided_slice %a {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : $A to $B; vector<2x3x4xi16>; vector<1x2x4xi16>
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x6xi16>, %out: tensor<2x3x6xi16>) -> tensor<2x3x6xi16> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i16
  %a = vector.transfer_read %x[%c0, %c0, %c0], %pad : tensor<2x3x6xi16>, $A
  %v = vector.$op
  %r = vector.transfer_write %v, %out[%c0, %c0, %c0] : $B, tensor<2x3x6xi16>
  return %r : tensor<2x3x6xi16>
}

//! for op; A; B; C: shuffle %a, %b [4, 0, 2, 2, 3, 1] : $A, $B; vector<3xf32>; vector<2xf32>; vector<6xf32>
//!   | shuffle %a, %b [2, 0, 1] : $A, $B; vector<1x3xf32>; vector<2x3xf32>; vector<3x3xf32>
//!   | shuffle %a, %b [1, 0, 1] : $A, $B; vector<f32>; vector<f32>; vector<3xf32>
//!   | interleave %a, %b : $A -> $C; vector<f32>; vector<f32>; vector<2xf32>
//!   | interleave %a, %b : $A -> $C; vector<2x3xf32>; vector<2x3xf32>; vector<2x6xf32>
//!   | insert %a, %b[1] : $A into $B; vector<4xf32>; vector<3x4xf32>; vector<3x4xf32>
//!   | insert %a, %b[1, 0] : $A into $B; vector<3xf32>; vector<2x2x3xf32>; vector<2x2x3xf32>
//!   | insert_strided_slice %a, %b {offsets = [2], strides = [1]} : $A into $B; vector<3xf32>; vector<6xf32>; vector<6xf32>
//!   | insert_strided_slice %a, %b {offsets = [1, 0, 2], strides = [1, 1]} : $A into $B; vector<2x3xf32>; vector<2x3x6xf32>; vector<2x3x6xf32>
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x6xf32>, %y: tensor<2x3x6xf32>, %out: tensor<2x3x6xf32>) -> tensor<2x3x6xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %a = vector.transfer_read %x[%c0, %c0, %c0], %pad : tensor<2x3x6xf32>, $A
  %b = vector.transfer_read %y[%c0, %c0, %c0], %pad : tensor<2x3x6xf32>, $B
  %v = vector.$op
  %r = vector.transfer_write %v, %out[%c0, %c0, %c0] : $C, tensor<2x3x6xf32>
  return %r : tensor<2x3x6xf32>
}

//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x6xi8>, %y: tensor<2x3xi8>, %z: tensor<2x3xi8>) -> (tensor<2x3xi8>, tensor<2x3xi8>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i8
  %a = vector.transfer_read %x[%c0, %c0], %pad : tensor<2x6xi8>, vector<2x6xi8>
  %even, %odd = vector.deinterleave %a : vector<2x6xi8> -> vector<2x3xi8>
  %r = vector.transfer_write %even, %y[%c0, %c0] : vector<2x3xi8>, tensor<2x3xi8>
  %s = vector.transfer_write %odd, %z[%c0, %c0] : vector<2x3xi8>, tensor<2x3xi8>
  return %r, %s : tensor<2x3xi8>, tensor<2x3xi8>
}

//! for A; B; S; T: 2x4x; 2x1x; i8; i32 | 2x1x; 2x4x; i64; i16 | 2x3x; 2x3x; i32; f32 | 2x; 1x; i32; f64 | ; ; i16; f16
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x4x$S>, %pad: $S, %out: tensor<2x4x$T>) -> tensor<2x4x$T> {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_read %x[%c0, %c0], %pad : tensor<2x4x$S>, vector<$A$S>
  %v = vector.bitcast %a : vector<$A$S> to vector<$B$T>
  %r = vector.transfer_write %v, %out[%c0, %c0] : vector<$B$T>, tensor<2x4x$T>
  return %r : tensor<2x4x$T>
}

// Lanes that are no whole bytes, and lanes that straddle others.
//! for N; T: 48; i1 | 12; i4 | 4; i12 | 2; i24
func.func @case(%x: i16, %y: i16, %z: i16, %i: index {tv.range = [0, 47]}) -> i32 {
  %a = vector.from_elements %x, %y, %z : vector<3xi16>
  %v = vector.bitcast %a : vector<3xi16> to vector<$Nx$T>
  %n = arith.constant $N : index
  %at = arith.remui %i, %n : index
  %lane = vector.extract %v[%at] : $T from vector<$Nx$T>
  %r = arith.extui %lane : $T to i32
  return %r : i32
}

//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: f32, %y: f32, %z: f32, %i: index {tv.range = [0, 2]}) -> (f32, f32, f32, f32, f32, f32, f32, f32, f32) {
  %a = vector.from_elements %x, %y, %z, %z, %x, %y : vector<2x3xf32>
  %lane = vector.extract %a[1, %i] : f32 from vector<2x3xf32>
  %b = vector.insert %y, %a[0, %i] : f32 into vector<2x3xf32>
  %all:6 = vector.to_elements %b : vector<2x3xf32>
  %splat = vector.broadcast %z : f32 to vector<2x3xf32>
  %any = vector.extract %splat[1, %i] : f32 from vector<2x3xf32>
  %point = vector.broadcast %x : f32 to vector<f32>
  %other = vector.insert %y, %point[] : f32 into vector<f32>
  %only = vector.extract %other[] : f32 from vector<f32>
  return %lane, %all#0, %all#1, %all#2, %all#3, %all#4, %all#5, %any, %only : f32, f32, f32, f32, f32, f32, f32, f32, f32
}

// A position out of bounds gives poison, and so does -1 in a shuffle.
//! partial
func.func @case(%x: i32, %y: i32, %z: i32, %i: index {tv.range = [-1, 4]}) -> (i32, i32, i32) {
  %a = vector.from_elements %x, %y, %y, %x : vector<4xi32>
  %r = vector.extract %a[%i] : i32 from vector<4xi32>
  %b = vector.insert %z, %a[%i] : i32 into vector<4xi32>
  %s = vector.extract %b[2] : i32 from vector<4xi32>
  %c = vector.shuffle %a, %b [5, -1, 0, 6] : vector<4xi32>, vector<4xi32>
  %t = vector.extract %c[%i] : i32 from vector<4xi32>
  return %r, %s, %t : i32, i32, i32
}

//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: index, %out: tensor<5xindex>) -> tensor<5xindex> {
  %c0 = arith.constant 0 : index
  %step = vector.step : vector<5xindex>
  %base = vector.broadcast %x : index to vector<5xindex>
  %v = arith.addi %base, %step : vector<5xindex>
  %r = vector.transfer_write %v, %out[%c0] : vector<5xindex>, tensor<5xindex>
  return %r : tensor<5xindex>
}

// A bound below 0 or above the size is clamped.
//! for op; S: create_mask %i; | create_mask %j; 4x | create_mask %i, %j; 3x4x | create_mask %j, %i, %j; 2x3x4x
//!   | constant_mask [1]; | constant_mask [3]; 4x | constant_mask [2, 3]; 3x4x | constant_mask [0, 0]; 3x4x
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%i: index {tv.range = [-1, 4]}, %j: index {tv.range = [-1, 5]}, %out: tensor<2x3x4xi8>) -> tensor<2x3x4xi8> {
  %c0 = arith.constant 0 : index
  %mask = vector.$op : vector<$Si1>
  %v = arith.extui %mask : vector<$Si1> to vector<$Si8>
  %r = vector.transfer_write %v, %out[%c0, %c0, %c0] : vector<$Si8>, tensor<2x3x4xi8>
  return %r : tensor<2x3x4xi8>
}

// The ops of other dialects work lane by lane.
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3xf32>, %c: i1, %out: tensor<2x3xf64>) -> tensor<2x3xf64> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %limit = arith.constant dense<[[1.0, -2.0, 0.5], [0.0, 4.0, -0.25]]> : vector<2x3xf32>
  %a = vector.transfer_read %x[%c0, %c0], %pad : tensor<2x3xf32>, vector<2x3xf32>
  %size = math.absf %a : vector<2x3xf32>
  %less = arith.cmpf olt, %a, %limit : vector<2x3xf32>
  %each = arith.select %less, %size, %limit : vector<2x3xi1>, vector<2x3xf32>
  %whole = arith.select %c, %each, %a : vector<2x3xf32>
  %v = arith.extf %whole : vector<2x3xf32> to vector<2x3xf64>
  %r = vector.transfer_write %v, %out[%c0, %c0] : vector<2x3xf64>, tensor<2x3xf64>
  return %r : tensor<2x3xf64>
}

// The results come back through standard output, so nothing may show there.
func.func @case(%x: i32, %prints: i1 {tv.range = [0, 0]}) -> i32 {
  scf.if %prints {
    vector.print %x : i32
  }
  return %x : i32
}

// Scalable vectors, which x86 cannot run. The evaluator takes a `vscale` of 1, but a proof must hold for each, so no
// result depends on it.

func.func @case(%i: index {tv.range = [0, 3]}, %n: index {tv.range = [-1, 5]}) -> (index, index, i1, i1) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %size = arith.muli %scale, %c4 : index
  %step = vector.step : vector<[4]xindex>
  %lane = vector.extract %step[%i] : index from vector<[4]xindex>
  %last = arith.subi %size, %c1 : index
  %greatest = vector.extract %step[%last] : index from vector<[4]xindex>
  %gap = arith.subi %size, %greatest : index
  %some = vector.create_mask %n : vector<[4]xi1>
  %r = vector.extract %some[%i] : i1 from vector<[4]xi1>
  %all = vector.constant_mask [4] : vector<[4]xi1>
  %s = vector.extract %all[%last] : i1 from vector<[4]xi1>
  return %gap, %lane, %r, %s : index, index, i1, i1
}
func.func @reference(%i: index, %n: index) -> (index, index, i1, i1) {
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %r = arith.cmpi slt, %i, %n : index
  return %c1, %i, %r, %true : index, index, i1, i1
}

// Only the position of a scalable part is scaled.
//! for P; U: vector<2xindex>; arith.constant 1 : index | vector<[2]xindex>; vector.vscale
func.func @case(%i: index {tv.range = [0, 1]}) -> (index, index) {
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %unit = $U
  %from = arith.muli %unit, %c6 : index
  %to = arith.muli %unit, %c2 : index
  %step = vector.step : vector<[8]xindex>
  %part = vector.scalable.extract %step[6] : $P from vector<[8]xindex>
  %v = vector.scalable.insert %part, %step[2] : $P into vector<[8]xindex>
  %at = arith.addi %to, %i : index
  %moved = vector.extract %v[%at] : index from vector<[8]xindex>
  %r = arith.subi %moved, %from : index
  %kept = vector.extract %v[%i] : index from vector<[8]xindex>
  return %r, %kept : index, index
}
func.func @reference(%i: index) -> (index, index) {
  return %i, %i : index, index
}

// The ops that combine lanes, with each kind of combination. A mask comes from the bits of an integer.

//! for K; T: add; i32 | mul; i8 | minui; i8 | minsi; i16 | maxui; i64 | maxsi; i8 | and; i16 | or; i32 | xor; i8
//!   | add; f32 | mul; f64 | minnumf; f32 | maxnumf; f32
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<6x$T>, %acc: $T, %bits: i6 {tv.range = [0, 63]}) -> ($T, $T, $T, $T) {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %mask = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %a = vector.transfer_read %x[%c0], %acc : tensor<6x$T>, vector<6x$T>
  %r = vector.reduction <$K>, %a : vector<6x$T> into $T
  %s = vector.reduction <$K>, %a, %acc : vector<6x$T> into $T
  %t = vector.mask %mask { vector.reduction <$K>, %a : vector<6x$T> into $T } : vector<6xi1> -> $T
  %u = vector.mask %mask { vector.reduction <$K>, %a, %acc : vector<6x$T> into $T } : vector<6xi1> -> $T
  return %r, %s, %t, %u : $T, $T, $T, $T
}

// Under a mask, the lowering of these two gives a finite value to each lane that is off.
//! for K: minimumf maximumf
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<6xf32>, %acc: f32) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_read %x[%c0], %acc : tensor<6xf32>, vector<6xf32>
  %r = vector.reduction <$K>, %a : vector<6xf32> into f32
  %s = vector.reduction <$K>, %a, %acc : vector<6xf32> into f32
  return %r, %s : f32, f32
}

//! for K; F: add; nnan, ninf | maxnumf; nnan
//! partial
func.func @case(%x: f32, %y: f32, %acc: f32) -> f32 {
  %a = vector.from_elements %x, %y : vector<2xf32>
  %r = vector.reduction <$K>, %a, %acc fastmath<$F> : vector<2xf32> into f32
  return %r : f32
}

//! for K; T; D; A: add; i32; 0, 2; 3x | mul; i8; 1; 2x2x | minui; i8; 0; 3x2x | minsi; i16; 2; 2x3x | maxui; i8; 0, 1; 2x
//!   | maxsi; i8; 1, 2; 2x | and; i8; 0; 3x2x | or; i8; 1; 2x2x | xor; i64; 0, 2; 3x | add; f32; 0, 1; 2x | mul; f32; 1; 2x2x
//!   | minnumf; f32; 0; 3x2x | maxnumf; f32; 2; 2x3x | minimumf; f32; 1, 2; 2x | maximumf; f32; 0, 2; 3x
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},func.func(lower-vector-multi-reduction),convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x2x$T>, %pad: $T, %out: tensor<3x3x$T>) -> tensor<3x3x$T> {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_read %x[%c0, %c0, %c0], %pad : tensor<2x3x2x$T>, vector<2x3x2x$T>
  %acc = vector.transfer_read %out[%c0, %c0], %pad : tensor<3x3x$T>, vector<$A$T>
  %v = vector.multi_reduction <$K>, %a, %acc [$D] : vector<2x3x2x$T> to vector<$A$T>
  %r = vector.transfer_write %v, %out[%c0, %c0] : vector<$A$T>, tensor<3x3x$T>
  return %r : tensor<3x3x$T>
}

//! for K; T: add; f32 | mul; i32 | minsi; i8
//! for S: inner-parallel inner-reduction
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},func.func(lower-vector-multi-reduction{lowering-strategy=$S}),convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x$T>, %start: $T, %bits: i6 {tv.range = [0, 63]}, %out: tensor<3x$T>) -> (tensor<3x$T>, $T) {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<2x3xi1>
  %a = vector.transfer_read %x[%c0, %c0], %start : tensor<2x3x$T>, vector<2x3x$T>
  %acc = vector.transfer_read %out[%c0], %start : tensor<3x$T>, vector<3x$T>
  %v = vector.mask %mask { vector.multi_reduction <$K>, %a, %acc [0] : vector<2x3x$T> to vector<3x$T> } : vector<2x3xi1> -> vector<3x$T>
  %all = vector.mask %mask { vector.multi_reduction <$K>, %a, %start [0, 1] : vector<2x3x$T> to $T } : vector<2x3xi1> -> $T
  %r = vector.transfer_write %v, %out[%c0] : vector<3x$T>, tensor<3x$T>
  return %r, %all : tensor<3x$T>, $T
}

// The order of a float sum is open.
//! for A; B; C; M; N; O; I: 2x3x; 3x2x; 2x2x; (i, j, k) -> (i, k); (i, j, k) -> (k, j); (i, j, k) -> (i, j); "parallel", "parallel", "reduction"
//!   | 3x2x; 1x3x; 1x2x; (i, j, k) -> (k, i); (i, j, k) -> (j, k); (i, j, k) -> (j, i); "parallel", "parallel", "reduction"
//!   | 2x3x; 2x; 3x; (k, i) -> (k, i); (k, i) -> (k); (k, i) -> (i); "reduction", "parallel"
//!   | 2x3x2x; 3x2x2x; 2x; (b, k, l) -> (b, k, l); (b, k, l) -> (k, b, l); (b, k, l) -> (b); "parallel", "reduction", "reduction"
//! for T; E: i32; | f64; ! tolerance: 1e-9
//$E
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<3x3x3x$T>, %y: tensor<3x3x3x$T>, %pad: $T, %out: tensor<2x3x$T>) -> tensor<2x3x$T> {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_read %x[%c0, %c0, %c0], %pad : tensor<3x3x3x$T>, vector<$A$T>
  %b = vector.transfer_read %y[%c0, %c0, %c0], %pad : tensor<3x3x3x$T>, vector<$B$T>
  %acc = vector.transfer_read %out[%c0, %c0], %pad : tensor<2x3x$T>, vector<$C$T>
  %v = vector.contract {indexing_maps = [affine_map<$M>, affine_map<$N>, affine_map<$O>], iterator_types = [$I]} %a, %b, %acc : vector<$A$T>, vector<$B$T> into vector<$C$T>
  %r = vector.transfer_write %v, %out[%c0, %c0] : vector<$C$T>, tensor<2x3x$T>
  return %r : tensor<2x3x$T>
}

// Only the lowering to outer products takes a kind other than a sum, or operands that must be extended.
//! for K; S; T: add; i8; i32 | mul; i16; i16 | minui; i8; i8 | maxsi; i8; i16 | xor; i32; i32 | maximumf; f16; f32 | minnumf; f32; f32
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm{vector-contract-lowering=outerproduct}
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3x$S>, %y: tensor<3x$S>, %pad: $S, %other: $T, %bits: i6 {tv.range = [0, 63]}, %out: tensor<2x$T>) -> tensor<2x$T> {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<2x3xi1>
  %a = vector.transfer_read %x[%c0, %c0], %pad : tensor<2x3x$S>, vector<2x3x$S>
  %b = vector.transfer_read %y[%c0], %pad : tensor<3x$S>, vector<3x$S>
  %acc = vector.transfer_read %out[%c0], %other : tensor<2x$T>, vector<2x$T>
  %v = vector.mask %mask {
    vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<$K>} %a, %b, %acc : vector<2x3x$S>, vector<3x$S> into vector<2x$T>
  } : vector<2x3xi1> -> vector<2x$T>
  %r = vector.transfer_write %v, %out[%c0] : vector<2x$T>, tensor<2x$T>
  return %r : tensor<2x$T>
}

//! passes: convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: i32, %y: i32, %z: i32, %acc: i32) -> i32 {
  %a = vector.from_elements %x, %y, %z : vector<3xi32>
  %b = vector.from_elements %y, %y, %x : vector<3xi32>
  %r = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %acc : vector<3xi32>, vector<3xi32> into i32
  return %r : i32
}

// With and without an accumulator, under a mask, and by a scalar.
//! for K; T: add; i32 | mul; i8 | minui; i8 | minsi; i8 | maxui; i8 | maxsi; i8 | and; i8 | or; i8 | xor; i8
//!   | add; f32 | mul; f32 | minnumf; f32 | maxnumf; f32 | minimumf; f32 | maximumf; f32
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x$T>, %y: tensor<3x$T>, %z: $T, %bits: i6 {tv.range = [0, 63]}, %out: tensor<7x3x$T>) -> tensor<7x3x$T> {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %flat = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %mask = vector.shape_cast %flat : vector<6xi1> to vector<2x3xi1>
  %a = vector.transfer_read %x[%c0], %z : tensor<2x$T>, vector<2x$T>
  %b = vector.transfer_read %y[%c0], %z : tensor<3x$T>, vector<3x$T>
  %acc = vector.transfer_read %out[%c0, %c0], %z : tensor<7x3x$T>, vector<2x3x$T>
  %row = vector.extract %acc[1] : vector<3x$T> from vector<2x3x$T>
  %whole = vector.outerproduct %a, %b, %acc {kind = #vector.kind<$K>} : vector<2x$T>, vector<3x$T>
  %some = vector.mask %mask { vector.outerproduct %a, %b, %acc {kind = #vector.kind<$K>} : vector<2x$T>, vector<3x$T> } : vector<2x3xi1> -> vector<2x3x$T>
  %bare = vector.outerproduct %a, %b : vector<2x$T>, vector<3x$T>
  %scaled = vector.outerproduct %b, %z, %row {kind = #vector.kind<$K>} : vector<3x$T>, $T
  %two = vector.shuffle %whole, %some [0, 1, 2, 3] : vector<2x3x$T>, vector<2x3x$T>
  %three = vector.shuffle %two, %bare [0, 1, 2, 3, 4, 5, 5] : vector<4x3x$T>, vector<2x3x$T>
  %v = vector.insert %scaled, %three[6] : vector<3x$T> into vector<7x3x$T>
  %r = vector.transfer_write %v, %out[%c0, %c0] : vector<7x3x$T>, tensor<7x3x$T>
  return %r : tensor<7x3x$T>
}

//! for V: vector<f32> vector<2x3xf32>
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>, %z: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %a = vector.transfer_read %x[%c0, %c0], %pad : tensor<2x3xf32>, $V
  %b = vector.transfer_read %y[%c0, %c0], %pad : tensor<2x3xf32>, $V
  %c = vector.transfer_read %z[%c0, %c0], %pad : tensor<2x3xf32>, $V
  %v = vector.fma %a, %b, %c : $V
  %r = vector.transfer_write %v, %z[%c0, %c0] : $V, tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

//! for K; T; D; I: add; i32; 0; true | add; i32; 1; false | mul; i8; 1; true | minui; i8; 0; false | minsi; i8; 1; true
//!   | maxui; i8; 0; true | maxsi; i8; 1; false | and; i8; 0; false | or; i8; 1; true | xor; i8; 0; false
//!   | add; f32; 1; true | mul; f32; 0; false | minnumf; f32; 1; false | maxnumf; f32; 0; true | minimumf; f32; 0; false | maximumf; f32; 1; true
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},func.func(test-vector-scan-lowering),convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<3x3x$T>, %y: tensor<3x$T>, %pad: $T) -> (tensor<3x3x$T>, tensor<3x$T>) {
  %c0 = arith.constant 0 : index
  %a = vector.transfer_read %x[%c0, %c0], %pad : tensor<3x3x$T>, vector<3x3x$T>
  %initial = vector.transfer_read %y[%c0], %pad : tensor<3x$T>, vector<3x$T>
  %v, %last = vector.scan <$K>, %a, %initial {inclusive = $I, reduction_dim = $D : i64} : vector<3x3x$T>, vector<3x$T>
  %r = vector.transfer_write %v, %x[%c0, %c0] : vector<3x3x$T>, tensor<3x3x$T>
  %s = vector.transfer_write %last, %y[%c0] : vector<3x$T>, tensor<3x$T>
  return %r, %s : tensor<3x3x$T>, tensor<3x$T>
}

//! passes: func.func(lower-vector-mask)
//! bug: the mask around a gather replaces the gather's own
func.func @case(%x: tensor<2xi32>, %is: i1, %runs: i1 {tv.range = [1, 1]}, %other: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %indices = arith.constant dense<[1, 0]> : vector<2xi32>
  %all = vector.broadcast %runs : i1 to vector<2xi1>
  %own = vector.broadcast %is : i1 to vector<2xi1>
  %passthru = vector.broadcast %other : i32 to vector<2xi32>
  %v = vector.mask %all {
    vector.gather %x[%c0] [%indices], %own, %passthru : tensor<2xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  } : vector<2xi1> -> vector<2xi32>
  %r = vector.extract %v[0] : i32 from vector<2xi32>
  return %r : i32
}
func.func @instead(%x: tensor<2xi32>, %is: i1, %runs: i1, %other: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %r = tensor.extract %x[%c1] : tensor<2xi32>
  return %r : i32
}

//! for K; N; W: minimumf; 0x7F7FFFFF; the greatest finite number | maximumf; 0x80000001; the negative number nearest to 0
//! bug: a lane that is off counts as $W
//! passes: one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map},convert-vector-to-scf,convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%x: tensor<6xf32>, %acc: f32, %bits: i6 {tv.range = [0, 63]}) -> f32 {
  %c0 = arith.constant 0 : index
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %mask = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %a = vector.transfer_read %x[%c0], %acc : tensor<6xf32>, vector<6xf32>
  %r = vector.mask %mask { vector.reduction <$K>, %a, %acc : vector<6xf32> into f32 } : vector<6xi1> -> f32
  return %r : f32
}
func.func @instead(%x: tensor<6xf32>, %acc: f32, %bits: i6) -> f32 {
  %c0 = arith.constant 0 : index
  %off = arith.constant $N : f32
  %word = vector.broadcast %bits : i6 to vector<1xi6>
  %mask = vector.bitcast %word : vector<1xi6> to vector<6xi1>
  %a = vector.transfer_read %x[%c0], %off, %mask : tensor<6xf32>, vector<6xf32>
  %r = vector.reduction <$K>, %a, %acc : vector<6xf32> into f32
  return %r : f32
}

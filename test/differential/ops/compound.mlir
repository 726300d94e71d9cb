// Elements that have parts: complex numbers, integers of more than 64 bits or of none, and vectors in tensors and memrefs.

//! for T: f32 f64
//! passes: convert-complex-to-standard
func.func @case(%a: $T, %b: $T, %c: $T, %d: $T) -> ($T, $T, $T, $T, $T, $T, i1, i1) {
  %x = complex.create %a, %b : complex<$T>
  %y = complex.create %c, %d : complex<$T>
  %sum = complex.add %x, %y : complex<$T>
  %difference = complex.sub %x, %y : complex<$T>
  %product = complex.mul %x, %y : complex<$T>
  %0 = complex.re %sum : complex<$T>
  %1 = complex.im %sum : complex<$T>
  %2 = complex.re %difference : complex<$T>
  %3 = complex.im %difference : complex<$T>
  %4 = complex.re %product : complex<$T>
  %5 = complex.im %product : complex<$T>
  %equal = complex.eq %x, %y : complex<$T>
  %unequal = complex.neq %x, %y : complex<$T>
  return %0, %1, %2, %3, %4, %5, %equal, %unequal : $T, $T, $T, $T, $T, $T, i1, i1
}

//! for op: neg conj
//! passes: convert-complex-to-standard
func.func @case(%a: f32, %b: f32, %is: i1) -> (f32, f32) {
  %x = complex.create %a, %b : complex<f32>
  %fixed = complex.constant [1.5 : f32, -0.25 : f32] : complex<f32>
  %y = arith.select %is, %x, %fixed : complex<f32>
  %z = complex.$op %y : complex<f32>
  %re = complex.re %z : complex<f32>
  %im = complex.im %z : complex<f32>
  return %re, %im : f32, f32
}

// No pass lowers a `complex.bitcast`. In memory, the real part comes first.
func.func @case(%x: i64, %a: f32, %b: f32) -> (f32, f32, i64) {
  %y = complex.bitcast %x : i64 to complex<f32>
  %re = complex.re %y : complex<f32>
  %im = complex.im %y : complex<f32>
  %one = arith.constant 1.0 : f32
  %p = arith.maxnumf %a, %one : f32
  %q = arith.maxnumf %b, %one : f32
  %z = complex.create %p, %q : complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  return %re, %im, %bits : f32, f32, i64
}
func.func @reference(%x: i64, %a: f32, %b: f32) -> (f32, f32, i64) {
  %c0 = arith.constant 0 : index
  %bytes = memref.alloc() : memref<8xi8>
  %word = memref.view %bytes[%c0][] : memref<8xi8> to memref<i64>
  %pair = memref.view %bytes[%c0][] : memref<8xi8> to memref<complex<f32>>
  memref.store %x, %word[] : memref<i64>
  %y = memref.load %pair[] : memref<complex<f32>>
  %re = complex.re %y : complex<f32>
  %im = complex.im %y : complex<f32>
  %one = arith.constant 1.0 : f32
  %p = arith.maxnumf %a, %one : f32
  %q = arith.maxnumf %b, %one : f32
  %z = complex.create %p, %q : complex<f32>
  memref.store %z, %pair[] : memref<complex<f32>>
  %bits = memref.load %word[] : memref<i64>
  return %re, %im, %bits : f32, f32, i64
}

// A wide integer is made of two words, and taken apart into two. The low word is extended with its sign, so that small
// numbers of both signs are common.
//! for T: i65 i96 i128
//! for op: addi subi muli andi ori xori minsi maxsi minui maxui
func.func @case(%a: i64, %b: i64, %c: i64, %d: i64) -> (i64, i64) {
  %c64 = arith.constant 64 : $T
  %x0 = arith.extsi %a : i64 to $T
  %x1 = arith.extui %b : i64 to $T
  %x2 = arith.shli %x1, %c64 : $T
  %x = arith.xori %x0, %x2 : $T
  %y0 = arith.extsi %c : i64 to $T
  %y1 = arith.extui %d : i64 to $T
  %y2 = arith.shli %y1, %c64 : $T
  %y = arith.xori %y0, %y2 : $T
  %r = arith.$op %x, %y : $T
  %r0 = arith.trunci %r : $T to i64
  %r2 = arith.shrui %r, %c64 : $T
  %r1 = arith.trunci %r2 : $T to i64
  return %r0, %r1 : i64, i64
}

//! for T: i65 i96 i128
//! for S: si ui
//! partial
func.func @case(%a: i64, %b: i64, %c: i64, %d: i64) -> (i64, i64, i64, i64) {
  %c64 = arith.constant 64 : $T
  %x0 = arith.extsi %a : i64 to $T
  %x1 = arith.extui %b : i64 to $T
  %x2 = arith.shli %x1, %c64 : $T
  %x = arith.xori %x0, %x2 : $T
  %y0 = arith.extsi %c : i64 to $T
  %y1 = arith.extui %d : i64 to $T
  %y2 = arith.shli %y1, %c64 : $T
  %y = arith.xori %y0, %y2 : $T
  %r = arith.div$S %x, %y : $T
  %s = arith.rem$S %x, %y : $T
  %r0 = arith.trunci %r : $T to i64
  %r2 = arith.shrui %r, %c64 : $T
  %r1 = arith.trunci %r2 : $T to i64
  %s0 = arith.trunci %s : $T to i64
  %s2 = arith.shrui %s, %c64 : $T
  %s1 = arith.trunci %s2 : $T to i64
  return %r0, %r1, %s0, %s1 : i64, i64, i64, i64
}

//! for T; N: i65; 64 | i96; 95 | i128; 127
//! for op: shli shrsi shrui
func.func @case(%a: i64, %b: i64, %n: i8 {tv.range = [0, $N]}) -> (i64, i64) {
  %c64 = arith.constant 64 : $T
  %x0 = arith.extsi %a : i64 to $T
  %x1 = arith.extui %b : i64 to $T
  %x2 = arith.shli %x1, %c64 : $T
  %x = arith.xori %x0, %x2 : $T
  %y = arith.extui %n : i8 to $T
  %r = arith.$op %x, %y : $T
  %r0 = arith.trunci %r : $T to i64
  %r2 = arith.shrui %r, %c64 : $T
  %r1 = arith.trunci %r2 : $T to i64
  return %r0, %r1 : i64, i64
}

//! for T: i65 i96 i128
//! for op: mulsi_extended mului_extended
func.func @case(%a: i64, %b: i64, %c: i64, %d: i64) -> (i64, i64, i64, i64) {
  %c64 = arith.constant 64 : $T
  %x0 = arith.extsi %a : i64 to $T
  %x1 = arith.extui %b : i64 to $T
  %x2 = arith.shli %x1, %c64 : $T
  %x = arith.xori %x0, %x2 : $T
  %y0 = arith.extsi %c : i64 to $T
  %y1 = arith.extui %d : i64 to $T
  %y2 = arith.shli %y1, %c64 : $T
  %y = arith.xori %y0, %y2 : $T
  %r, %s = arith.$op %x, %y : $T
  %r0 = arith.trunci %r : $T to i64
  %r2 = arith.shrui %r, %c64 : $T
  %r1 = arith.trunci %r2 : $T to i64
  %s0 = arith.trunci %s : $T to i64
  %s2 = arith.shrui %s, %c64 : $T
  %s1 = arith.trunci %s2 : $T to i64
  return %r0, %r1, %s0, %s1 : i64, i64, i64, i64
}

//! for T: i65 i96 i128
func.func @case(%a: i64, %b: i64, %c: i64, %d: i64) -> (i64, i64, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1) {
  %c64 = arith.constant 64 : $T
  %x0 = arith.extsi %a : i64 to $T
  %x1 = arith.extui %b : i64 to $T
  %x2 = arith.shli %x1, %c64 : $T
  %x = arith.xori %x0, %x2 : $T
  %y0 = arith.extsi %c : i64 to $T
  %y1 = arith.extui %d : i64 to $T
  %y2 = arith.shli %y1, %c64 : $T
  %y = arith.xori %y0, %y2 : $T
  %r, %carry = arith.addui_extended %x, %y : $T, i1
  %r0 = arith.trunci %r : $T to i64
  %r2 = arith.shrui %r, %c64 : $T
  %r1 = arith.trunci %r2 : $T to i64
  %eq = arith.cmpi eq, %x, %y : $T
  %ne = arith.cmpi ne, %x, %y : $T
  %slt = arith.cmpi slt, %x, %y : $T
  %sle = arith.cmpi sle, %x, %y : $T
  %sgt = arith.cmpi sgt, %x, %y : $T
  %sge = arith.cmpi sge, %x, %y : $T
  %ult = arith.cmpi ult, %x, %y : $T
  %ule = arith.cmpi ule, %x, %y : $T
  %ugt = arith.cmpi ugt, %x, %y : $T
  %uge = arith.cmpi uge, %x, %y : $T
  return %r0, %r1, %carry, %eq, %ne, %slt, %sle, %sgt, %sge, %ult, %ule, %ugt, %uge : i64, i64, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1
}

// Casts between wide types, whose parts differ in width, and from and to `index`.
//! for S; T; E; I: i65; i96; extsi; index_cast | i65; i128; extui; index_castui | i96; i128; extsi; index_castui
//!   | i128; i96; trunci; index_cast | i96; i65; trunci; index_castui
func.func @case(%i: index, %is: i1) -> (i64, i64, index) {
  %c64 = arith.constant 64 : $T
  %fixed = arith.constant -0xFEDCBA9876543210 : $S
  %x = arith.$I %i : index to $S
  %square = arith.muli %x, %x : $S
  %y = arith.select %is, %square, %fixed : $S
  %z = arith.xori %x, %y : $S
  %r = arith.$E %z : $S to $T
  %r0 = arith.trunci %r : $T to i64
  %r2 = arith.shrui %r, %c64 : $T
  %r1 = arith.trunci %r2 : $T to i64
  %back = arith.$I %r : $T to index
  return %r0, %r1, %back : i64, i64, index
}

// Flags must not give poison where they hold. Each first operand here is a multiple of 2^64, up to the limit.
//! for op; F; X; Y: addi; overflow<nsw>; -128, 127; 0, 127 | addi; overflow<nuw>; -128, 127; 0, 127
//!   | subi; overflow<nsw>; -127, 127; -128, 127 | subi; overflow<nuw>; 1, 255; 0, 127
//!   | muli; overflow<nsw>; -16, 15; 0, 8 | muli; overflow<nuw>; 0, 17; 0, 15
//!   | shli; overflow<nsw>; -16, 15; 0, 3 | shli; overflow<nuw>; 0, 31; 0, 3
//!   | shrsi; exact; -128, 127; 0, 64 | shrui; exact; 0, 255; 0, 64 | divsi; exact; -127, 127; -2, -1 | divui; exact; 0, 255; 1, 2
func.func @case(%a: i8 {tv.range = [$X]}, %b: i8 {tv.range = [$Y]}) -> (i64, i8) {
  %c64 = arith.constant 64 : i72
  %wide = arith.extui %a : i8 to i72
  %x = arith.shli %wide, %c64 : i72
  %y = arith.extsi %b : i8 to i72
  %r = arith.$op %x, %y $F : i72
  %low = arith.trunci %r : i72 to i64
  %top = arith.shrui %r, %c64 : i72
  %high = arith.trunci %top overflow<nuw> : i72 to i8
  return %low, %high : i64, i8
}

// Wide integers in tensors and in vectors.
//! weak: the proof does not follow the parts of an element through the loops over its buffers
func.func @case(%x: tensor<?xi64>) -> tensor<?xi64> {
  %wide = arith.extsi %x : tensor<?xi64> to tensor<?xi128>
  %square = arith.muli %wide, %wide : tensor<?xi128>
  %cube, %high = arith.mulsi_extended %square, %wide : tensor<?xi128>
  %r = arith.trunci %high : tensor<?xi128> to tensor<?xi64>
  return %r : tensor<?xi64>
}

//! passes: convert-vector-to-llvm
//! weak: the lowering is in the LLVM dialect
func.func @case(%a: i64, %b: i64, %i: index {tv.range = [0, 5]}) -> i64 {
  %c32 = arith.constant 32 : i96
  %table = arith.constant dense<[[1, -1, 0x123456789ABCDEF012345], [-0x10000000000000000, 7, 0]]> : vector<2x3xi96>
  %x = arith.extsi %a : i64 to i96
  %y = arith.extui %b : i64 to i96
  %pair = vector.from_elements %x, %y : vector<2xi96>
  %rows = vector.broadcast %pair : vector<2xi96> to vector<3x2xi96>
  %columns = vector.transpose %rows, [1, 0] : vector<3x2xi96> to vector<2x3xi96>
  %sum = arith.addi %columns, %table : vector<2x3xi96>
  %flat = vector.shape_cast %sum : vector<2x3xi96> to vector<6xi96>
  %part = vector.extract_strided_slice %flat {offsets = [2], sizes = [2], strides = [1]} : vector<6xi96> to vector<2xi96>
  %mixed = vector.shuffle %flat, %part [7, 0, 5, 1, 4, 3] : vector<6xi96>, vector<2xi96>
  %moved = vector.insert_strided_slice %part, %mixed {offsets = [3], strides = [1]} : vector<2xi96> into vector<6xi96>
  %both:2 = vector.to_elements %part : vector<2xi96>
  %v = vector.insert %both#0, %moved[1] : i96 into vector<6xi96>
  %lane = vector.extract %v[%i] : i96 from vector<6xi96>
  %top = arith.shrui %lane, %c32 : i96
  %r = arith.trunci %top : i96 to i64
  return %r : i64
}

// LLVM has no i0. Its one value is 0.
func.func @case(%x: i32) -> (i32, i1, i1) {
  %none = arith.trunci %x : i32 to i0
  %sum = arith.addi %none, %none : i0
  %zero = arith.extui %sum : i0 to i32
  %r = arith.addi %x, %zero : i32
  %equal = arith.cmpi eq, %none, %sum : i0
  %less = arith.cmpi ult, %none, %sum : i0
  return %r, %equal, %less : i32, i1, i1
}
func.func @reference(%x: i32) -> (i32, i1, i1) {
  %true = arith.constant true
  %false = arith.constant false
  return %x, %true, %false : i32, i1, i1
}

// The tensor ops move the parts of an element together.
//! for M; N; P; Q; T: complex.create %a, %b; complex.create %b, %a; complex.re %e : $T; complex.im %e : $T; complex<f32>
//!   | vector.from_elements %a, %b; vector.from_elements %b, %a; vector.extract %e[0] : f32 from $T; vector.extract %e[1] : f32 from $T; vector<2xf32>
func.func @case(%a: f32, %b: f32, %i: index {tv.range = [0, 2]}, %j: index {tv.range = [0, 3]}) -> (f32, f32, index) {
  %c1 = arith.constant 1 : index
  %x = $M : $T
  %y = $N : $T
  %list = tensor.from_elements %x, %y, %y, %x, %x, %y : tensor<6x$T>
  %rows = tensor.expand_shape %list [[0, 1]] output_shape [2, 3] : tensor<6x$T> into tensor<2x3x$T>
  %part = tensor.extract_slice %rows[0, 1] [2, 2] [1, 1] : tensor<2x3x$T> to tensor<2x2x$T>
  %same = tensor.splat %x : tensor<3x4x$T>
  %placed = tensor.insert_slice %part into %same[1, 0] [2, 2] [1, 2] : tensor<2x2x$T> into tensor<3x4x$T>
  %changed = tensor.insert %y into %placed[%i, %c1] : tensor<3x4x$T>
  %loose = tensor.cast %changed : tensor<3x4x$T> to tensor<3x?x$T>
  %size = tensor.dim %loose, %c1 : tensor<3x?x$T>
  %e = tensor.extract %loose[%i, %j] : tensor<3x?x$T>
  %p = $P
  %q = $Q
  return %p, %q, %size : f32, f32, index
}

func.func @case(%a: f32, %b: f32, %i: index {tv.range = [0, 9]}) -> (f32, f32) {
  %x = complex.create %a, %b : complex<f32>
  %table = arith.constant dense<[[(1.0, 2.0), (3.0, 4.0)], [(5.0, 6.0), (7.0, 8.0)]]> : tensor<2x2xcomplex<f32>>
  %flat = tensor.collapse_shape %table [[0, 1]] : tensor<2x2xcomplex<f32>> into tensor<4xcomplex<f32>>
  %padded = tensor.pad %flat low[1] high[1] {
  ^bb0(%at: index):
    tensor.yield %x : complex<f32>
  } : tensor<4xcomplex<f32>> to tensor<6xcomplex<f32>>
  %all = tensor.concat dim(0) %padded, %flat : (tensor<6xcomplex<f32>>, tensor<4xcomplex<f32>>) -> tensor<10xcomplex<f32>>
  %e = tensor.extract %all[%i] : tensor<10xcomplex<f32>>
  %re = complex.re %e : complex<f32>
  %im = complex.im %e : complex<f32>
  return %re, %im : f32, f32
}

// Loops over complex numbers.
func.func @case(%x: tensor<3xf32>, %y: tensor<3xf32>) -> (f32, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %empty = tensor.empty() : tensor<3xcomplex<f32>>
  %all = linalg.map ins(%x, %y : tensor<3xf32>, tensor<3xf32>) outs(%empty : tensor<3xcomplex<f32>>) (%a: f32, %b: f32, %old: complex<f32>) {
    %z = complex.create %a, %b : complex<f32>
    linalg.yield %z : complex<f32>
  }
  %start = complex.constant [0.5 : f32, 1.0 : f32] : complex<f32>
  %product = scf.for %i = %c0 to %c3 step %c1 iter_args(%sofar = %start) -> complex<f32> {
    %z = tensor.extract %all[%i] : tensor<3xcomplex<f32>>
    %next = complex.mul %sofar, %z : complex<f32>
    scf.yield %next : complex<f32>
  }
  %re = complex.re %product : complex<f32>
  %im = complex.im %product : complex<f32>
  return %re, %im : f32, f32
}

//! for L; S: memref.load; memref.store | affine.load; affine.store
//! for M; N; P; Q; T: complex.create %a, %b; complex.create %b, %a; complex.re %e : $T; complex.im %e : $T; complex<f32>
//!   | vector.from_elements %a, %b, %b; vector.from_elements %b, %a, %a; vector.extract %e[0] : f32 from $T; vector.extract %e[2] : f32 from $T; vector<3xf32>
func.func @case(%a: f32, %b: f32, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, 1]}, %n: index {tv.range = [2, 4]}) -> (f32, f32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = $M : $T
  %y = $N : $T
  %m = memref.alloca() : memref<2x$T>
  $S %x, %m[%c0] : memref<2x$T>
  $S %x, %m[%c1] : memref<2x$T>
  $S %y, %m[%i] : memref<2x$T>
  %copy = memref.alloc() : memref<2x$T>
  memref.copy %m, %copy : memref<2x$T> to memref<2x$T>
  %e = $L %copy[%j] : memref<2x$T>
  memref.dealloc %copy : memref<2x$T>
  %other = memref.alloc(%n) : memref<?x$T>
  %size = memref.dim %other, %c0 : memref<?x$T>
  %p = $P
  %q = $Q
  return %p, %q, %size : f32, f32, index
}

func.func @case(%a: i32, %b: i32, %i: index {tv.range = [0, 1]}, %j: index {tv.range = [0, 2]}) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %x = vector.from_elements %a, %b, %b : vector<3xi32>
  %y = vector.from_elements %b, %a, %a : vector<3xi32>
  %m = memref.alloc() : memref<2xvector<3xi32>>
  vector.store %x, %m[%c0] : memref<2xvector<3xi32>>, vector<3xi32>
  vector.store %y, %m[%c1] : memref<2xvector<3xi32>>, vector<3xi32>
  %v = vector.load %m[%i] : memref<2xvector<3xi32>>, vector<3xi32>
  %r = vector.extract %v[%j] : i32 from vector<3xi32>
  return %r : i32
}

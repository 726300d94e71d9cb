//! for op: abs ceil copy erf exp floor log negf reciprocal round rsqrt sqrt square tanh
//! for T: tensor<2x2xf32>
func.func @case(%x: $T, %init: $T) -> $T {
  %r = linalg.$op ins(%x : $T) outs(%init : $T) -> $T
  return %r : $T
}

//! for op; E: add; f32 | add; i1 | sub; i8 | sub; f16 | mul; f32 | mul; i32 | div; f32 | max; f32 | max; i8
//!   | min; f32 | min; i8 | powf; f32 | elementwise kind=#linalg.elementwise_kind<max_unsigned>; i8
func.func @case(%x: tensor<4x$E>, %y: tensor<4x$E>, %init: tensor<4x$E>) -> tensor<4x$E> {
  %r = linalg.$op ins(%x, %y : tensor<4x$E>, tensor<4x$E>) outs(%init : tensor<4x$E>) -> tensor<4x$E>
  return %r : tensor<4x$E>
}

//! for op: div div_unsigned
//! for T: tensor<2xi16>
//! partial
func.func @case(%x: $T, %y: $T, %init: $T) -> $T {
  %r = linalg.$op ins(%x, %y : $T, $T) outs(%init : $T) -> $T
  return %r : $T
}

//! for T: tensor<4xf32>
func.func @case(%c: tensor<4xi1>, %x: $T, %y: $T, %init: $T) -> $T {
  %r = linalg.select ins(%c, %x, %y : tensor<4xi1>, $T, $T) outs(%init : $T) -> $T
  return %r : $T
}

func.func @case(%x: tensor<3x2xf32>, %y: tensor<3xf32>, %init: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %r = linalg.elementwise kind=#linalg.elementwise_kind<sub>
      indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>]
      ins(%x, %y : tensor<3x2xf32>, tensor<3xf32>) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %r : tensor<2x3xf32>
}

//! for op; A; B; S: copy {cast = #linalg.type_fn<cast_unsigned>}; tensor<3xi8>; tensor<3xf32>; -> tensor<3xf32>
//!   | fill; i32; tensor<?x2xi32>; -> tensor<?x2xi32>
//!   | transpose; tensor<2x3x4xi8>; tensor<4x2x3xi8>; permutation = [2, 0, 1]
//!   | broadcast; tensor<2x3xf32>; tensor<2x4x3xf32>; dimensions = [1]
//!   | reduce {arith.addf}; tensor<2x3x2xf32>; tensor<3xf32>; dimensions = [0, 2]
//!   | reduce {arith.subi}; tensor<2x?xi32>; tensor<2xi32>; dimensions = [1]
//!   | map {math.absf}; tensor<3xf32>; tensor<3xf32>;
func.func @case(%x: $A, %init: $B) -> $B {
  %r = linalg.$op ins(%x : $A) outs(%init : $B) $S
  return %r : $B
}

func.func @case(%low: f64, %high: f64, %seed: i32, %init: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%init : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}

// Maps that divide, wrap, run backwards, write a diagonal, or write twice.
//! for I; O: i floordiv 2, (i + j) mod 3; i | 3 - i, j; i | j + 1, i ceildiv 2; i floordiv 2 | i, 2; (i + j) mod 4 | 2 - j, j; 3 - j
func.func @case(%x: tensor<4x3xi32>, %domain: tensor<4x3xi32>, %init: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> ($I)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ($O)>],
                       iterator_types = ["reduction", "reduction"]}
      ins(%x, %domain : tensor<4x3xi32>, tensor<4x3xi32>) outs(%init : tensor<4xi32>) {
  ^bb0(%a: i32, %b: i32, %sum: i32):
    %p = arith.muli %sum, %b : i32
    %s = arith.addi %p, %a : i32
    linalg.yield %s : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// An argmax, and a second output with a map of its own.
func.func @case(%x: tensor<2x4xf32>, %best: tensor<2xf32>, %where: tensor<2xindex>, %diagonal: tensor<4x4xf32>)
    -> (tensor<2xindex>, tensor<2xf32>, tensor<4x4xf32>) {
  %r:3 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (j, j)>],
                         iterator_types = ["reduction", "reduction"]}
      ins(%x : tensor<2x4xf32>) outs(%where, %best, %diagonal : tensor<2xindex>, tensor<2xf32>, tensor<4x4xf32>) {
  ^bb0(%a: f32, %at: index, %most: f32, %old: f32):
    %j = linalg.index 1 : index
    %wins = arith.cmpf ogt, %a, %most : f32
    %next = arith.select %wins, %j, %at : index
    %greater = arith.select %wins, %a, %most : f32
    linalg.yield %next, %greater, %most : index, f32, f32
  } -> (tensor<2xindex>, tensor<2xf32>, tensor<4x4xf32>)
  return %r#0, %r#1, %r#2 : tensor<2xindex>, tensor<2xf32>, tensor<4x4xf32>
}

//! for op; E: all; i1 | any; i1 | max; i8 | min; i32 | product; f32 | sum; f32 | sum; f16 | sum; bf16
//! for D; S: 0; 1x4 | 1; 3x1
func.func @case(%x: tensor<3x4x$E>) -> tensor<$Sx$E> {
  %r = tosa.reduce_$op %x {axis = $D : i32} : (tensor<3x4x$E>) -> tensor<$Sx$E>
  return %r : tensor<$Sx$E>
}

//! partial
func.func @case(%x: tensor<2x?xi32>) -> tensor<2x1xi32> {
  %r = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<2x?xi32>) -> tensor<2x1xi32>
  return %r : tensor<2x1xi32>
}

// Each bug is the only difference: it goes away under the reading that excuses it.
//! for op: max min
//! for M: PROPAGATE IGNORE
//! for K: ! bug: the search starts from a finite value |
//! reading: minmax-init=finite
//$K
func.func @case(%x: tensor<16x2xf32>) -> tensor<16x1xf32> {
  %r = tosa.reduce_$op %x {axis = 1 : i32, nan_mode = $M} : (tensor<16x2xf32>) -> tensor<16x1xf32>
  return %r : tensor<16x1xf32>
}

//! for M: PROPAGATE IGNORE
//! for K: ! bug: the search starts from a finite value |
//! reading: minmax-init=finite
//$K
func.func @case(%x: tensor<2x32xf32>) -> tensor<32xi32> {
  %r = tosa.argmax %x {axis = 0 : i32, nan_mode = $M} : (tensor<2x32xf32>) -> tensor<32xi32>
  return %r : tensor<32xi32>
}

func.func @case(%x: tensor<2x5x2xi8>) -> tensor<2x2xi32> {
  %r = tosa.argmax %x {axis = 1 : i32} : (tensor<2x5x2xi8>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

//! for E; M; K; L: i8; PROPAGATE; | f32; PROPAGATE; ! reading: minmax-init=finite
//!   | f32; IGNORE; ! reading: minmax-init=finite; ! weak: the solver gives up on the padded lowering
//!   | f32; PROPAGATE; ! bug: the search starts from a finite value; ! reading: minmax-init=finite
//!   | f32; IGNORE; ! bug: a window of NaNs gives a finite value; ! reading: minmax-init=finite
//$K
//$L
func.func @case(%x: tensor<1x3x4x2x$E>) -> tensor<1x2x3x2x$E> {
  %r = tosa.max_pool2d %x {kernel = array<i64: 2, 3>, stride = array<i64: 2, 2>, pad = array<i64: 1, 0, 2, 1>, nan_mode = $M}
      : (tensor<1x3x4x2x$E>) -> tensor<1x2x3x2x$E>
  return %r : tensor<1x2x3x2x$E>
}

//! for E; A; I; O: f32; f32; 0.0; 0.0 | f16; f32; 0.0; 0.0 | i8; i32; 0; 0 | i8; i32; -7; 100 | i16; i32; 0; 0
func.func @case(%x: tensor<1x3x4x2x$E>) -> tensor<1x2x3x2x$E> {
  %in = "tosa.const"() {values = dense<$I> : tensor<1x$E>} : () -> tensor<1x$E>
  %out = "tosa.const"() {values = dense<$O> : tensor<1x$E>} : () -> tensor<1x$E>
  %r = tosa.avg_pool2d %x, %in, %out {acc_type = $A, kernel = array<i64: 2, 3>, stride = array<i64: 2, 2>, pad = array<i64: 1, 0, 2, 1>}
      : (tensor<1x3x4x2x$E>, tensor<1x$E>, tensor<1x$E>) -> tensor<1x2x3x2x$E>
  return %r : tensor<1x2x3x2x$E>
}

//! for I; O; Y; Z: f32; f32; 0.0; 0.0 | f16; f32; 0.0; 0.0 | i8; i32; 0; 0 | i8; i32; -128; 5 | i16; i48; 0; 0
func.func @case(%a: tensor<2x2x3x$I>, %b: tensor<2x3x2x$I>) -> tensor<2x2x2x$O> {
  %za = "tosa.const"() {values = dense<$Y> : tensor<1x$I>} : () -> tensor<1x$I>
  %zb = "tosa.const"() {values = dense<$Z> : tensor<1x$I>} : () -> tensor<1x$I>
  %r = tosa.matmul %a, %b, %za, %zb : (tensor<2x2x3x$I>, tensor<2x3x2x$I>, tensor<1x$I>, tensor<1x$I>) -> tensor<2x2x2x$O>
  return %r : tensor<2x2x2x$O>
}

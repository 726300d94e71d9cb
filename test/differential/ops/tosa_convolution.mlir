//! for op; X; W; B; R; P; S; D: conv2d; 1x4x5x2; 2x2x2x2; 2; 1x2x4x2; 0, 0, 0, 1; 2, 1; 1, 2
//!   | conv2d; 2x2x2x1; 2x3x1x1; 1; 2x3x2x2; 2, 1, 0, 0; 1, 1; 1, 1
//!   | conv3d; 1x2x3x3x2; 2x2x1x2x2; 2; 1x2x2x2x2; 1, 0, 0, 0, 0, 1; 1, 2, 1; 1, 1, 2
//!   | depthwise_conv2d; 1x4x5x2; 2x2x2x2; 4; 1x2x4x4; 0, 0, 0, 1; 2, 1; 1, 2
//! for I; O; Y; Z; K: f32; f32; 0.0; 0.0; | f16; f16; 0.0; 0.0; | i8; i32; -3; 9; ! partial
//$K
func.func @case(%x: tensor<$Xx$I>, %w: tensor<$Wx$I>, %b: tensor<$Bx$O>) -> tensor<$Rx$O> {
  %zx = "tosa.const"() {values = dense<$Y> : tensor<1x$I>} : () -> tensor<1x$I>
  %zw = "tosa.const"() {values = dense<$Z> : tensor<1x$I>} : () -> tensor<1x$I>
  %r = tosa.$op %x, %w, %b, %zx, %zw {acc_type = $O, pad = array<i64: $P>, stride = array<i64: $S>, dilation = array<i64: $D>}
      : (tensor<$Xx$I>, tensor<$Wx$I>, tensor<$Bx$O>, tensor<1x$I>, tensor<1x$I>) -> tensor<$Rx$O>
  return %r : tensor<$Rx$O>
}

//! for R; P; S; I; O; Y; Z; K; L: 1x3x5x2; 0, 0, 0, 0; 1, 1; i8; i32; -3; 9; partial
//!   | 1x3x5x2; 0, 0, 0, 0; 1, 1; f32; f32; 0.0; 0.0; tolerance: 1e-5
//!   | 1x3x5x2; 0, 0, 0, 0; 1, 1; f32; f32; 0.0; 0.0; bug: the decomposition reverses the sum; ! tolerance: 1e-5
//!   | 1x5x9x2; 1, 0, -1, 1; 2, 3; i8; i32; -3; 9; partial; ! weak: the strided decomposition is not proved in time
//!   | 1x5x9x2; 1, 0, -1, 1; 2, 3; f32; f32; 0.0; 0.0; tolerance: 1e-5
//! passes: func.func(tosa-optional-decompositions)
//! $K
//$L
func.func @case(%x: tensor<1x2x3x2x$I>, %w: tensor<2x2x3x2x$I>, %b: tensor<2x$O>) -> tensor<$Rx$O> {
  %zx = "tosa.const"() {values = dense<$Y> : tensor<1x$I>} : () -> tensor<1x$I>
  %zw = "tosa.const"() {values = dense<$Z> : tensor<1x$I>} : () -> tensor<1x$I>
  %r = tosa.transpose_conv2d %x, %w, %b, %zx, %zw {acc_type = $O, out_pad = array<i64: $P>, stride = array<i64: $S>}
      : (tensor<1x2x3x2x$I>, tensor<2x2x3x2x$I>, tensor<2x$O>, tensor<1x$I>, tensor<1x$I>) -> tensor<$Rx$O>
  return %r : tensor<$Rx$O>
}

//! for V: false true
//! for T: tensor<1x2x4xf32>
//! tolerance: 1e-4
func.func @case(%x: $T, %y: $T) -> ($T, $T) {
  %real, %imaginary = tosa.fft2d %x, %y {inverse = $V} : ($T, $T) -> ($T, $T)
  return %real, %imaginary : $T, $T
}

//! for T: tensor<1x4x3xf32>
//! tolerance: 1e-4
func.func @case(%x: tensor<1x4x4xf32>) -> ($T, $T) {
  %real, %imaginary = tosa.rfft2d %x : (tensor<1x4x4xf32>) -> ($T, $T)
  return %real, %imaginary : $T, $T
}

//! for T: tensor<1x1x2xf32>
//! bug: sines that are exactly 0 are computed, with an error
//! weak: a conforming sine may be exactly 0 there
func.func @case(%x: $T) -> ($T, $T) {
  %real, %imaginary = tosa.rfft2d %x : ($T) -> ($T, $T)
  return %imaginary, %real : $T, $T
}
func.func @instead(%x: $T) -> ($T, $T) {
  %real, %unused = tosa.rfft2d %x : ($T) -> ($T, $T)
  %i = arith.constant 0 : index
  %j = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %sine = arith.constant -8.74227766E-8 : f32
  %a = tensor.extract %x[%i, %i, %i] : $T
  %b = tensor.extract %x[%i, %i, %j] : $T
  %a0 = arith.mulf %a, %zero : f32
  %b0 = arith.mulf %b, %zero : f32
  %b1 = arith.mulf %b, %sine : f32
  %start = arith.subf %zero, %a0 : f32
  %first = arith.subf %start, %b0 : f32
  %second = arith.subf %start, %b1 : f32
  %imaginary = tensor.from_elements %first, %second : $T
  return %imaginary, %real : $T, $T
}

// A transform and its inverse multiply by the number of elements.
//! for T: tensor<1x2x2xf32>
//! tolerance: 1e-4
func.func @case(%x: $T, %y: $T) -> ($T, $T) {
  %a, %b = tosa.fft2d %x, %y {inverse = false} : ($T, $T) -> ($T, $T)
  %real, %imaginary = tosa.fft2d %a, %b {inverse = true} : ($T, $T) -> ($T, $T)
  return %real, %imaginary : $T, $T
}
func.func @reference(%x: $T, %y: $T) -> ($T, $T) {
  %count = arith.constant dense<4.0> : $T
  %real = arith.mulf %x, %count : $T
  %imaginary = arith.mulf %y, %count : $T
  return %real, %imaginary : $T, $T
}

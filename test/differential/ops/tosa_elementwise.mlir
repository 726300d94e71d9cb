//! for op; E: abs; f32 | abs; f16 | bitwise_not; i8 | bitwise_not; i32 | ceil; f32 | ceil; bf16 | floor; f32 | floor; f16
//!   | clz; i32 | logical_not; i1 | identity; f32 | cos; f32 | sin; f32 | erf; f32 | exp; f32 | exp; f16 | log; f32
//!   | reciprocal; f32 | reciprocal; bf16 | rsqrt; f32 | sigmoid; f32 | tanh; f32
func.func @case(%x: tensor<4x$E>) -> tensor<4x$E> {
  %r = tosa.$op %x : (tensor<4x$E>) -> tensor<4x$E>
  return %r : tensor<4x$E>
}

//! partial
func.func @case(%x: tensor<2xi32>) -> tensor<2xi32> {
  %r = tosa.abs %x : (tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

//! for op; F; I; O: add; ; f32; f32 | add; ; f16; f16 | sub; ; f32; f32 | sub; ; bf16; bf16
//!   | bitwise_and; ; i8; i8 | bitwise_or; ; i16; i16 | bitwise_xor; ; i32; i32
//!   | logical_and; ; i1; i1 | logical_or; ; i1; i1 | logical_xor; ; i1; i1
//!   | equal; ; f32; i1 | equal; ; i32; i1 | greater; ; f32; i1 | greater; ; i32; i1 | greater_equal; ; f32; i1 | greater_equal; ; i32; i1
//!   | maximum; ; i32; i32 | maximum; ; f32; f32 | maximum; {nan_mode = IGNORE}; f32; f32
//!   | minimum; ; i32; i32 | minimum; ; f32; f32 | minimum; {nan_mode = IGNORE}; f16; f16
func.func @case(%x: tensor<3x1x$I>, %y: tensor<1x2x$I>) -> tensor<3x2x$O> {
  %r = tosa.$op %x, %y $F : (tensor<3x1x$I>, tensor<1x2x$I>) -> tensor<3x2x$O>
  return %r : tensor<3x2x$O>
}

//! for op; T: add; tensor<2xi32> | sub; tensor<2xi32> | intdiv; tensor<2xi32> | pow; tensor<1xf32> | sub; tensor<?x?xf32>
//! partial
func.func @case(%x: $T, %y: $T) -> $T {
  %r = tosa.$op %x, %y : ($T, $T) -> $T
  return %r : $T
}

// The edges of what is defined.
//! for op; X; Y: add; 2147483645, 2147483646; -1, 1 | add; -2147483647, -2147483646; -1, 1 | sub; -1, 0; -2147483647, -2147483647
//!   | intdiv; -2147483648, -2147483647; 1, 2 | intdiv; -2147483647, 9; -2, -1
//! for T: tensor<1xi32>
func.func @case(%x: $T {tv.range = [$X]}, %y: $T {tv.range = [$Y]}) -> $T {
  %r = tosa.$op %x, %y : ($T, $T) -> $T
  return %r : $T
}

//! for op; X; Y: add; 2147483647; 1 | sub; 0; -2147483648 | intdiv; 1; 0 | intdiv; -2147483648; -1
//!   | logical_left_shift; 0; 32 | logical_right_shift; 0; -1
//! for T: tensor<1xi32>
//! undefined
func.func @case(%x: $T {tv.range = [$X, $X]}, %y: $T {tv.range = [$Y, $Y]}) -> $T {
  %r = tosa.$op %x, %y : ($T, $T) -> $T
  return %r : $T
}

//! for op; F: logical_left_shift; | logical_right_shift; | arithmetic_right_shift; {round = false} | arithmetic_right_shift; {round = true}
//! for T; N: tensor<4xi8>; 7 | tensor<4xi32>; 31
func.func @case(%x: $T, %y: $T {tv.range = [0, $N]}) -> $T {
  %r = tosa.$op %x, %y $F : ($T, $T) -> $T
  return %r : $T
}

//! for I; O: f32; f32 | f16; f16 | i8; i32 | i16; i32 | i32; i32
func.func @case(%x: tensor<4x$I>, %y: tensor<4x$I>) -> tensor<4x$O> {
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %x, %y, %shift : (tensor<4x$I>, tensor<4x$I>, tensor<1xi8>) -> tensor<4x$O>
  return %r : tensor<4x$O>
}

//! for S: 1 31 62
//! for T: tensor<2xi32>
//! partial
func.func @case(%x: $T, %y: $T) -> $T {
  %shift = "tosa.const"() {values = dense<$S> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %x, %y, %shift : ($T, $T, tensor<1xi8>) -> $T
  return %r : $T
}

//! for T: tensor<1xi32>
//! partial
//! weak: the lowering is wrong for a shift of 0
func.func @case(%x: $T, %y: $T, %shift: tensor<1xi8> {tv.range = [1, 62]}) -> $T {
  %r = tosa.mul %x, %y, %shift : ($T, $T, tensor<1xi8>) -> $T
  return %r : $T
}

//! for T: tensor<1xi32>
//! passes: func.func(tosa-to-linalg,tosa-to-arith{include-apply-rescale use-32-bit})
//! bug: a run-time shift of 0 shifts out of range in 32-bit arithmetic
func.func @case(%x: $T, %y: $T, %shift: tensor<1xi8> {tv.range = [0, 0]}) -> $T {
  %r = tosa.mul %x, %y, %shift : ($T, $T, tensor<1xi8>) -> $T
  return %r : $T
}
func.func @instead(%x: $T, %y: $T, %shift: tensor<1xi8>) -> $T {
  %width = arith.constant dense<32> : $T
  %r = arith.shli %x, %width : $T
  return %r : $T
}

//! for E; I; O: f32; 0.0; 0.0 | i8; 0; 0 | i8; -128; 100 | i16; 0; 0
func.func @case(%x: tensor<4x$E>) -> tensor<4x$E> {
  %in = "tosa.const"() {values = dense<$I> : tensor<1x$E>} : () -> tensor<1x$E>
  %out = "tosa.const"() {values = dense<$O> : tensor<1x$E>} : () -> tensor<1x$E>
  %r = tosa.negate %x, %in, %out : (tensor<4x$E>, tensor<1x$E>, tensor<1x$E>) -> tensor<4x$E>
  return %r : tensor<4x$E>
}

//! for T: tensor<1xi8>
func.func @case(%x: $T, %in: $T, %out: $T) -> $T {
  %r = tosa.negate %x, %in, %out : ($T, $T, $T) -> $T
  return %r : $T
}

//! passes: canonicalize
//! bug: two negations are folded away, though the first saturates
func.func @case(%x: tensor<4xi8>) -> tensor<4xi8> {
  %z = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %y = tosa.negate %x, %z, %z : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  %r = tosa.negate %y, %z, %z : (tensor<4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<4xi8>
  return %r : tensor<4xi8>
}
func.func @instead(%x: tensor<4xi8>) -> tensor<4xi8> {
  return %x : tensor<4xi8>
}

//! for T: tensor<4xf32>
//! passes: canonicalize
//! bug: a product with 0.0 is folded to 0.0, even for infinity and NaN
func.func @case(%x: $T) -> $T {
  %zero = "tosa.const"() {values = dense<0.0> : $T} : () -> $T
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %x, %zero, %shift : ($T, $T, tensor<1xi8>) -> $T
  return %r : $T
}
func.func @instead(%x: $T) -> $T {
  %zero = arith.constant dense<0.0> : $T
  return %zero : $T
}

//! for T: tensor<4xf32>
//! passes: canonicalize
//! bug: adding +0.0 is folded away, though it turns -0.0 into +0.0
func.func @case(%x: $T) -> $T {
  %zero = "tosa.const"() {values = dense<0.0> : $T} : () -> $T
  %r = tosa.add %x, %zero : ($T, $T) -> $T
  return %r : $T
}
func.func @instead(%x: $T) -> $T {
  return %x : $T
}

//! for E; L; H; F: i8; -5; 100; | i16; -32768; 0; | f32; -1.0; 0.5; | f32; 0.0; 6.0; , nan_mode = IGNORE | f16; -2.0; -0.0;
func.func @case(%x: tensor<4x$E>) -> tensor<4x$E> {
  %r = tosa.clamp %x {min_val = $L : $E, max_val = $H : $E $F} : (tensor<4x$E>) -> tensor<4x$E>
  return %r : tensor<4x$E>
}

//! for E: i8 f32
func.func @case(%c: tensor<2x1xi1>, %x: tensor<1x3x$E>, %y: tensor<2x3x$E>) -> tensor<2x3x$E> {
  %r = tosa.select %c, %x, %y : (tensor<2x1xi1>, tensor<1x3x$E>, tensor<2x3x$E>) -> tensor<2x3x$E>
  return %r : tensor<2x3x$E>
}

func.func @case(%x: tensor<4xi8>, %table: tensor<256xi8>) -> tensor<4xi8> {
  %r = tosa.table %x, %table : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
  return %r : tensor<4xi8>
}

//! partial
func.func @case(%x: tensor<2xi16>, %table: tensor<513xi16>) -> tensor<2xi32> {
  %r = tosa.table %x, %table : (tensor<2xi16>, tensor<513xi16>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}

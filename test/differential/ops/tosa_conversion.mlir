//! for A; B: i1; i8 | i1; i32 | i8; i1 | i32; i1 | i8; i32 | i32; i8 | i16; i8 | i8; f16 | i16; bf16 | i32; f16 | i32; f32
//!   | f16; f32 | bf16; f32 | f32; f16 | f32; bf16 | ui8; f32
func.func @case(%x: tensor<4x$A>) -> tensor<4x$B> {
  %r = tosa.cast %x : (tensor<4x$A>) -> tensor<4x$B>
  return %r : tensor<4x$B>
}

//! for A: f32 f16 bf16
//! for B: i8 i16 i32
//! partial
func.func @case(%x: tensor<4x$A>) -> tensor<4x$B> {
  %r = tosa.cast %x : (tensor<4x$A>) -> tensor<4x$B>
  return %r : tensor<4x$B>
}

//! for A; B; C; D: ui8; i32; i8; i32 | f32; ui8; f32; i8
//! bug: ui8 is treated as signed
//! partial
func.func @case(%x: tensor<4x$A>) -> tensor<4x$B> {
  %r = tosa.cast %x : (tensor<4x$A>) -> tensor<4x$B>
  return %r : tensor<4x$B>
}
func.func @instead(%x: tensor<4x$A>) -> tensor<4x$B> {
  %signed = builtin.unrealized_conversion_cast %x : tensor<4x$A> to tensor<4x$C>
  %y = tosa.cast %signed : (tensor<4x$C>) -> tensor<4x$D>
  %r = builtin.unrealized_conversion_cast %y : tensor<4x$D> to tensor<4x$B>
  return %r : tensor<4x$B>
}

//! for I; O; Y; Z; U; V; M; W; R: i8; i8; -3; 7; false; false; i32; true; SINGLE_ROUND | i32; i8; 0; -128; false; false; i32; true; DOUBLE_ROUND
//!   | i32; i32; 0; 0; false; false; i32; true; DOUBLE_ROUND | i16; i16; 0; 0; false; false; i16; false; SINGLE_ROUND
//!   | i8; i8; -128; 0; true; false; i32; true; SINGLE_ROUND | i8; i8; 5; 100; false; true; i32; true; SINGLE_ROUND
//!   | i16; i16; 0; -32768; false; true; i16; false; SINGLE_ROUND | i48; i16; 0; 0; false; false; i16; false; SINGLE_ROUND
//! partial
func.func @case(%x: tensor<1x2x$I>, %m: tensor<2x$M>, %shift: tensor<2xi8> {tv.range = [2, 62]}) -> tensor<1x2x$O> {
  %in = "tosa.const"() {values = dense<$Y> : tensor<1x$I>} : () -> tensor<1x$I>
  %out = "tosa.const"() {values = dense<$Z> : tensor<1x$O>} : () -> tensor<1x$O>
  %r = tosa.rescale %x, %m, %shift, %in, %out {input_unsigned = $U, output_unsigned = $V, per_channel = true, rounding_mode = $R, scale32 = $W}
      : (tensor<1x2x$I>, tensor<2x$M>, tensor<2xi8>, tensor<1x$I>, tensor<1x$O>) -> tensor<1x2x$O>
  return %r : tensor<1x2x$O>
}

//! for S: 30 31 32 38
//! for R: SINGLE_ROUND DOUBLE_ROUND
func.func @case(%x: tensor<16xi32> {tv.range = [-20000, 20000]}) -> tensor<16xi16> {
  %m = "tosa.const"() {values = dense<1518500250> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<$S> : tensor<1xi8>} : () -> tensor<1xi8>
  %in = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %out = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %r = tosa.rescale %x, %m, %shift, %in, %out {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = $R, scale32 = true}
      : (tensor<16xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi16>) -> tensor<16xi16>
  return %r : tensor<16xi16>
}

//! for R: SINGLE_ROUND DOUBLE_ROUND
//! for T: i32 i48
func.func @case(%x: $T, %m: i32, %shift: i8 {tv.range = [2, 62]}) -> i32 {
  %r = tosa.apply_scale %x, %m, %shift {rounding_mode = $R} : ($T, i32, i8) -> i32
  return %r : i32
}

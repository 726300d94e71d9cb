// LLVM has no types for these formats, so MLIR calls a library for them.

//! for op: addf subf mulf divf minimumf maximumf
//! for T: f8E4M3FN f8E5M2
//! passes: convert-arith-to-apfloat
//! weak: the library is opaque
func.func @case(%x: $T, %y: $T) -> $T {
  %r = arith.$op %x, %y : $T
  return %r : $T
}

//! for A; B; op: f32; f8E4M3FN; truncf | f32; f8E5M2; truncf | f16; f8E4M3FN; truncf | bf16; f8E5M2; truncf
//!   | f8E4M3FN; f32; extf | f8E5M2; f16; extf | f8E4M3FN; bf16; extf
//! passes: convert-arith-to-apfloat
func.func @case(%x: tensor<1x$A>) -> tensor<1x$B> {
  %r = tosa.cast %x : (tensor<1x$A>) -> tensor<1x$B>
  return %r : tensor<1x$B>
}
func.func @reference(%x: tensor<1x$A>) -> tensor<1x$B> {
  %c0 = arith.constant 0 : index
  %a = tensor.extract %x[%c0] : tensor<1x$A>
  %b = arith.$op %a : $A to $B
  %r = tensor.splat %b : tensor<1x$B>
  return %r : tensor<1x$B>
}

// The limits of each format, ties, and overflow, which never saturates.
//! for T; X; R: f8E4M3FN; 448.0, 464.0, 465.0, 0x7F800000, 0.001953125, 0.0009765625, 17.0, -0.0;
//!   448.0, 448.0, 0x7FC00000, 0x7FC00000, 0.001953125, 0.0, 16.0, -0.0
//!   | f8E5M2; 57344.0, 61439.0, 61440.0, 0xFF800000, 1.52587890625e-5, 7.62939453125e-6, 11.0, 0x7FC00000;
//!   57344.0, 57344.0, 0x7F800000, 0xFF800000, 1.52587890625e-5, 0.0, 12.0, 0x7FC00000
func.func @case() -> tensor<8xf32> {
  %x = arith.constant dense<[$X]> : tensor<8xf32>
  %small = tosa.cast %x : (tensor<8xf32>) -> tensor<8x$T>
  %r = tosa.cast %small : (tensor<8x$T>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
func.func @reference() -> tensor<8xf32> {
  %r = arith.constant dense<[$R]> : tensor<8xf32>
  return %r : tensor<8xf32>
}

//! passes: arith-expand{include-f4e2m1}
//! weak: the expansion works on bits
func.func @case(%bits: i4) -> f32 {
  %x = arith.bitcast %bits : i4 to f4E2M1FN
  %r = arith.extf %x : f4E2M1FN to f32
  return %r : f32
}

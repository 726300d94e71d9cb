// The casts of the quant dialect. MLIR's lowering leaves each `quant.scast`, which cancels against the case's own.

//! for S; I; F; Q: 4x; i8; f32; i8:f32, 0.3:-7 | 4x; i8; f32; u8:f32, 0.02:200 | 4x; i16; f64; i16:f64, 1.7
//!   | 4x; i8; f16; i8<-100:90>:f16, 0.5:3 | ?x; i32; f32; i32:f32, 0.001:100000
//!   | 2x3x; i8; f32; i8:f32:1, {0.3:-7, 2.0, 0.01:100} | 2x?x; i8; f32; u8<3:250>:f32:0, {0.3:7, 1.5:130}
//!   | 2x4x; i8; f32; i8:f32:{0:1, 1:2}, {{0.3:-7, 2.0:1}, {0.01:100, 5.0}}
//!   | 4x3x; i8; f32; u8:f32:{0:2}, {{0.3:7}, {1.5:130}}
//! passes: func.func(lower-quant-ops),canonicalize
func.func @case(%x: tensor<$S$I>) -> tensor<$S$F> {
  %q = quant.scast %x : tensor<$S$I> to tensor<$S!quant.uniform<$Q>>
  %r = quant.dcast %q : tensor<$S!quant.uniform<$Q>> to tensor<$S$F>
  return %r : tensor<$S$F>
}

// A value that the storage type cannot hold gives poison.
//! for S; I; F; Q: 4x; i8; f32; i8:f32, 0.3:-7 | 4x; i8; f32; u8:f32, 0.02:200 | 4x; i16; f64; i16:f64, 1.7
//!   | 4x; i8; f16; i8<-5:9>:f16, 0.5:3 | ?x; i32; f32; i32:f32, 0.001:100000
//!   | 2x3x; i8; f32; i8:f32:1, {0.3:-7, 2.0, 0.01:100} | 2x?x; i8; f32; u8<3:131>:f32:0, {0.3:7, 1.5:130}
//!   | 2x4x; i8; f32; i8:f32:{0:1, 1:2}, {{0.3:-7, 2.0:1}, {0.01:100, 5.0}}
//!   | 4x3x; i8; f32; u8:f32:{0:2}, {{0.3:7}, {1.5:130}}
//! partial
//! reading: qcast-rounding=toward-zero
//! passes: func.func(lower-quant-ops),canonicalize
func.func @case(%x: tensor<$S$F>) -> tensor<$S$I> {
  %q = quant.qcast %x : tensor<$S$F> to tensor<$S!quant.uniform<$Q>>
  %r = quant.scast %q : tensor<$S!quant.uniform<$Q>> to tensor<$S$I>
  return %r : tensor<$S$I>
}

// From one scalar type to another, where each value fits. By default, either rounding may explain the results.
//! passes: func.func(lower-quant-ops),canonicalize
func.func @case(%x: i8) -> (f32, i16) {
  %from = quant.scast %x : i8 to !quant.uniform<i8:f32, 0.7:5>
  %real = quant.dcast %from : !quant.uniform<i8:f32, 0.7:5> to f32
  %to = quant.qcast %real : f32 to !quant.uniform<u16<800:1200>:f32, 0.3:1000>
  %r = quant.scast %to : !quant.uniform<u16<800:1200>:f32, 0.3:1000> to i16
  return %real, %r : f32, i16
}

// No pass rounds to nearest.
//! partial
//! reading: qcast-rounding=nearest
func.func @case(%x: f32) -> i8 {
  %q = quant.qcast %x : f32 to !quant.uniform<i8:f32, 2.0:3>
  %r = quant.scast %q : !quant.uniform<i8:f32, 2.0:3> to i8
  return %r : i8
}
func.func @reference(%x: f32) -> i8 {
  %scale = arith.constant 2.0 : f32
  %point = arith.constant 3.0 : f32
  %scaled = arith.divf %x, %scale : f32
  %moved = arith.addf %scaled, %point : f32
  %whole = math.roundeven %moved : f32
  %r = arith.fptosi %whole : f32 to i8
  return %r : i8
}

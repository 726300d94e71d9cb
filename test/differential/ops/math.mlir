//! for op: acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 log log10 log2
//!   rsqrt sin sinh tan tanh
//! for T: f32 f64
func.func @case(%x: $T) -> $T {
  %r = math.$op %x : $T
  return %r : $T
}

//! for op: absf ceil floor round roundeven trunc sqrt
//! for T: f16 bf16 f32 f64
func.func @case(%x: $T) -> $T {
  %r = math.$op %x : $T
  return %r : $T
}

//! for op: atan2 powf copysign
//! for T: f32 f64
func.func @case(%x: $T, %y: $T) -> $T {
  %r = math.$op %x, %y : $T
  return %r : $T
}

func.func @case(%x: f32) -> (f32, f32) {
  %sin, %cos = math.sincos %x : f32
  return %sin, %cos : f32, f32
}

//! for T: f32 f64
func.func @case(%x: $T, %y: $T, %z: $T) -> $T {
  %r = math.fma %x, %y, %z : $T
  return %r : $T
}

//! partial
func.func @case(%x: f32, %low: f32, %high: f32) -> f32 {
  %r = math.clampf %x to [%low, %high] : f32
  return %r : f32
}
func.func @reference(%x: f32, %low: f32, %high: f32) -> f32 {
  %capped = arith.minimumf %x, %high : f32
  %r = arith.maximumf %capped, %low : f32
  return %r : f32
}

//! passes: math-expand-ops{ops=clampf}
//! bug: the expansion swaps the bounds, as does the formula in MLIR's manual
//! partial
func.func @case(%x: f32, %low: f32, %high: f32) -> f32 {
  %r = math.clampf %x to [%low, %high] : f32
  return %r : f32
}
func.func @instead(%x: f32, %low: f32, %high: f32) -> f32 {
  %below = arith.minimumf %x, %low : f32
  %r = arith.maximumf %below, %high : f32
  return %r : f32
}

//! for op: isnan isfinite
//! for T: f16 f32
func.func @case(%x: $T) -> i1 {
  %r = math.$op %x : $T
  return %r : i1
}

// MLIR lowers these only for GPUs; LLVM's intrinsic takes a mask of classes.
//! for op; M: isinf; 516 | isnormal; 264
func.func @case(%x: f32) -> i1 {
  %r = math.$op %x : f32
  return %r : i1
}
func.func @reference(%x: f32) -> i1 {
  %r = "llvm.intr.is.fpclass"(%x) {bit = $M : i32} : (f32) -> i1
  return %r : i1
}

//! for op: absi ctlz cttz ctpop
//! for T: i8 i32 i64
func.func @case(%x: $T) -> $T {
  %r = math.$op %x : $T
  return %r : $T
}

//! for T: i8 i32
//! partial
func.func @case(%x: $T, %y: $T) -> $T {
  %r = math.ipowi %x, %y : $T
  return %r : $T
}

// Compiled code multiplies, and rounds each time.
//! tolerance: 1e-5
func.func @case(%x: f32, %y: i32 {tv.range = [-5, 5]}) -> f32 {
  %r = math.fpowi %x, %y : f32, i32
  return %r : f32
}

//! for op: expm1 log1p
//! for K; L: passes: convert-math-to-libm | bug: small arguments are lost by adding or subtracting 1; ! tolerance: 1e-6
//! $K
//$L
//! weak: the library is opaque
func.func @case(%x: f32) -> f32 {
  %r = math.$op %x : f32
  return %r : f32
}

//! for op: addi subi muli andi ori xori minsi maxsi minui maxui
//! for T: i1 i8 i48 i64
func.func @case(%x: $T, %y: $T) -> $T {
  %r = arith.$op %x, %y : $T
  return %r : $T
}

//! for op: divsi divui ceildivsi ceildivui floordivsi remui shli shrsi shrui
//! for T: i8 i64
//! partial
func.func @case(%x: $T, %y: $T) -> $T {
  %r = arith.$op %x, %y : $T
  return %r : $T
}

// The remainder of the least number by -1 is 0 in MLIR, but traps when compiled.
//! for T: i8 i64
//! partial
func.func @case(%x: $T {tv.range = [-127, 127]}, %y: $T) -> $T {
  %r = arith.remsi %x, %y : $T
  return %r : $T
}

// Flags must not give poison where they hold.
//! for op; F; X; Y: addi; overflow<nsw>; -64, 63; -64, 64 | addi; overflow<nuw>; 0, 128; 0, 127
//!   | subi; overflow<nsw>; -64, 63; -64, 64 | subi; overflow<nuw>; 9, 255; 0, 9
//!   | muli; overflow<nsw>; -16, 15; 0, 8 | muli; overflow<nuw>; 0, 17; 0, 15
//!   | shli; overflow<nsw>; -16, 15; 0, 3 | shli; overflow<nuw>; 0, 31; 0, 3
//!   | shli; ; 0, 255; 0, 7 | shrsi; ; 0, 255; 0, 7 | shrui; ; 0, 255; 0, 7
//!   | divsi; ; -128, 127; 1, 127 | divsi; ; -127, 127; -128, -1 | divui; ; 0, 255; 1, 255
func.func @case(%x: i8 {tv.range = [$X]}, %y: i8 {tv.range = [$Y]}) -> i8 {
  %r = arith.$op %x, %y $F : i8
  return %r : i8
}

//! for op: divsi divui shrsi shrui
//! partial
func.func @case(%x: i8, %y: i8) -> i8 {
  %r = arith.$op %x, %y exact : i8
  return %r : i8
}

//! for op; X; Y: divsi; 1; 0 | divui; 1; 0 | remsi; 1; 0 | remui; 1; 0 | divsi; -128; -1 | ceildivsi; -128; -1
//! undefined
func.func @case() -> i8 {
  %x = arith.constant $X : i8
  %y = arith.constant $Y : i8
  %r = arith.$op %x, %y : i8
  return %r : i8
}

//! for op: mulsi_extended mului_extended
//! for T: i1 i8 i32 i64
func.func @case(%x: $T, %y: $T) -> ($T, $T) {
  %low, %high = arith.$op %x, %y : $T
  return %high, %low : $T, $T
}

//! for T: i8 i64
func.func @case(%x: $T, %y: $T) -> (i1, $T) {
  %sum, %carry = arith.addui_extended %x, %y : $T, i1
  return %carry, %sum : i1, $T
}

//! for op: addf subf mulf divf remf minimumf maximumf
//! for T: f16 bf16 f32 f64
func.func @case(%x: $T, %y: $T) -> $T {
  %r = arith.$op %x, %y : $T
  return %r : $T
}

//! for T: f16 f32
func.func @case(%x: $T) -> $T {
  %r = arith.negf %x : $T
  return %r : $T
}

//! for P: eq ne slt sle sgt sge ult ule ugt uge
func.func @case(%x: i16, %y: i16) -> i1 {
  %r = arith.cmpi $P, %x, %y : i16
  return %r : i1
}

//! for P: false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true
func.func @case(%x: f32, %y: f32) -> i1 {
  %r = arith.cmpf $P, %x, %y : f32
  return %r : i1
}

//! for op; A; B: extsi; i1; i8 | extsi; i8; i64 | extui; i1; i32 | extui; i16; i48 | trunci; i64; i4 | trunci; i32; i1
//!   | index_cast; i8; index | index_cast; index; i32 | index_castui; i8; index | index_castui; index; i16
//!   | sitofp; i1; f32 | sitofp; i32; f16 | sitofp; i16; bf16 | sitofp; i64; f32 | sitofp; i64; f64
//!   | uitofp; i8; f16 | uitofp; i32; f32 | uitofp; i64; f32 | uitofp; i64; f64
//!   | extf; f16; f32 | extf; bf16; f64 | extf; f32; f64 | truncf; f32; f16 | truncf; f32; bf16
//!   | truncf; f64; f32 | truncf; f64; f16 | bitcast; f32; i32 | bitcast; i16; bf16 | bitcast; f16; bf16
func.func @case(%x: $A) -> $B {
  %r = arith.$op %x : $A to $B
  return %r : $B
}

//! for op: fptosi fptoui
//! for A; B: f32; i8 | f16; i32 | f32; i32 | f64; i64
//! partial
func.func @case(%x: $A) -> $B {
  %r = arith.$op %x : $A to $B
  return %r : $B
}

//! for C; T: i1; f32 | i1; tensor<3xi8> | tensor<3xi1>; tensor<3xf32>
func.func @case(%c: $C, %x: $T, %y: $T) -> $T {
  %r = arith.select %c, %x, %y : $C, $T
  return %r : $T
}

//! for T: tensor<2x3xi32> tensor<?xi32>
//! partial
func.func @case(%x: $T, %y: $T) -> $T {
  %r = arith.subi %x, %y : $T
  return %r : $T
}

//! for V; T: -0.0; f16 | -3; i4 | dense<[[1.5, -2.0], [0x7FC00000, 4.0]]>; tensor<2x2xf32>
//!   | dense<"0x0100FEFF0300">; tensor<3xi16> | dense<[true, false, true]>; tensor<3xi1> | dense<7>; tensor<2xi48>
func.func @case() -> $T {
  %r = arith.constant $V : $T
  return %r : $T
}

// Each directed rounding, as a table.
//! for M; R: downward; 1.0, -1.0009765625, 65504.0 | upward; 1.0009765625, -1.0, 0x7C00
//!   | toward_zero; 1.0, -1.0, 65504.0 | to_nearest_away; 1.0009765625, -1.0009765625, 0x7C00
//!   | to_nearest_even; 1.0, -1.0, 0x7C00
func.func @case() -> tensor<3xf16> {
  %x = arith.constant dense<[1.00048828125, -1.00048828125, 65520.0]> : tensor<3xf32>
  %r = arith.truncf %x $M : tensor<3xf32> to tensor<3xf16>
  return %r : tensor<3xf16>
}
func.func @reference() -> tensor<3xf16> {
  %r = arith.constant dense<[$R]> : tensor<3xf16>
  return %r : tensor<3xf16>
}

//! for op; A; B: scaling_extf; f16; f32 | scaling_truncf; f32; f16
//! passes: arith-expand{include-f8e8m0}
//! weak: the expansion takes the scale apart bit by bit
func.func @case(%x: $A, %exponent: i8 {tv.range = [1, 255]}) -> $B {
  %scale = arith.bitcast %exponent : i8 to f8E8M0FNU
  %r = arith.$op %x, %scale : $A, f8E8M0FNU to $B
  return %r : $B
}

// A scale is rounded like any other float.
func.func @case() -> tensor<4xi8> {
  %x = arith.constant dense<[1.25, 1.75, 0.0, 0x7FC00000]> : tensor<4xf32>
  %scale = arith.truncf %x : tensor<4xf32> to tensor<4xf8E8M0FNU>
  %r = arith.bitcast %scale : tensor<4xf8E8M0FNU> to tensor<4xi8>
  return %r : tensor<4xi8>
}
func.func @reference() -> tensor<4xi8> {
  %r = arith.constant dense<[127, 128, 0, 255]> : tensor<4xi8>
  return %r : tensor<4xi8>
}

//! passes: arith-expand{include-f8e8m0}
//! bug: the expansion takes the exponent, and does not round
func.func @case(%x: f32) -> f32 {
  %scale = arith.truncf %x : f32 to f8E8M0FNU
  %r = arith.extf %scale : f8E8M0FNU to f32
  return %r : f32
}
func.func @instead(%x: f32) -> f32 {
  %mask = arith.constant 0x7F800000 : i32
  %nan = arith.constant -1 : i32
  %bits = arith.bitcast %x : f32 to i32
  %exponent = arith.andi %bits, %mask : i32
  %isTop = arith.cmpi eq, %exponent, %mask : i32
  %power = arith.select %isTop, %nan, %exponent : i32
  %r = arith.bitcast %power : i32 to f32
  return %r : f32
}

func.func @case() -> i8 {
  %x = arith.constant -128 : i8
  %y = arith.constant -1 : i8
  %r = arith.remsi %x, %y : i8
  return %r : i8
}
func.func @reference() -> i8 {
  %r = arith.constant 0 : i8
  return %r : i8
}

//! for op; wins: maximumf; ugt | minimumf; ult
//! passes: arith-expand
//! bug: the expansion does not put -0.0 below +0.0
func.func @case(%x: f32, %y: f32) -> f32 {
  %r = arith.$op %x, %y : f32
  return %r : f32
}
func.func @instead(%x: f32, %y: f32) -> f32 {
  %wins = arith.cmpf $wins, %x, %y : f32
  %picked = arith.select %wins, %x, %y : f32
  %nan = arith.cmpf uno, %y, %y : f32
  %r = arith.select %nan, %y, %picked : f32
  return %r : f32
}

// Of two zeros these may give either, so the sum hides the sign.
//! for op: minnumf maxnumf
//! for T: f16 bf16 f32 f64
func.func @case(%x: $T, %y: $T) -> $T {
  %zero = arith.constant 0.0 : $T
  %m = arith.$op %x, %y : $T
  %r = arith.addf %m, %zero : $T
  return %r : $T
}

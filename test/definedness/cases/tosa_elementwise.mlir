// Sections 2.4 to 2.8 of the TOSA specification, and its arithmetic helpers.

//! for O T R: add i32 i32 | sub f32 f32 | maximum i32 i32 | bitwise_and i8 i8 | logical_left_shift i8 i8 | greater i32 i1
//! rule tosa.$O: a TOSA tensor must have no size below 1
//! let A B: ?x? ?x?
//! inside x y: <1x1> <1x1>
//! outside x y: <0x1> <1x1> | <1x1> <1x0>
//! rule tosa.$O: sizes must be equal, or 1, to broadcast
//! inside x y: <2x3> <2x3> | <1x3> <2x1> | <2x1> <1x3>
//! outside x y: <2x1> <3x1> | <1x3> <1x2>
//! inside A y: 2x3 <1x1> | 2x3 <2x3>
//! outside A y: 2x3 <3x3> | 2x3 <2x2>
//! rule tosa.$O: the operands must have one rank
//! inside B y: * <1x1>
//! outside B y: * <1> | * <1x1x1>
func.func @case(%x: tensor<$Ax$T>, %y: tensor<$Bx$T>) {
  %r = tosa.$O %x, %y : (tensor<$Ax$T>, tensor<$Bx$T>) -> tensor<*x$R>
  return
}

//! rule tosa.select: sizes must be equal, or 1, to broadcast
//! inside c x y: <1> <2> <2> | <2> <1> <2> | <2> <1> <1>
//! outside c x y: <3> <2> <1> | <3> <1> <2> | <1> <3> <2>
func.func @case(%c: tensor<?xi1>, %x: tensor<?xi8>, %y: tensor<?xi8>) {
  %r = tosa.select %c, %x, %y : (tensor<?xi1>, tensor<?xi8>, tensor<?xi8>) -> tensor<?xi8>
  return
}

//! rule tosa.add: the result must fit its type
//! inside x y: <2> <1> | <1> <2>
//! outside x y: <1> <1> | <3> <3>
func.func @case(%x: tensor<?xi32>, %y: tensor<?xi32>) {
  %r = tosa.add %x, %y : (tensor<?xi32>, tensor<?xi32>) -> tensor<2xi32>
  return
}

//! let T: i32
//! rule tosa.$O: integer arithmetic must not overflow
//! let O: add
//! inside x y: max 0 | 2147483646 1 | -2147483647 -1 | min max
//! outside x y: max 1 | min -1 | 0,max 1
//! let O: sub
//! inside x y: min 0 | -2147483647 1 | -1 min | -1 max
//! outside x y: min 1 | 0 min | -2 max
//! reading: 1.0 int-overflow=wrap
//! inside O x y: add max 1 | sub min 1
//! reading: 1.0
//! let O: intdiv
//! rule tosa.intdiv: a divisor must not be 0
//! inside y: 1 | -1
//! outside y: 0 | 1,0
//! rule tosa.intdiv: a signed division must not overflow
//! inside x y: min 1 | min -2 | -2147483647 -1
//! outside x y: min -1
//! let O T: pow f32
//! rule tosa.pow: a base and an exponent must be finite
//! inside x y: 0x1.fffffep127 1 | 1 0x1.fffffep127 | 1 -0x1.fffffep127
//! outside x y: inf 1 | nan 1 | 1 inf | 1 -inf | 1 nan
//! rule tosa.pow: a base must not be negative
//! inside x y: 0 1 | -0 1
//! outside x y: -0x1p-149 1 | -1 2
//! rule tosa.pow: a base of 0 needs a positive exponent
//! inside x y: 0 0x1p-149 | 0x1p-149 0 | 0x1p-149 -1
//! outside x y: 0 0 | -0 0 | 0 -0x1p-149
//! reading: 1.0 pow-domain=total
//! inside x y: 0 0 | -1 2 | nan inf
func.func @case(%x: tensor<?x$T>, %y: tensor<?x$T>) {
  %r = tosa.$O %x, %y : (tensor<?x$T>, tensor<?x$T>) -> tensor<?x$T>
  return
}

//! for O A: logical_left_shift '' | logical_right_shift '' | arithmetic_right_shift {round=true} | arithmetic_right_shift {round=false}
//! rule tosa.$O: a shift must be below the width
//! inside T y: i8 0 | i8 7 | i16 15 | i32 31
//! outside T y: i8 -1 | i8 8 | i16 16 | i32 32 | i32 min
func.func @case(%x: tensor<1x$T>, %y: tensor<1x$T>) {
  %r = tosa.$O %x, %y $A : (tensor<1x$T>, tensor<1x$T>) -> tensor<1x$T>
  return
}

//! rule tosa.abs: integer arithmetic must not overflow
//! inside x: -2147483647 | max
//! outside x: min
func.func @case(%x: tensor<1xi32>) {
  %r = tosa.abs %x : (tensor<1xi32>) -> tensor<1xi32>
  return
}

//! rule tosa.negate: integer arithmetic must not overflow
//! inside T x: i32 -2147483647 | i32 max | i16 min | i8 min
//! outside T x: i32 min
//! rule tosa.negate: only 8-bit integers may have a zero point
//! inside T in out: i8 min max | i16 0 0 | f32 -0 0
//! outside T in out: i16 1 0 | i16 0 -1 | i32 1 0 | f32 0 0x1p-149 | f32 nan 0
//! rule tosa.negate: an operand must have one element
//! inside T in out: i8 <1> <1>
//! outside T in out: i8 <2> <1> | i8 <1> <2>
func.func @case(%x: tensor<1x$T>, %in: tensor<*x$T>, %out: tensor<*x$T>) {
  %r = tosa.negate %x, %in, %out : (tensor<1x$T>, tensor<*x$T>, tensor<*x$T>) -> tensor<1x$T>
  return
}

//! rule tosa.clamp: the minimum must not be above the maximum
//! verifier: min_val <= max_val
//! inside T L H: i8 1 1 | i8 -128 127 | ui8 127 128 | f32 1.0 1.0 | f32 0.0 -0.0 | f32 0xFF800000 0x7F800000
//! rejected T L H: i8 1 0 | ui8 128 127 | f32 1.0 0.5
//! verifier: NaN
//! rejected T L H: f32 0x7FC00000 1.0 | f32 1.0 0x7FC00000
func.func @case(%x: tensor<1x$T>) {
  %r = tosa.clamp %x {min_val = $L : $T, max_val = $H : $T} : (tensor<1x$T>) -> tensor<1x$T>
  return
}

//! let R: i32
//! rule tosa.mul: the shift must be 0, or up to 63 for 32-bit integers
//! inside T shift: i32 0 | i32 63 | i16 0 | i8 0
//! outside T shift: i32 -1 | i32 64 | i16 1 | i8 1 | i8 -1
//! inside T R shift: f32 f32 0
//! outside T R shift: f32 f32 1
//! let T: i32
//! rule tosa.mul: a shifted product must fit in 32 bits
//! inside x y shift: max 2 1 | min 2 1 | max max 0 | min min 32 | 641 -6700417 1
//! outside x y shift: 65535 65537 1 | -3 1431655766 1 | min min 31
func.func @case(%x: tensor<1x$T>, %y: tensor<1x$T>, %shift: tensor<1xi8>) {
  %r = tosa.mul %x, %y, %shift : (tensor<1x$T>, tensor<1x$T>, tensor<1xi8>) -> tensor<1x$R>
  return
}

//! rule tosa.table: a table must have 256 or 513 entries, by its type
//! inside T R table: i8 i8 <256> | i16 i32 <513>
//! outside T R table: i8 i8 <255> | i8 i8 <257> | i8 i8 <513> | i16 i32 <512> | i16 i32 <514> | i16 i32 <256>
//! let T R x: i16 i32 min
//! rule tosa.table: neighbouring entries must differ by a 16-bit amount
//! inside table: <513>0,max | <513>0,min | <513>0,-1,max
//! outside table: <513>-1,max | <513>1,min
//! inside x table: -32641 <513>0,-1,max
//! outside x table: -32640 <513>0,-1,max
//! rule tosa.table: an operand must have rank 1
//! inside table: <513>
//! outside table: <> | <1x513>
func.func @case(%x: tensor<1x$T>, %table: tensor<*x$T>) {
  %r = tosa.table %x, %table : (tensor<1x$T>, tensor<*x$T>) -> tensor<1x$R>
  return
}

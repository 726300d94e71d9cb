// Section 2.13 of the TOSA specification, and its scaling helpers.

//! for T: f32 | f16 | bf16
//! rule tosa.cast: a NaN must not be cast to an integer
//! inside R x: i8 inf | i32 -inf | f8E5M2 nan
//! outside R x: i8 nan | i16 nan | i32 nan
//! reading: 1.0 cast-nan=any-value
//! inside R x: i8 nan
func.func @case(%x: tensor<1x$T>) {
  %r = tosa.cast %x : (tensor<1x$T>) -> tensor<1x$R>
  return
}

// I and O are the types, U and V whether they are unsigned.
//! let I O U V M W R C: i32 i32 false false i32 true SINGLE_ROUND false
//! let shift: 30
//! for M W: i32 true | i16 false
//! rule tosa.rescale: a multiplier must not be negative
//! inside m: 0 | max
//! outside m: -1 | min
//! rule tosa.rescale: a shift must be from 2 to 62
//! inside shift: 2 | 62
//! outside shift: 1 | 63 | -2
//! rule tosa.rescale: only 8-bit integers may have a zero point
//! inside I O in out: i8 i8 min max | i16 i16 0 0
//! outside I O in out: i16 i8 1 0 | i32 i8 -1 0 | i8 i16 0 1 | i8 i32 0 1 | i16 i8 32768 0
//! rule tosa.rescale: an unsigned 16-bit zero point must be 0 or 32768
//! inside I O U in: i16 i16 true 0 | i16 i16 true 32768
//! outside I O U in: i16 i16 true 1 | i16 i16 true 32767 | i16 i16 true 32769
//! inside I O V out: i16 i16 true 0 | i16 i16 true 32768
//! outside I O V out: i16 i16 true 1 | i16 i16 true 32767 | i16 i16 true 32769
//! rule tosa.rescale: the input and output must not both be unsigned
//! inside I O U V: i8 i8 true false | i8 i8 false true
//! outside I O U V: i8 i8 true true | i16 i16 true true
//! rule tosa.rescale: with an unsigned side, both must have at most 16 bits
//! inside I O U V: i16 i16 true false | i16 i16 false true
//! outside I O U V: i8 i32 true false | i32 i8 true false | i32 i8 false true | i8 i32 false true
//! rule tosa.rescale: scaling by channel needs a channel
//! inside C x: true <1> | false <>
//! outside C x: true <>
//! rule tosa.rescale: there must be one multiplier and one shift for each scaled channel
//! inside C x m shift: true <3x2> <2> <2>30 | false <3x2> <1> <1>30
//! outside C x m shift: true <3x2> <1> <2>30 | true <3x2> <2> <3>30 | false <2> <2> <1>30 | false <2> <1> <2>30
func.func @case(%x: tensor<*x$I>, %m: tensor<?x$M>, %shift: tensor<?xi8>, %in: tensor<1x$I>, %out: tensor<1x$O>) {
  %r = tosa.rescale %x, %m, %shift, %in, %out {input_unsigned = $U, output_unsigned = $V, per_channel = $C, rounding_mode = $R, scale32 = $W}
      : (tensor<*x$I>, tensor<?x$M>, tensor<?xi8>, tensor<1x$I>, tensor<1x$O>) -> tensor<*x$O>
  return
}

//! let I O M W R shift: i32 i32 i32 true SINGLE_ROUND 30
//! rule tosa.rescale: a scaled value must fit in as many bits as the shift
//! inside x shift: 1 2 | -2 2 | 1073741823 31 | -1073741824 31 | max 32 | min 32 | min 62
//! outside x shift: 2 2 | -3 2 | 1073741824 31 | -1073741825 31
//! inside I x in shift: i8 101 100 2 | i8 98 100 2
//! outside I x in shift: i8 102 100 2 | i8 97 100 2
//! inside M W x shift: i16 false 2 2
//! rule tosa.rescale: a 48-bit input needs a 16-bit multiplier
//! inside I M W: i48 i16 false | i32 i32 true
//! outside I M W: i48 i32 true
//! rule tosa.rescale: double rounding needs a 32-bit multiplier
//! inside R M W: DOUBLE_ROUND i32 true | INEXACT_ROUND i16 false
//! outside R M W: DOUBLE_ROUND i16 false
//! let I M W m shift: i48 i16 false 1 2
//! rule tosa.rescale: a scaled value must fit in 32 bits
//! inside x: 8589934589 | -8589934594
//! outside x: 8589934590 | -8589934595
//! let O: i8
//! rule tosa.rescale: integer arithmetic must not overflow
//! inside x out: 8589934585 1 | -8589934590 -1
//! outside x out: 8589934586 1 | -8589934591 -1
func.func @case(%x: tensor<1x$I>, %m: tensor<1x$M>, %shift: tensor<1xi8>, %in: tensor<1x$I>, %out: tensor<1x$O>) {
  %r = tosa.rescale %x, %m, %shift, %in, %out {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = $R, scale32 = $W}
      : (tensor<1x$I>, tensor<1x$M>, tensor<1xi8>, tensor<1x$I>, tensor<1x$O>) -> tensor<1x$O>
  return
}

// Section 2.9 of the TOSA specification, and ARGMAX.

//! for O T: reduce_all i1 | reduce_any i1 | reduce_max i8 | reduce_min f32 | reduce_product f32 | reduce_sum i32 | argmax i32 | reverse i8
//! rule tosa.$O: the axis must be below the rank
//! inside A x: 0 <2> | 1 <2x2>
//! outside A x: 1 <2> | 2 <2x2> | 1 <>
func.func @case(%x: tensor<*x$T>) {
  %r = tosa.$O %x {axis = $A : i32} : (tensor<*x$T>) -> tensor<*x$T>
  return
}

// The specification wants an axis below the rank. MLIR's verifier takes axis 0
// of a scalar, except for ARGMAX.
//! rule tosa.$O: the axis must be below the rank
//! lax O x: reduce_sum <> | reverse <>
//! outside O x: argmax <>
//! rule tosa.reduce_sum: integer arithmetic must not overflow
//! let O: reduce_sum
//! inside x: 2147483646,1 | -2147483647,-1 | max,-1,1
//! outside x: max,1 | min,-1 | max,1,-1
func.func @case(%x: tensor<*xi32>) {
  %r = tosa.$O %x {axis = 0 : i32} : (tensor<*xi32>) -> tensor<*xi32>
  return
}

// Element N alone is 1. Only an index that wins has to fit.
//! rule tosa.argmax: the index of a maximum must fit in the result
//! inside N: 127 | 200
//! outside N: 128
func.func @case() {
  %one = arith.constant 1 : i8
  %zero = arith.constant 0 : i8
  %n = arith.constant $N : index
  %t = tensor.generate {
  ^bb0(%i: index):
    %here = arith.cmpi eq, %i, %n : index
    %e = arith.select %here, %one, %zero : i8
    tensor.yield %e : i8
  } : tensor<130xi8>
  %r = tosa.argmax %t {axis = 0 : i32} : (tensor<130xi8>) -> tensor<i8>
  return
}

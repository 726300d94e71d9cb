// Sections 2.16 and 2.17 of the TOSA specification.

//! let C: *
//! rule tosa.cond_if: an operand must have one element
//! inside c: <> | <1> | <1x1>
//! outside c: <2> | <1x2>
//! rule tosa.cond_if: a branch condition must not be poison
//! outside C c: 1 poison
func.func @case(%c: tensor<$Cxi1>, %x: tensor<i8>) {
  %r = tosa.cond_if %c : tensor<$Cxi1> -> tensor<i8> {
    tosa.yield %x : tensor<i8>
  } else {
    tosa.yield %x : tensor<i8>
  }
  return
}

//! rule tosa.while_loop: an operand must have one element
//! inside C c: ? <1>
//! outside C c: ? <2>
//! rule tosa.while_loop: a loop's condition must not be poison
//! outside C c: 1 poison
func.func @case(%c: tensor<$Cxi1>) {
  %r = tosa.while_loop (%go = %c) : (tensor<$Cxi1>) -> tensor<$Cxi1> {
    tosa.yield %go : tensor<$Cxi1>
  } do {
  ^bb0(%go: tensor<$Cxi1>):
    tosa.yield %go : tensor<$Cxi1>
  }
  return
}

//! let T: i32
//! rule tosa.variable_write: a value must have its variable's shape
//! inside x: <2>
//! outside x: <1> | <3> | <1x2>
//! rule tosa.variable_write: a value must have its variable's type
//! verifier: require same element type
//! inside T x: i32 <2>
//! rejected T x: f32 <2> | i16 <2>
tosa.variable @state = dense<7> : tensor<2xi32>
func.func @case(%x: tensor<*x$T>) {
  tosa.variable_write @state, %x : tensor<*x$T>
  return
}

// The specification requires a variable to be written before it is read.
//! rule tosa.variable_read: the result must fit its type
//! inside I: '= dense<7>'
//! lax I: ''
tosa.variable @state $I : tensor<2xi32>
func.func @case() {
  %r = tosa.variable_read @state : tensor<2xi32>
  return
}

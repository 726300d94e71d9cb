//! for T: tensor<3xf32>
func.func @case(%c: tensor<i1>, %x: $T, %y: $T) -> $T {
  %r = tosa.cond_if %c (%a = %x, %b = %y) : tensor<i1> ($T, $T) -> $T {
  ^bb0(%a: $T, %b: $T):
    %s = tosa.sub %a, %b : ($T, $T) -> $T
    tosa.yield %s : $T
  } else {
  ^bb0(%a: $T, %b: $T):
    tosa.yield %b : $T
  }
  return %r : $T
}

//! for T: tensor<2xf32>
//! for N: tensor<i32>
func.func @case(%n: $N {tv.range = [-1, 9]}, %x: $T, %y: $T) -> ($T, $N) {
  %zero = "tosa.const"() {values = dense<0> : $N} : () -> $N
  %one = "tosa.const"() {values = dense<1> : $N} : () -> $N
  %r:2 = tosa.while_loop (%i = %n, %t = %x) : ($N, $T) -> ($N, $T) {
    %go = tosa.greater %i, %zero : ($N, $N) -> tensor<i1>
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%i: $N, %t: $T):
    %j = tosa.sub %i, %one : ($N, $N) -> $N
    %u = tosa.add %t, %y : ($T, $T) -> $T
    tosa.yield %j, %u : $N, $T
  }
  return %r#1, %r#0 : $T, $N
}

// A read gives what was last written.
//! for T: tensor<3xi32>
tosa.variable @state = dense<7> : $T
func.func @case(%x: $T, %y: $T) -> ($T, $T) {
  tosa.variable_write @state, %x : $T
  %first = tosa.variable_read @state : $T
  tosa.variable_write @state, %y : $T
  %second = tosa.variable_read @state : $T
  return %first, %second : $T, $T
}
func.func @reference(%x: $T, %y: $T) -> ($T, $T) {
  return %x, %y : $T, $T
}

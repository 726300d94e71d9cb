// ReciprocalOp::fold divides 1 by a splat.
!T = f32 // forall in f32, f16, bf16
!X = tensor<1x!T>
#a = dense<1.0> : !X // forall
#r = dense<1.0> : !X // is 1.0 / #a

func.func @src() -> !X {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %r = tosa.reciprocal %a : (!X) -> !X
  return %r : !X
}

func.func @tgt() -> !X {
  %r = "tosa.const"() <{values = #r}> : () -> !X
  return %r : !X
}

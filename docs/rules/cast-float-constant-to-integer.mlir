// CastOp::fold rounds a splat of a float to a signed integer.
!A = f32 // forall in f32, f16, bf16
!B = i8 // forall in i8, i1, i16, i32
!X = tensor<1x!A>
!R = tensor<1x!B>
#a = dense<1.0> : !X // forall
#r = dense<1> : !R // is convert(#a, !B)

func.func @src() -> !R {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %r = tosa.cast %a : (!X) -> !R
  return %r : !R
}

func.func @tgt() -> !R {
  %r = "tosa.const"() <{values = #r}> : () -> !R
  return %r : !R
}

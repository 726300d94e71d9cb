// CastOp::fold converts a splat of a signless integer to a float, as a signed number.
!A = i8 // forall in i8, i1, i16, i32
!B = f32 // forall in f32, f16, bf16
!X = tensor<1x!A>
!R = tensor<1x!B>
#a = dense<1> : !X // forall
#r = dense<1.0> : !R // is convert(#a, !B)

func.func @src() -> !R {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %r = tosa.cast %a : (!X) -> !R
  return %r : !R
}

func.func @tgt() -> !R {
  %r = "tosa.const"() <{values = #r}> : () -> !R
  return %r : !R
}

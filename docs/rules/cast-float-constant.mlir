// CastOp::fold converts a splat from one float type to another.
!A = f32 // forall in f32, f16, bf16, f8E4M3FN, f8E5M2
!B = f16 // forall in f16, f32, bf16, f8E4M3FN, f8E5M2
!X = tensor<1x!A>
!R = tensor<1x!B>
#a = dense<1.0> : !X // forall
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

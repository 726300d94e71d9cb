// SubOp::fold computes the result for two splats.
!T = i32 // forall in i32, f16, bf16, f32
!X = tensor<1x!T>
#a = dense<1> : !X // forall
#b = dense<1> : !X // forall
#r = dense<1> : !X // is #a - #b

func.func @src() -> !X {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %b = "tosa.const"() <{values = #b}> : () -> !X
  %r = tosa.sub %a, %b : (!X, !X) -> !X
  return %r : !X
}

func.func @tgt() -> !X {
  %r = "tosa.const"() <{values = #r}> : () -> !X
  return %r : !X
}

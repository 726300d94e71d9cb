// GreaterEqualOp::fold compares two splats. It takes each integer as signed.
!T = i32 // forall in i32, i8, ui8, f16, f32
!X = tensor<1x!T>
!R = tensor<1xi1>
#a = dense<1> : !X // forall
#b = dense<1> : !X // forall
#r = dense<true> : !R // is signed(#a) >= signed(#b)

func.func @src() -> !R {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %b = "tosa.const"() <{values = #b}> : () -> !X
  %r = tosa.greater_equal %a, %b : (!X, !X) -> !R
  return %r : !R
}

func.func @tgt() -> !R {
  %r = "tosa.const"() <{values = #r}> : () -> !R
  return %r : !R
}

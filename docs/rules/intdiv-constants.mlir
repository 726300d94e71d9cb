// IntDivOp::fold divides two splats.
!X = tensor<1xi32>
#a = dense<1> : !X // forall
#b = dense<1> : !X // forall
#r = dense<1> : !X // is #a / #b
// where: #b != 0

func.func @src() -> !X {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %b = "tosa.const"() <{values = #b}> : () -> !X
  %r = tosa.intdiv %a, %b : (!X, !X) -> !X
  return %r : !X
}

func.func @tgt() -> !X {
  %r = "tosa.const"() <{values = #r}> : () -> !X
  return %r : !X
}

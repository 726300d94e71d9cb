// CastOp::fold converts a splat from one integer type to another.
!A = i8 // forall in i8, i1, i16, i32
!B = i16 // forall in i16, i1, i8, i32
!X = tensor<1x!A>
!R = tensor<1x!B>
#a = dense<1> : !X // forall
#r = dense<1> : !R // is if(!B == i1, #a != 0, convert(if(!A == i1, convert(#a, ui1), #a), !B))

func.func @src() -> !R {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %r = tosa.cast %a : (!X) -> !R
  return %r : !R
}

func.func @tgt() -> !R {
  %r = "tosa.const"() <{values = #r}> : () -> !R
  return %r : !R
}

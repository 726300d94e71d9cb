// MulOp::fold multiplies two splats in their own type, if there is no shift.
!T = i32 // forall in i32, i8, i16, f16, f32
!U = i32 // forall in i32, f16, f32
!X = tensor<1x!T>
!R = tensor<1x!U>
#a = dense<1> : !X // forall
#b = dense<1> : !X // forall
#r = dense<1> : !R // is convert(#a * #b, !U)
// where: !T == !U or (integer(!T) and integer(!U))

func.func @src() -> !R {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %b = "tosa.const"() <{values = #b}> : () -> !X
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %a, %b, %shift : (!X, !X, tensor<1xi8>) -> !R
  return %r : !R
}

func.func @tgt() -> !R {
  %r = "tosa.const"() <{values = #r}> : () -> !R
  return %r : !R
}

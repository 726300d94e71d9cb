// MulOp::fold multiplies two i32 splats in 64 bits, and shifts with rounding.
!X = tensor<1xi32>
#a = dense<1> : !X // forall
#b = dense<1> : !X // forall
#k = 1 : i8 // forall in 1..63
#n = dense<1> : tensor<1xi8> // is #k
#wide = dense<1> : tensor<1xi64> // is shr(convert(#a, i64) * convert(#b, i64) + shl(convert(1, i64), convert(#n - 1, i64)), convert(#n, i64))
#r = dense<1> : !X // is convert(#wide, i32)
// where: #wide >= least(i32) and #wide <= greatest(i32)

func.func @src() -> !X {
  %a = "tosa.const"() <{values = #a}> : () -> !X
  %b = "tosa.const"() <{values = #b}> : () -> !X
  %shift = "tosa.const"() <{values = #n}> : () -> tensor<1xi8>
  %r = tosa.mul %a, %b, %shift : (!X, !X, tensor<1xi8>) -> !X
  return %r : !X
}

func.func @tgt() -> !X {
  %r = "tosa.const"() <{values = #r}> : () -> !X
  return %r : !X
}

// NegateOp::fold drops two negations whose zero points are all 0.
// forall rank in 1..3
!T = i32 // forall in i32, i8, i16, f16, f32
!X = tensor<?x?x!T>
!Z = tensor<1x!T>
#zp = dense<0> : !Z // forall
// where: #zp == 0

func.func @src(%x: !X) -> !X {
  %zp = "tosa.const"() <{values = #zp}> : () -> !Z
  %0 = tosa.negate %x, %zp, %zp : (!X, !Z, !Z) -> !X
  %r = tosa.negate %0, %zp, %zp : (!X, !Z, !Z) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}

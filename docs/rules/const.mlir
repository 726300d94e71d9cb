// ConstOp::fold gives the attribute, of which any dialect may make a constant again.
!T = f32 // forall in tosa-types
!X = tensor<2x!T>
#a = dense<1.0> : !X // forall

func.func @src() -> !X {
  %r = "tosa.const"() <{values = #a}> : () -> !X
  return %r : !X
}

func.func @tgt() -> !X {
  %r = arith.constant #a
  return %r : !X
}

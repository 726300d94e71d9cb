// MulOp::fold gives zeros for a product with a constant of zeros.
// forall rank in 1..3
!T = i32 // forall in i32, f16, f32
!X = tensor<?x?x!T>
// where: %c == 0 and same_type(%x, %r) and static(%r) and shape(%c) == shape(%r)

func.func @src(%x: !X, %c: !X {rule.const}) -> !X {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %r = tosa.mul %x, %c, %shift : (!X, !X, tensor<1xi8>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %c: !X) -> !X {
  return %c : !X
}

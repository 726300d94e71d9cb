// MulOp::fold drops an i32 factor that its shift takes away again.
!X = tensor<?xi32>
!C = tensor<1xi32>
#k = 1 : i8 // forall in 0..30
#n = dense<1> : tensor<1xi8> // is #k
#c = dense<1> : !C // is shl(convert(1, i32), convert(#n, i32))

func.func @src(%x: !X) -> !X {
  %c = "tosa.const"() <{values = #c}> : () -> !C
  %shift = "tosa.const"() <{values = #n}> : () -> tensor<1xi8>
  %r = tosa.mul %x, %c, %shift : (!X, !C, tensor<1xi8>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}

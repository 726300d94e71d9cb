// ReshapeOp::fold makes a splat of the result's shape. The arguments lend their shapes.
// forall rank in 1..3
!X = tensor<?x?xf32>
#v = 1.0 : f32 // forall
#s = dense<1> : tensor<2xindex> // forall
// where: static(%r) and shape(%like) == shape(%r)

func.func @src(%shape: !X, %like: !X) -> !X {
  %value = arith.constant #v
  %c = linalg.fill ins(%value : f32) outs(%shape : !X) -> !X
  %s = tosa.const_shape {values = #s} : () -> !tosa.shape<2>
  %r = tosa.reshape %c, %s : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%shape: !X, %like: !X) -> !X {
  %value = arith.constant #v
  %r = linalg.fill ins(%value : f32) outs(%like : !X) -> !X
  return %r : !X
}

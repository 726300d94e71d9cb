// SliceOp::fold makes a splat of the result's shape. `%like` lends its shape.
// forall rank in 1..3
!X = tensor<?x?xf32>
#v = 1.0 : f32 // forall
#start = dense<0> : tensor<2xindex> // forall
#size = dense<1> : tensor<2xindex> // forall
// where: same(%c, #v) and static(%r) and shape(%like) == shape(%r)

func.func @src(%c: !X {rule.const}, %like: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %r = tosa.slice %c, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%c: !X, %like: !X) -> !X {
  %value = arith.constant #v
  %r = linalg.fill ins(%value : f32) outs(%like : !X) -> !X
  return %r : !X
}

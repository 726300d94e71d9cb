// SliceOp::fold reads the one element that a slice takes from a constant.
!X = tensor<?x?xf32>
#start = dense<0> : tensor<2xindex> // forall
#size = dense<1> : tensor<2xindex> // forall
#row = 0 : index // is #start[0]
#column = 0 : index // is #start[1]
// where: static(%r) and shape(%r) == 1

func.func @src(%c: !X {rule.const}) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %r = tosa.slice %c, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%c: !X) -> !X {
  %row = arith.constant #row
  %column = arith.constant #column
  %one = arith.constant 1 : index
  %value = tensor.extract %c[%row, %column] : !X
  %r = tensor.splat %value[%one, %one] : !X
  return %r : !X
}

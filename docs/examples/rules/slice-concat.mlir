// A slice of a concat that lies in its first operand becomes a slice of that.
#start = dense<0> : tensor<1xindex> // forall
#size = dense<1> : tensor<1xindex>  // forall
!X = tensor<?xi32>
// where: #start >= 0 and #start + #size <= %a[0]

func.func @src(%a: !X, %b: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<1>
  %both = tosa.concat %a, %b {axis = 0 : i32} : (!X, !X) -> !X
  %r = tosa.slice %both, %start, %size : (!X, !tosa.shape<1>, !tosa.shape<1>) -> !X
  return %r : !X
}

func.func @tgt(%a: !X, %b: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<1>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<1>
  %r = tosa.slice %a, %start, %size : (!X, !tosa.shape<1>, !tosa.shape<1>) -> !X
  return %r : !X
}

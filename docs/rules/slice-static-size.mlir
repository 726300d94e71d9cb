// SliceDynamicSizeCanonicalization replaces a size of -1 with that of the result's type.
// forall rank in 1..3
!X = tensor<?x?xf32>
#start = dense<0> : tensor<2xindex> // forall
#size = dense<1> : tensor<2xindex> // forall
#known = dense<1> : tensor<2xindex> // is each d: if(#size[d] == -1 and static(%r[d]), %r[d], #size[d])

func.func @src(%x: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %r = tosa.slice %x, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #known} : () -> !tosa.shape<2>
  %r = tosa.slice %x, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

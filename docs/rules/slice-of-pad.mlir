// PadSliceOptimization pads only as much as the slice takes.
// forall rank in 1..2
!X = tensor<?x?xf32>
!C = tensor<1xf32>
#p = dense<1> : tensor<4xindex> // forall
#start = dense<0> : tensor<2xindex> // forall
#size = dense<1> : tensor<2xindex> // forall
#low = dense<1> : tensor<2xindex> // is each d: if(static(%x[d]), max(#p[2 * d] - #start[d], 0), #p[2 * d])
#high = dense<1> : tensor<2xindex> // is each d: if(static(%x[d]), max(#start[d] + #size[d] - #p[2 * d] - %x[d], 0), #p[2 * d + 1])
#less = dense<1> : tensor<4xindex> // is each d: [#low[d], #high[d]]
#moved = dense<0> : tensor<2xindex> // is each d: if(static(%x[d]), max(#start[d] - #p[2 * d], 0), #start[d])
// where: each d: static(%x[d]) or (#start[d] == 0 and #size[d] == -1)
// where: each d: #start[d] >= 0 and #start[d] + #size[d] <= %0[d]

func.func @src(%x: !X, %c: !C) -> !X {
  %p = tosa.const_shape {values = #p} : () -> !tosa.shape<4>
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %0 = tosa.pad %x, %p, %c : (!X, !tosa.shape<4>, !C) -> !X
  %r = tosa.slice %0, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %c: !C) -> !X {
  %p = tosa.const_shape {values = #less} : () -> !tosa.shape<4>
  %start = tosa.const_shape {values = #moved} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %0 = tosa.pad %x, %p, %c : (!X, !tosa.shape<4>, !C) -> !X
  %r = tosa.slice %0, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

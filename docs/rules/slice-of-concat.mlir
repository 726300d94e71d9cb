// ConcatSliceOptimization slices the operand of a concat that holds the whole slice. This is the
// case of an operand in the middle.
// forall rank in 1..3
#axis = 0 : i32 // forall in 0..rank - 1
!X = tensor<?x?xf32>
#start = dense<0> : tensor<2xindex> // forall
#size = dense<1> : tensor<2xindex> // forall
#moved = dense<0> : tensor<2xindex> // is each d: #start[d] - if(d == #axis, %a[d], 0)
// where: static(%a) and static(%b) and static(%0)
// where: #moved[#axis] >= 0 and #moved[#axis] + #size[#axis] <= %b[#axis]

func.func @src(%a: !X, %b: !X, %c: !X) -> !X {
  %start = tosa.const_shape {values = #start} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %0 = tosa.concat %a, %b, %c {axis = #axis} : (!X, !X, !X) -> !X
  %r = tosa.slice %0, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

func.func @tgt(%a: !X, %b: !X, %c: !X) -> !X {
  %start = tosa.const_shape {values = #moved} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = #size} : () -> !tosa.shape<2>
  %r = tosa.slice %b, %start, %size : (!X, !tosa.shape<2>, !tosa.shape<2>) -> !X
  return %r : !X
}

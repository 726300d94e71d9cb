// TransposeIsReshape makes a reshape of a transpose that moves only dimensions of size 1.
// forall rank in 1..3
#p = array<i32: 1, 0> // forall in permutations
!X = tensor<?x?xf32>
#s = dense<1> : tensor<2xindex> // is each d: if(static(%x[#p[d]]), %x[#p[d]], -1)
// where: sum(static(%x)) >= rank - 1
// where: each d: each e < d: #p[e] < #p[d] or (static(%x[#p[e]]) and %x[#p[e]] == 1) or (static(%x[#p[d]]) and %x[#p[d]] == 1)

func.func @src(%x: !X) -> !X {
  %r = tosa.transpose %x {perms = #p} : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  %s = tosa.const_shape {values = #s} : () -> !tosa.shape<2>
  %r = tosa.reshape %x, %s : (!X, !tosa.shape<2>) -> !X
  return %r : !X
}

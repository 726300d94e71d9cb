// A tile of dimensions of size 1 is dropped before an op that broadcasts.
// forall rank in 1..4
#m = dense<4> : tensor<2xindex> // forall
!X = tensor<?x?xi32>
// where: each d: #m[d] == 1 or (static(%x[d]) and %x[d] == 1)
// The result has the type that broadcasting gives for %x and %y.
// where: each d: static(%r[d]) == (static(%x[d]) and static(%y[d]) or static(%x[d]) and %x[d] > 1 or static(%y[d]) and %y[d] > 1)
// where: each d: not static(%r[d]) or %r[d] == max(%x[d], %y[d])

func.func @src(%x: !X, %y: !X) -> !X {
  %m = tosa.const_shape {values = #m} : () -> !tosa.shape<2>
  %tiled = tosa.tile %x, %m : (!X, !tosa.shape<2>) -> !X
  %r = tosa.sub %y, %tiled : (!X, !X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X, %y: !X) -> !X {
  %r = tosa.sub %y, %x : (!X, !X) -> !X
  return %r : !X
}

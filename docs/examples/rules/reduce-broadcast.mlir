// The maximum over copies of a tensor becomes that tensor.
// forall rank in 1..3
!X = tensor<?x?xi32>
!Copies = tensor<?x?x?xi32>
// where: %copies[0] > 0

func.func @src(%x: !X, %copies: !Copies, %init: !X) -> !X {
  %all = linalg.broadcast ins(%x : !X) outs(%copies : !Copies) dimensions = [0]
  %r = linalg.reduce { arith.maxsi } ins(%all : !Copies) outs(%init : !X) dimensions = [0]
  return %r : !X
}

func.func @tgt(%x: !X, %copies: !Copies, %init: !X) -> !X {
  return %x : !X
}

// ArgMaxOp::fold gives zeros if the axis has one element.
!T = i8 // forall in i8, f16, f32
#nan = #tosa.nan_mode<PROPAGATE> // forall
#axis = 0 : i32 // forall in 0..1
#other = 1 : index // is 1 - #axis
!X = tensor<?x?x!T>
!R = tensor<?xi32>
// where: static(%x) and static(%r) and %x[#axis] == 1

func.func @src(%x: !X) -> !R {
  %r = "tosa.argmax"(%x) <{axis = #axis, nan_mode = #nan}> : (!X) -> !R
  return %r : !R
}

func.func @tgt(%x: !X) -> !R {
  %other = arith.constant #other
  %size = tensor.dim %x, %other : !X
  %zero = arith.constant 0 : i32
  %r = tensor.splat %zero[%size] : !R
  return %r : !R
}

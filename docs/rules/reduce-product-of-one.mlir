// ReduceProductOp::fold drops a reduction over one element.
// forall rank in 1..3
!T = f16 // forall in f16, f32
#axis = 0 : i32 // forall in 0..rank - 1
!X = tensor<?x?x!T>
// where: static(%x[#axis]) and %x[#axis] == 1 and same_type(%x, %r)

func.func @src(%x: !X) -> !X {
  %r = "tosa.reduce_product"(%x) <{axis = #axis}> : (!X) -> !X
  return %r : !X
}

func.func @tgt(%x: !X) -> !X {
  return %x : !X
}

// pipeline: builtin.module(func.func(affine-loop-tile{tile-size=4 separate}))
// shows: a branch condition must not be poison
// shows: severity: huge-index
func.func @f(%m: memref<1xindex>, %from: index) {
  %two = arith.constant 2 : index
  %to = arith.addi %from, %two : index
  affine.for %i = %from to %to {
    affine.store %i, %m[0] : memref<1xindex>
  }
  return
}

// pipeline: builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))
// shows: the log of index values given to @log
func.func private @log(index, index)
func.func @f() {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      func.call @log(%i, %j) : (index, index) -> ()
    }
  }
  return
}

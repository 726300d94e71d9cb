// pipeline: builtin.module(expand-strided-metadata)
// shows: an access must stay in its buffer|result 0 is .* before and
// shows: argument 0: tensor<[0-9]+x1xi32>
!rows = memref<?x?xi32, strided<[?, ?], offset: ?>>
!flat = memref<?xi32, strided<[?], offset: ?>>
func.func @f(%m: !rows, %i: index) -> i32 {
  %flat = memref.collapse_shape %m [[0, 1]] : !rows into !flat
  %value = memref.load %flat[%i] : !flat
  return %value : i32
}

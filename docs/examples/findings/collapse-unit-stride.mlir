// pipeline: builtin.module(expand-strided-metadata)
// shows: refuted
!rows = memref<?x?xi32, strided<[?, ?], offset: ?>>
!flat = memref<?xi32, strided<[?], offset: ?>>
func.func @f(%m: !rows, %i: index) -> i32 {
  %flat = memref.collapse_shape %m [[0, 1]] : !rows into !flat
  %value = memref.load %flat[%i] : !flat
  return %value : i32
}

// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: crashed, in ReduceConverter
func.func @f(%x: tensor<?x2x3xf32>) -> tensor<?x?x3xf32> {
  %y = tosa.reduce_product %x {axis = 1 : i32} : (tensor<?x2x3xf32>) -> tensor<?x?x3xf32>
  return %y : tensor<?x?x3xf32>
}

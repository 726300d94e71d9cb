// pipeline: builtin.module(canonicalize)
// shows: is \+0\.0 before and -0\.0 after
// shows: holds under.* sum-init=none
func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %y = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<1xf32>) -> tensor<1xf32>
  return %y : tensor<1xf32>
}

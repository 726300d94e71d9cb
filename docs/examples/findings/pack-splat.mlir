// pipeline: builtin.module(canonicalize)
// shows: at \[1, 1\] is -?[0-9]+ before and 5 after
func.func @f(%init: tensor<2x2xi32>, %padding: i32) -> tensor<2x2xi32> {
  %fives = arith.constant dense<5> : tensor<3xi32>
  %y = linalg.pack %fives padding_value(%padding : i32) inner_dims_pos = [0] inner_tiles = [2] into %init
      : tensor<3xi32> -> tensor<2x2xi32>
  return %y : tensor<2x2xi32>
}

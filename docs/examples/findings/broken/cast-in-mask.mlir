// pipeline: builtin.module(canonicalize)
// shows: wrote invalid IR
func.func @f(%v: vector<2xi32>, %t: tensor<3xi32>, %mask: vector<2xi1>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %any = tensor.cast %t : tensor<3xi32> to tensor<?xi32>
  %y = vector.mask %mask {
    vector.transfer_write %v, %any[%c0] : vector<2xi32>, tensor<?xi32>
  } : vector<2xi1> -> tensor<?xi32>
  return %y : tensor<?xi32>
}

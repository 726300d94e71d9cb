// pipeline: builtin.module(canonicalize)
// shows: crashed, in ClampIsNoOp
func.func @f(%x: tensor<*xi8>) -> tensor<*xi8> {
  %y = tosa.clamp %x {min_val = 1 : i8, max_val = 6 : i8} : (tensor<*xi8>) -> tensor<*xi8>
  return %y : tensor<*xi8>
}

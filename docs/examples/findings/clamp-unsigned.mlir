// pipeline: builtin.module(func.func(tosa-to-linalg))
// shows: is [1-9][0-9]* before and 0 after
func.func @f(%x: tensor<2xui8>) -> tensor<2xui8> {
  %0 = tosa.clamp %x {min_val = 10 : ui8, max_val = 200 : ui8} : (tensor<2xui8>) -> tensor<2xui8>
  return %0 : tensor<2xui8>
}

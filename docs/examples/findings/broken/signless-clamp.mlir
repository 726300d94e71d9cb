// pipeline: builtin.module(func.func(tosa-convert-integer-type-to-signless))
// shows: wrote invalid IR.*min/max attributes types are incompatible
func.func @f(%x: tensor<2xui8>) -> tensor<2xui8> {
  %y = tosa.clamp %x {min_val = 1 : ui8, max_val = 6 : ui8} : (tensor<2xui8>) -> tensor<2xui8>
  return %y : tensor<2xui8>
}

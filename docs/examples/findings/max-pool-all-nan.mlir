// pipeline: builtin.module(func.func(tosa-to-linalg-named))
// shows: is NaN before and -3\.4028235e\+38 after
func.func @f(%x: tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32> {
  %0 = tosa.max_pool2d %x {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, nan_mode = IGNORE} : (tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}

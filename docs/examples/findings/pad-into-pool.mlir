// pipeline: builtin.module(canonicalize)
// shows: is -3\.4028235e\+38 before and -inf after
// shows: holds under.* minmax-init=finite
func.func @f(%x: tensor<1x1x2x1xf32>) -> tensor<1x1x2x1xf32> {
  %p = tosa.const_shape {values = dense<[0, 0, 0, 0, 1, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %zv = "tosa.const"() <{values = dense<0xFF7FFFFF> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = tosa.pad %x, %p, %zv : (tensor<1x1x2x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x1x3x1xf32>
  %1 = tosa.max_pool2d %0 {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x1x3x1xf32>) -> tensor<1x1x2x1xf32>
  return %1 : tensor<1x1x2x1xf32>
}

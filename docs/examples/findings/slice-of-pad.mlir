// pipeline: builtin.module(canonicalize)
// shows: has shape \[3\] before and \[2\] after
func.func @f(%x: tensor<2xi32>) -> tensor<?xi32> {
  %p = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %zv = "tosa.const"() <{values = dense<9> : tensor<1xi32>}> : () -> tensor<1xi32>
  %s = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %n = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %0 = tosa.pad %x, %p, %zv : (tensor<2xi32>, !tosa.shape<2>, tensor<1xi32>) -> tensor<4xi32>
  %1 = tosa.slice %0, %s, %n : (tensor<4xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}

// pipeline: builtin.module(canonicalize)
// shows: has shape \[4\] before and \[1\] after
func.func @f(%a: tensor<2xi32>, %b: tensor<3xi32>) -> tensor<?xi32> {
  %start = tosa.const_shape {values = dense<[1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %rest = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %both = tosa.concat %a, %b {axis = 0 : i32} : (tensor<2xi32>, tensor<3xi32>) -> tensor<5xi32>
  %y = tosa.slice %both, %start, %rest : (tensor<5xi32>, !tosa.shape<1>, !tosa.shape<1>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}

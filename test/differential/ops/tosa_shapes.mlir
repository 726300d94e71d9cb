// MLIR lowers none of these. A shape is made from the sizes of the arguments,
// and shows as the length of a result.

//! for op; R: add; addi | sub; subi | mul; muli | min; minsi | max; maxsi
//!   | div_floor; divui | div_ceil; ceildivui | mod; remui
//! partial
func.func @case(%x: tensor<?xi8>, %y: tensor<?xi8>, %v: tensor<1xi8>) -> tensor<?xi8> {
  %a = tosa.dim %x {axis = 0 : i32} : (tensor<?xi8>) -> !tosa.shape<1>
  %b = tosa.dim %y {axis = 0 : i32} : (tensor<?xi8>) -> !tosa.shape<1>
  %n = tosa.$op_shape %a, %b : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %r = tosa.tile %v, %n : (tensor<1xi8>, !tosa.shape<1>) -> tensor<?xi8>
  return %r : tensor<?xi8>
}
func.func @reference(%x: tensor<?xi8>, %y: tensor<?xi8>, %v: tensor<1xi8>) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %a = tensor.dim %x, %c0 : tensor<?xi8>
  %b = tensor.dim %y, %c0 : tensor<?xi8>
  %n = arith.$R %a, %b : index
  %e = tensor.extract %v[%c0] : tensor<1xi8>
  %r = tensor.splat %e[%n] : tensor<?xi8>
  return %r : tensor<?xi8>
}

//! for op; X; R: exp2; 0, 1, 3; 1x2x8 | log2_floor; 2, 7, 8; 1x2x3 | log2_ceil; 2, 8, 9; 1x3x4
func.func @case(%v: tensor<1x1x1xi8>) -> tensor<?x?x?xi8> {
  %x = tosa.const_shape {values = dense<[$X]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %n = tosa.$op_shape %x : (!tosa.shape<3>) -> !tosa.shape<3>
  %r = tosa.tile %v, %n : (tensor<1x1x1xi8>, !tosa.shape<3>) -> tensor<?x?x?xi8>
  return %r : tensor<?x?x?xi8>
}
func.func @reference(%v: tensor<1x1x1xi8>) -> tensor<?x?x?xi8> {
  %c0 = arith.constant 0 : index
  %e = tensor.extract %v[%c0, %c0, %c0] : tensor<1x1x1xi8>
  %filled = tensor.splat %e : tensor<$Rxi8>
  %r = tensor.cast %filled : tensor<$Rxi8> to tensor<?x?x?xi8>
  return %r : tensor<?x?x?xi8>
}

func.func @case(%x: tensor<12xi8>) -> tensor<?x?xi8> {
  %a = tosa.const_shape {values = dense<[5, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %b = tosa.const_shape {values = dense<[4, 7]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %start = "tosa.const"() {values = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %size = "tosa.const"() {values = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %both = tosa.concat_shape %a, %b : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<4>
  %shape = tosa.slice_shape %both, %start, %size : (!tosa.shape<4>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<2>
  %r = tosa.reshape %x, %shape : (tensor<12xi8>, !tosa.shape<2>) -> tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}
func.func @reference(%x: tensor<12xi8>) -> tensor<?x?xi8> {
  %rows = tensor.expand_shape %x [[0, 1]] output_shape [3, 4] : tensor<12xi8> into tensor<3x4xi8>
  %r = tensor.cast %rows : tensor<3x4xi8> to tensor<?x?xi8>
  return %r : tensor<?x?xi8>
}

//! for op; X; Y: div_floor; -1; 2 | div_ceil; 1; 0 | mod; 1; -1 | add; 9223372036854775807; 1
//! undefined
func.func @case() {
  %x = tosa.const_shape {values = dense<$X> : tensor<1xindex>} : () -> !tosa.shape<1>
  %y = tosa.const_shape {values = dense<$Y> : tensor<1xindex>} : () -> !tosa.shape<1>
  %n = tosa.$op_shape %x, %y : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  return
}

//! for op; A; B; C: dot; 3x; 3x; | matvec; 2x3x; 3x; 2x | vecmat; 3x; 3x2x; 2x | matmul; 2x3x; 3x4x; 2x4x
//!   | batch_matmul; 2x2x3x; 2x3x2x; 2x2x2x | batch_matvec; 2x2x3x; 2x3x; 2x2x | batch_vecmat; 2x3x; 2x3x2x; 2x2x
//!   | batch_reduce_matmul; 2x2x3x; 2x3x2x; 2x2x | mmt4d; 2x2x1x3x; 1x2x2x3x; 2x1x1x2x
//!   | batch_mmt4d; 2x1x2x2x2x; 2x2x2x1x2x; 2x1x2x2x1x
//!   | conv_1d; 5x; 2x; 4x | conv_2d; 4x4x; 2x3x; 3x2x | conv_3d; 3x3x3x; 2x1x2x; 2x3x2x
//!   | matmul indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>]; 3x2x; 3x; 2x4x
//!   | contract indexing_maps = [affine_map<(m, k, l) -> (l, m, k)>, affine_map<(m, k, l) -> (k, l)>, affine_map<(m, k, l) -> (m)>]; 2x3x2x; 2x2x; 3x
//! for I; O: f32; f32 | i8; i32
func.func @case(%a: tensor<$A$I>, %b: tensor<$B$I>, %c: tensor<$C$O>) -> tensor<$C$O> {
  %r = linalg.$op ins(%a, %b : tensor<$A$I>, tensor<$B$I>) outs(%c : tensor<$C$O>) -> tensor<$C$O>
  return %r : tensor<$C$O>
}

//! for F; I; O: {cast = #linalg.type_fn<cast_unsigned>}; i8; i32 | ; f16; f32 | ; i1; i1
//! partial
func.func @case(%a: tensor<?x?x$I>, %b: tensor<?x?x$I>, %c: tensor<?x?x$O>) -> tensor<?x?x$O> {
  %r = linalg.matmul $F ins(%a, %b : tensor<?x?x$I>, tensor<?x?x$I>) outs(%c : tensor<?x?x$O>) -> tensor<?x?x$O>
  return %r : tensor<?x?x$O>
}

//! for op; A; B; C: quantized_matmul; 2x3; 3x2; 2x2 | quantized_batch_matmul; 2x1x3; 2x3x2; 2x1x2
func.func @case(%a: tensor<$Axi8>, %b: tensor<$Bxi8>, %za: i32, %zb: i32, %c: tensor<$Cxi32>) -> tensor<$Cxi32> {
  %r = linalg.$op ins(%a, %b, %za, %zb : tensor<$Axi8>, tensor<$Bxi8>, i32, i32) outs(%c : tensor<$Cxi32>) -> tensor<$Cxi32>
  return %r : tensor<$Cxi32>
}

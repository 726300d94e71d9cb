//! for S; A; B: inner_dims_pos = [0, 1] inner_tiles = [2, 3]; 4x6; 2x2x2x3
//!   | padding_value(%v : i32) outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [2, 3]; 4x2x5; 3x2x2x2x3
func.func @case(%x: tensor<$Axi32>, %v: i32) -> tensor<$Bxi32> {
  %init = tensor.empty() : tensor<$Bxi32>
  %r = linalg.pack %x $S into %init : tensor<$Axi32> -> tensor<$Bxi32>
  return %r : tensor<$Bxi32>
}

//! for S; A; B: inner_dims_pos = [0, 1] inner_tiles = [2, 3]; 4x6; 2x2x2x3
//!   | outer_dims_perm = [2, 0, 1] inner_dims_pos = [2, 0] inner_tiles = [2, 3]; 4x2x5; 3x2x2x2x3
func.func @case(%x: tensor<$Bxi32>) -> tensor<$Axi32> {
  %init = tensor.empty() : tensor<$Axi32>
  %r = linalg.unpack %x $S into %init : tensor<$Bxi32> -> tensor<$Axi32>
  return %r : tensor<$Axi32>
}

//! for D: 0 1
//! for T: tensor<2x3xf32>
func.func @case(%x: $T, %init: $T) -> $T {
  %r = linalg.softmax dimension($D) ins(%x : $T) outs(%init : $T) -> $T
  return %r : $T
}

//! for K; A; B: F_2_3; 2x3x3x1; 4x4x1x2 | F_4_3; 1x3x3x2; 6x6x2x1 | F_2_5; 1x5x5x1; 6x6x1x1 | F_4_3; 1x3x1x1; 6x1x1x1 | F_2_3; 1x1x3x1; 1x4x1x1
func.func @case(%x: tensor<$Axf32>) -> tensor<$Bxf32> {
  %init = tensor.empty() : tensor<$Bxf32>
  %r = linalg.winograd_filter_transform fmr($K) ins(%x : tensor<$Axf32>) outs(%init : tensor<$Bxf32>) -> tensor<$Bxf32>
  return %r : tensor<$Bxf32>
}

//! for K; A; B: F_2_3; 1x4x6x1; 4x4x1x2x1x1 | F_4_3; 1x6x6x1; 6x6x1x1x1x1 | F_2_5; 1x6x6x1; 6x6x1x1x1x1
//!   | F_4_3; 1x10x1x2; 6x1x2x1x1x2 | F_2_3; 2x1x6x1; 1x4x1x2x2x1
func.func @case(%x: tensor<$Axf32>) -> tensor<$Bxf32> {
  %init = tensor.empty() : tensor<$Bxf32>
  %r = linalg.winograd_input_transform fmr($K) ins(%x : tensor<$Axf32>) outs(%init : tensor<$Bxf32>) -> tensor<$Bxf32>
  return %r : tensor<$Bxf32>
}

//! for K; A; B: F_2_3; 4x4x1x2x1x1; 1x2x4x1 | F_4_3; 6x6x1x1x1x1; 1x4x4x1 | F_2_5; 6x6x1x1x1x1; 1x2x2x1
//!   | F_4_3; 6x1x2x1x1x2; 1x8x1x2 | F_2_3; 1x4x1x2x2x1; 2x1x4x1
func.func @case(%x: tensor<$Axf32>, %init: tensor<$Bxf32>) -> tensor<$Bxf32> {
  %r = linalg.winograd_output_transform fmr($K) ins(%x : tensor<$Axf32>) outs(%init : tensor<$Bxf32>) -> tensor<$Bxf32>
  return %r : tensor<$Bxf32>
}

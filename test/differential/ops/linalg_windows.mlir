// With a stride of 2 and a dilation of 3, a window of 2 fits twice in 6, and a
// window of 1 twice in 3.

//! for op; N; A; B; C: conv_1d_ncw_fcw; 1; 1x2x6; 3x2x2; 1x3x2 | conv_1d_nwc_wcf; 1; 1x6x2; 2x2x3; 1x2x3
//!   | conv_2d_nchw_fchw; 2; 1x2x6x3; 3x2x2x1; 1x3x2x2 | conv_2d_ngchw_fgchw; 2; 1x2x2x6x3; 3x2x2x2x1; 1x2x3x2x2
//!   | conv_2d_ngchw_gfchw; 2; 1x2x2x6x3; 2x3x2x2x1; 1x2x3x2x2 | conv_2d_nhwc_fhwc; 2; 2x6x6x2; 1x2x2x2; 2x2x2x1
//!   | conv_2d_nhwc_hwcf; 2; 1x6x3x2; 2x1x2x3; 1x2x2x3 | conv_2d_nhwgc_gfhwc; 2; 1x6x3x2x2; 2x3x2x1x2; 1x2x2x2x3
//!   | conv_3d_ncdhw_fcdhw; 3; 1x2x6x3x1; 3x2x2x1x1; 1x3x2x2x1 | conv_3d_ndhwc_dhwcf; 3; 1x6x1x6x2; 2x1x2x2x3; 1x2x1x2x3
//!   | depthwise_conv_1d_ncw_cw; 1; 1x3x6; 3x2; 1x3x2 | depthwise_conv_1d_nwc_wc; 1; 1x6x3; 2x3; 1x2x3
//!   | depthwise_conv_1d_nwc_wcm; 1; 1x6x3; 2x3x2; 1x2x3x2 | depthwise_conv_2d_nchw_chw; 2; 1x3x6x6; 3x2x2; 1x3x2x2
//!   | depthwise_conv_2d_nhwc_hwc; 2; 1x6x6x3; 2x2x3; 1x2x2x3 | depthwise_conv_2d_nhwc_hwcm; 2; 1x6x3x3; 2x1x3x2; 1x2x2x3x2
//!   | depthwise_conv_3d_ncdhw_cdhw; 3; 1x3x6x1x6; 3x2x1x2; 1x3x2x1x2 | depthwise_conv_3d_ndhwc_dhwc; 3; 1x6x1x6x3; 2x1x2x3; 1x2x1x2x3
//!   | depthwise_conv_3d_ndhwc_dhwcm; 3; 1x6x1x6x3; 2x1x2x3x2; 1x2x1x2x3x2
//!   | pooling_nchw_max; 2; 1x3x6x6; 2x2; 1x3x2x2 | pooling_nchw_sum; 2; 1x3x6x6; 2x2; 1x3x2x2
//!   | pooling_ncw_max; 1; 1x3x6; 2; 1x3x2 | pooling_ncw_sum; 1; 1x3x6; 2; 1x3x2
func.func @case(%a: tensor<$Axf32>, %b: tensor<$Bxf32>, %c: tensor<$Cxf32>) -> tensor<$Cxf32> {
  %r = linalg.$op {strides = dense<2> : tensor<$Nxi64>, dilations = dense<3> : tensor<$Nxi64>}
      ins(%a, %b : tensor<$Axf32>, tensor<$Bxf32>) outs(%c : tensor<$Cxf32>) -> tensor<$Cxf32>
  return %r : tensor<$Cxf32>
}

//! for op; N; A; B; C: conv_2d_nchw_fchw_q; 2; 1x2x6x3; 3x2x2x1; 1x3x2x2 | conv_2d_ngchw_gfchw_q; 2; 1x2x2x6x3; 2x3x2x2x1; 1x2x3x2x2
//!   | conv_2d_nhwc_fhwc_q; 2; 2x6x6x2; 1x2x2x2; 2x2x2x1 | conv_2d_nhwc_hwcf_q; 2; 1x6x3x2; 2x1x2x3; 1x2x2x3
//!   | conv_2d_nhwgc_gfhwc_q; 2; 1x6x3x2x2; 2x3x2x1x2; 1x2x2x2x3 | conv_3d_ndhwc_dhwcf_q; 3; 1x6x1x6x2; 2x1x2x2x3; 1x2x1x2x3
//!   | depthwise_conv_2d_nhwc_hwc_q; 2; 1x6x6x3; 2x2x3; 1x2x2x3 | depthwise_conv_2d_nhwc_hwcm_q; 2; 1x6x3x3; 2x1x3x2; 1x2x2x3x2
func.func @case(%a: tensor<$Axi8>, %b: tensor<$Bxi8>, %za: i32, %zb: i32, %c: tensor<$Cxi32>) -> tensor<$Cxi32> {
  %r = linalg.$op {strides = dense<2> : tensor<$Nxi64>, dilations = dense<3> : tensor<$Nxi64>}
      ins(%a, %b, %za, %zb : tensor<$Axi8>, tensor<$Bxi8>, i32, i32) outs(%c : tensor<$Cxi32>) -> tensor<$Cxi32>
  return %r : tensor<$Cxi32>
}

//! for L; N; A; B; C: nwc; 1; 1x6x3; 2; 1x2x3 | nhwc; 2; 1x6x6x3; 2x2; 1x2x2x3 | ndhwc; 3; 1x6x1x6x3; 2x1x2; 1x2x1x2x3
//! for op: max min sum
func.func @case(%a: tensor<$Axf32>, %b: tensor<$Bxf32>, %c: tensor<$Cxf32>) -> tensor<$Cxf32> {
  %r = linalg.pooling_$L_$op {strides = dense<2> : tensor<$Nxi64>, dilations = dense<3> : tensor<$Nxi64>}
      ins(%a, %b : tensor<$Axf32>, tensor<$Bxf32>) outs(%c : tensor<$Cxf32>) -> tensor<$Cxf32>
  return %r : tensor<$Cxf32>
}

//! for L; N; A; B; C: nwc; 1; 1x6x3; 2; 1x2x3 | nhwc; 2; 1x6x6x3; 2x2; 1x2x2x3
//! for op: max_unsigned min_unsigned
func.func @case(%a: tensor<$Axi8>, %b: tensor<$Bxi8>, %c: tensor<$Cxi8>) -> tensor<$Cxi8> {
  %r = linalg.pooling_$L_$op {strides = dense<2> : tensor<$Nxi64>, dilations = dense<3> : tensor<$Nxi64>}
      ins(%a, %b : tensor<$Axi8>, tensor<$Bxi8>) outs(%c : tensor<$Cxi8>) -> tensor<$Cxi8>
  return %r : tensor<$Cxi8>
}

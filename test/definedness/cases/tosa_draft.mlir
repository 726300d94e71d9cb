// The shape and block-scaled operators of the TOSA 1.1 draft.

//! let MAX MIN: 9223372036854775807 -9223372036854775808
//! rule tosa.$O_shape: a size must fit in 64 bits
//! inside O X Y: add 9223372036854775806 1 | add -9223372036854775807 -1 | sub -1 $MAX | sub -1 $MIN | mul 4611686018427387903 2
// The evaluator leaves open an index that 64 bits cannot hold.
//! unspecified O X Y: add $MAX 1 | add $MIN -1 | sub -2 $MAX | sub 0 $MIN
// A product wraps.
//! inside O X Y: mul 4611686018427387904 2
//! for O: div_floor | div_ceil | mod
//! rule tosa.$O_shape: a dividend must not be negative, and a divisor must be positive
//! inside X Y: 0 1 | $MAX 1 | $MAX $MAX
//! outside X Y: -1 1 | 0 0 | 0 -1
func.func @case() {
  %x = tosa.const_shape {values = dense<[1, $X]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %y = tosa.const_shape {values = dense<[1, $Y]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.$O_shape %x, %y : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  return
}

//! rule tosa.exp2_shape: an exponent must be from 0 to 62
//! inside O X: exp2 0 | exp2 62
//! outside O X: exp2 -1 | exp2 63
//! for O: log2_floor | log2_ceil
//! rule tosa.$O_shape: a logarithm needs a positive size
//! inside X: 1 | 9223372036854775807
//! outside X: 0 | -1
func.func @case() {
  %x = tosa.const_shape {values = dense<$X> : tensor<1xindex>} : () -> !tosa.shape<1>
  %r = tosa.$O_shape %x : (!tosa.shape<1>) -> !tosa.shape<1>
  return
}

//! rule tosa.dim: a dimension must be below the rank
//! inside A x: 0 <2> | 1 <2x2>
//! outside A x: 1 <2> | 0 <>
func.func @case(%x: tensor<*xi8>) {
  %r = tosa.dim %x {axis = $A : i32} : (tensor<*xi8>) -> !tosa.shape<1>
  return
}

//! let N size: 2 2
//! rule tosa.slice_shape: a dimension must be below the rank
//! inside start: 0 | 1
//! outside start: -1 | 2
//! rule tosa.slice_shape: the size must be positive, and the length of the result
//! inside N size: 1 1 | 3 3
//! outside N size: 2 1 | 2 3 | 0 0
//! rule tosa.slice_shape: an index must not be poison
//! outside start: poison
//! rule tosa.slice_shape: a size must not be poison
//! outside size: poison
func.func @case(%start: tensor<1xi32>, %size: tensor<1xi32>) {
  %x = tosa.const_shape {values = dense<1> : tensor<3xindex>} : () -> !tosa.shape<3>
  %r = tosa.slice_shape %x, %start, %size : (!tosa.shape<3>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<$N>
  return
}

//! rule tosa.cast_to_block_scaled: the block size must divide the last dimension
//! inside x: <32> | <3x64>
//! outside x: <31> | <33> | <32x16>
//! rule tosa.cast_to_block_scaled: a block-scaled tensor needs a dimension
//! inside x: <32>
//! outside x: <>
func.func @case(%x: tensor<*xf32>) {
  %r:2 = tosa.cast_to_block_scaled %x {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<*xf32>) -> (tensor<*xf8E5M2>, tensor<*xf8E8M0FNU>)
  return
}

//! rule tosa.cast_from_block_scaled: there must be one scale for each block
//! inside x scale: <3x64> <3x2>1
//! outside x scale: <3x64> <3x1>1 | <3x64> <3x3>1 | <3x64> <1x2>1 | <1x64> <2>1
//! rule tosa.cast_from_block_scaled: the block size must divide the last dimension
//! outside x scale: <33> <1>1
func.func @case(%x: tensor<*xf8E5M2>, %scale: tensor<*xf8E8M0FNU>) {
  %r = tosa.cast_from_block_scaled %x, %scale {block_size = #tosa.block_size<BLOCK_SIZE_32>} : (tensor<*xf8E5M2>, tensor<*xf8E8M0FNU>) -> tensor<*xf32>
  return
}

//! let D S: tensor<?x?x?xf8E5M2> tensor<?x?x?xf8E8M0FNU>
//! let x xs y ys: <3x1x32> <3x1x1>1 <3x2x32> <3x2x1>1
//! rule tosa.matmul_t_block_scaled: the second batch must be the first, or 1
//! inside y ys: <3x2x32> <3x2x1>1 | <1x2x32> <1x2x1>1
//! outside y ys: <2x2x32> <2x2x1>1
//! outside x xs: <1x1x32> <1x1x1>1
//! rule tosa.matmul_t_block_scaled: the inner sizes must agree
//! inside x xs y ys: <1x1x64> <1x1x2>1 <1x1x64> <1x1x2>1
//! outside y ys: <3x2x64> <3x2x2>1
//! rule tosa.matmul_t_block_scaled: there must be one scale for each block
//! outside xs ys: <3x1x2>1 <3x2x1>1 | <3x1x1>1 <3x1x1>1
func.func @case(%x: $D, %xs: $S, %y: $D, %ys: $S) {
  %r = tosa.matmul_t_block_scaled %x, %xs, %y, %ys {block_size = #tosa.block_size<BLOCK_SIZE_32>} : ($D, $S, $D, $S) -> tensor<?x?x?xf32>
  return
}

//! rule tosa.cast: only an integer may be unsigned
//! inside T: i8
//! outside T: f16
func.func @case(%x: tensor<1x$T>) {
  %r = tosa.cast %x input_unsigned(true) : (tensor<1x$T>) -> tensor<1xf32>
  return
}

//! let v i n: <1x4x1> <1x1>0 1
//! rule tosa.row_gather: a row count must be positive
//! inside n: 1
//! outside n: 0 | -1
//! rule tosa.row_gather: an index must be in bounds
//! inside i n: <1x1>2 2 | <1x1>0 4
//! outside i n: <1x1>3 2 | <1x1>-1 1 | <1x1>0 5
func.func @case(%v: tensor<?x?x?xi8>, %i: tensor<?x?xi32>, %n: tensor<1xi32>) {
  %r = tosa.row_gather %v, %i, %n : (tensor<?x?x?xi8>, tensor<?x?xi32>, tensor<1xi32>) -> tensor<?x?x?xi8>
  return
}

//! let N Y B: 1 3 false
//! rule tosa.assert_equal_shape: the shapes must have one length
//! inside N: 1
//! outside N: 2
//! rule tosa.assert_equal_shape: the asserted sizes must agree
//! inside Y B: 3 false | 1 true
//! outside Y B: 1 false | 2 true
func.func @case() {
  %x = tosa.const_shape values(dense<3> : tensor<1xindex>) : () -> !tosa.shape<1>
  %y = tosa.const_shape values(dense<$Y> : tensor<$Nxindex>) : () -> !tosa.shape<$N>
  tosa.assert_equal_shape %x, %y allow_broadcast($B) : (!tosa.shape<1>, !tosa.shape<$N>) -> ()
  return
}

//! let D S: tensor<1x1x1x32xf8E5M2> tensor<1x1x1x1xf8E8M0FNU>
//! let B P K: 32 0 1
//! rule tosa.conv2d_block_scaled: a block must have more than one element
//! inside B: 32
//! outside B: 1
//! rule tosa.conv2d_block_scaled: padding must not be negative, and a dilation must be positive
//! inside P K: 0 1
//! outside P K: -1 1 | 0 0
func.func @case(%x: $D, %s: $S, %bias: tensor<1xf32>) {
  %pad = tosa.const_shape values(dense<$P> : tensor<4xindex>) : () -> !tosa.shape<4>
  %k = tosa.const_shape values(dense<$K> : tensor<2xindex>) : () -> !tosa.shape<2>
  %r = tosa.conv2d_block_scaled %x, %s, %x, %s, %bias, %pad, %k, %k block_size<BLOCK_SIZE_$B>
      : ($D, $S, $D, $S, tensor<1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x?x?x?xf32>
  return
}

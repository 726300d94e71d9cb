// Section 2.3 of the TOSA specification: dot products, pools and transforms.

//! for O: conv2d | depthwise_conv2d
//! let I W A P S D: i8 i8 i32 0,0,0,0 1,1 1,1
//! let x w: <1x1x1x1> <1x1x1x1>
//! rule tosa.$O: an operand must have rank 4
//! inside x: <1x1x1x1>
//! outside x: <1x1x1> | <1x1x1x1x1>
//! outside w: <1x1x1> | <1x1x1x1x1>
//! rule tosa.$O: an operand must have rank 1
//! outside bias: <> | <1x1>
//! rule tosa.$O: only 8-bit integers may have a zero point
//! inside xz wz: min max
//! inside I A xz wz: i16 i48 0 1
//! outside I A xz: i16 i48 1
//! outside I W A xz wz: f32 f32 f32 1 0 | f32 f32 f32 0 1
//! rule tosa.$O: the stride must divide what the window leaves of the padded input
//! inside S x: 2,3 <1x3x4x1>
//! outside S x: 2,3 <1x2x4x1> | 2,3 <1x3x3x1> | 2,3 <1x3x5x1>
//! inside S P: 2,2 1,1,2,0
//! outside S P: 2,2 1,0,0,0 | 2,2 0,1,0,0 | 2,2 0,0,1,0 | 2,2 0,0,0,1
//! rule tosa.$O: a stride must be positive
//! verifier: stride values to be >= 1
//! inside S: 1,1
//! rejected S: 0,1 | 1,0
//! rule tosa.$O: padding must not be negative, and a dilation must be positive
//! inside P D: 0,0,0,0 1,1
//! verifier: padding values to be >= 0
//! rejected P: -1,0,0,0 | 0,-1,0,0 | 0,0,-1,0 | 0,0,0,-1
//! verifier: dilation values to be >= 1
//! rejected D: 0,1 | 1,0
func.func @case(%x: tensor<*x$I>, %w: tensor<*x$W>, %bias: tensor<*x$A>, %xz: tensor<1x$I>, %wz: tensor<1x$W>) {
  %r = tosa.$O %x, %w, %bias, %xz, %wz {acc_type = $A, pad = array<i64: $P>, stride = array<i64: $S>, dilation = array<i64: $D>}
      : (tensor<*x$I>, tensor<*x$W>, tensor<*x$A>, tensor<1x$I>, tensor<1x$W>) -> tensor<*x$A>
  return
}

//! let P S D: 0,0,0,0 1,1 1,1
//! let O: conv2d
//! rule tosa.$O: the input and the weights must have the same channels
//! inside x w: <1x1x1x2> <3x1x1x2>
//! outside x w: <1x1x1x2> <2x1x1x1> | <1x1x1x1> <1x1x1x2>
//! inside O x w: depthwise_conv2d <1x1x1x2> <1x1x2x3>
//! outside O x w: depthwise_conv2d <1x1x1x2> <1x1x1x2>
//! inside O P S D x w: conv3d 0,0,0,0,0,0 1,1,1 1,1,1 <1x1x1x1x2> <3x1x1x1x2>
//! outside O P S D x w: conv3d 0,0,0,0,0,0 1,1,1 1,1,1 <1x1x1x1x2> <2x1x1x1x1>
//! rule tosa.$O: there must be one bias, or one for each output channel
//! let x w: <1x1x1x1> <3x1x1x1>
//! inside bias: <1> | <3>
//! outside bias: <2> | <4>
//! inside O x w bias: depthwise_conv2d <1x1x1x2> <1x1x2x3> <6> | depthwise_conv2d <1x1x1x2> <1x1x2x3> <1>
//! outside O x w bias: depthwise_conv2d <1x1x1x2> <1x1x2x3> <2> | depthwise_conv2d <1x1x1x2> <1x1x2x3> <3>
//! rule tosa.$O: a TOSA tensor must have no size below 1
//! inside D x w: 2,3 <1x3x4x1> <1x2x2x1>
//! outside D x w: 2,3 <1x2x4x1> <1x2x2x1> | 2,3 <1x3x3x1> <1x2x2x1>
//! rule tosa.$O: integer arithmetic must not overflow
//! inside x w bias: <1x1x1x1>1 <1x1x1x1>1 2147483646 | <1x1x1x2>1 <1x1x1x2>1,-1 max
//! outside x w bias: <1x1x1x1>1 <1x1x1x1>1 max | <1x1x1x1>-1 <1x1x1x1>1 min
//! inside x w z: <1x1x1x33025>min <1x1x1x33025>min max
//! outside x w z: <1x1x1x33026>min <1x1x1x33026>min max
//! let O P S D w: conv3d 0,0,0,0,0,0 2,3,4 1,1,1 <1x1x1x1x1>
//! rule tosa.$O: the stride must divide what the window leaves of the padded input
//! inside x: <1x3x4x5x1>
//! outside x: <1x2x4x5x1> | <1x3x3x5x1> | <1x3x4x4x1>
//! rule tosa.$O: an operand must have rank 5
//! outside x: <1x1x1x1>
func.func @case(%x: tensor<*xi8>, %w: tensor<*xi8>, %bias: tensor<?xi32>, %z: tensor<1xi8>) {
  %r = tosa.$O %x, %w, %bias, %z, %z {acc_type = i32, pad = array<i64: $P>, stride = array<i64: $S>, dilation = array<i64: $D>}
      : (tensor<*xi8>, tensor<*xi8>, tensor<?xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<*xi32>
  return
}

//! let P S x w: 0,0,0,0 1,1 <1x5x5x1> <3x2x3x1>
//! rule tosa.transpose_conv2d: padding must not remove a whole kernel
//! inside P: -1,-1,-2,-2
//! outside P: -2,0,0,0 | 0,-2,0,0 | 0,0,-3,0 | 0,0,0,-3
//! rule tosa.transpose_conv2d: the input and the weights must have the same channels
//! outside x: <1x5x5x3>
//! rule tosa.transpose_conv2d: there must be one bias, or one for each output channel
//! inside bias: <1> | <3>
//! outside bias: <2>
//! rule tosa.transpose_conv2d: a TOSA tensor must have no size below 1
//! inside P x: -1,-1,0,0 <1x2x1x1>
//! outside P x: -1,-1,0,0 <1x1x1x1>
//! rule tosa.transpose_conv2d: a stride must be positive
//! verifier: stride values to be >= 1
//! rejected S: 0,1 | 1,0
func.func @case(%x: tensor<?x?x?x?xi8>, %w: tensor<?x?x?x?xi8>, %bias: tensor<?xi32>, %z: tensor<1xi8>) {
  %r = tosa.transpose_conv2d %x, %w, %bias, %z, %z {acc_type = i32, out_pad = array<i64: $P>, stride = array<i64: $S>}
      : (tensor<?x?x?x?xi8>, tensor<?x?x?x?xi8>, tensor<?xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<?x?x?x?xi32>
  return
}

//! let T R x y: i8 i32 <1x1x1> <1x1x1>
//! rule tosa.matmul: the batch and inner sizes must agree
//! inside x y: <2x1x3> <2x3x4>
//! outside x y: <2x1x3> <1x3x4> | <1x1x3> <2x3x4> | <2x1x3> <2x2x4> | <2x1x1> <2x3x4>
//! rule tosa.matmul: an operand must have rank 3
//! outside x y: <1x1> <1x1x1> | <1x1x1> <1x1x1x1>
//! rule tosa.matmul: only 8-bit integers may have a zero point
//! inside xz yz: min max
//! outside T R xz yz: i16 i48 1 0 | i16 i48 0 1
//! rule tosa.matmul: integer arithmetic must not overflow
//! inside x y xz yz: <1x1x33025>min <1x33025x1>min max max
//! outside x y xz yz: <1x1x33026>min <1x33026x1>min max max
func.func @case(%x: tensor<*x$T>, %y: tensor<*x$T>, %xz: tensor<1x$T>, %yz: tensor<1x$T>) {
  %r = tosa.matmul %x, %y, %xz, %yz : (tensor<*x$T>, tensor<*x$T>, tensor<1x$T>, tensor<1x$T>) -> tensor<*x$R>
  return
}

//! for O Z Y A: max_pool2d '' '' '' | avg_pool2d ,%z,%z ,tensor<1xi8>,tensor<1xi8> ,acc_type=i32
//! let K S P x: 2,3 1,1 0,0,0,0 <1x2x3x1>
//! rule tosa.$O: the stride must divide what the window leaves of the padded input
//! inside S x: 2,2 <1x4x5x1>
//! outside S x: 2,2 <1x3x5x1> | 2,2 <1x4x4x1>
//! rule tosa.$O: a TOSA tensor must have no size below 1
//! inside x: <1x2x3x1>
//! outside x: <1x1x3x1> | <1x2x2x1>
//! rule tosa.$O: an operand must have rank 4
//! outside x: <2x3x1>
//! rule tosa.$O: padding must be at least 0 and below the kernel size
//! inside P: 1,1,2,2 | 0,0,0,0
//! verifier: to be less than the
//! rejected P: 2,0,0,0 | 0,2,0,0 | 0,0,3,0 | 0,0,0,3
//! verifier: padding values to be >= 0
//! rejected P: -1,0,0,0 | 0,0,0,-1
//! verifier: kernel values to be >= 1
//! rejected K: 0,1 | 1,0
//! rule tosa.$O: a stride must be positive
//! verifier: stride values to be >= 1
//! rejected S: 0,1 | 1,0
func.func @case(%x: tensor<*xi8>, %z: tensor<1xi8>) {
  %r = tosa.$O %x $Z {kernel = array<i64: $K>, stride = array<i64: $S>, pad = array<i64: $P> $A} : (tensor<*xi8> $Y) -> tensor<*xi8>
  return
}

//! let T N: i16 1
//! rule tosa.avg_pool2d: only 8-bit integers may have a zero point
//! inside T in out: i8 min max
//! outside in out: 1 0 | 0 1
//! rule tosa.avg_pool2d: integer arithmetic must not overflow
//! inside N x: 65536 min
//! outside N x: 65537 min
func.func @case(%x: tensor<1x1x$Nx1x$T>, %in: tensor<1x$T>, %out: tensor<1x$T>) {
  %r = tosa.avg_pool2d %x, %in, %out {acc_type = i32, kernel = array<i64: 1, $N>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x1x$Nx1x$T>, tensor<1x$T>, tensor<1x$T>) -> tensor<1x1x1x1x$T>
  return
}

//! rule tosa.fft2d: the height and width must be powers of two
//! inside x y: <3x1x2> <3x1x2> | <1x4x8> <1x4x8>
//! outside x y: <1x3x2> <1x3x2> | <1x2x6> <1x2x6>
//! rule tosa.fft2d: the real and imaginary parts must have one shape
//! inside x y: <2x2x2> <2x2x2>
//! outside x y: <2x2x2> <1x2x2> | <2x2x2> <2x4x2> | <2x2x2> <2x2x1>
func.func @case(%x: tensor<?x?x?xf32>, %y: tensor<?x?x?xf32>) {
  %r:2 = tosa.fft2d %x, %y {inverse = false} : (tensor<?x?x?xf32>, tensor<?x?x?xf32>) -> (tensor<?x?x?xf32>, tensor<?x?x?xf32>)
  return
}

//! rule tosa.rfft2d: the height and width must be powers of two
//! inside x: <3x1x1> | <1x4x8>
//! outside x: <1x3x2> | <1x2x6>
func.func @case(%x: tensor<?x?x?xf32>) {
  %r:2 = tosa.rfft2d %x : (tensor<?x?x?xf32>) -> (tensor<?x?x?xf32>, tensor<?x?x?xf32>)
  return
}

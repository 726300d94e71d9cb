// Sections 2.10 to 2.12 of the TOSA specification. The maximum of a shape and
// itself hides that shape from the verifier.

//! let A: 1
//! rule tosa.concat: the operands must agree off the axis
//! inside x y: <2x1x3> <2x4x3>
//! outside x y: <2x1x3> <1x1x3> | <2x1x3> <2x1x4>
//! rule tosa.concat: the operands must have one rank
//! inside x y: <1x1> <1x1>
//! outside x y: <1x1> <1> | <1x1> <1x1x1>
//! rule tosa.concat: the axis must be below the rank
//! inside A x y: 0 <1> <1>
//! outside A x y: 1 <1> <1>
// The specification takes axis 0 of scalars, but then reads a size that they lack.
//! outside A x y: 0 <> <>
func.func @case(%x: tensor<*xi8>, %y: tensor<*xi8>) {
  %r = tosa.concat %x, %y {axis = $A : i32} : (tensor<*xi8>, tensor<*xi8>) -> tensor<*xi8>
  return
}

//! rule tosa.concat: there must be something to concatenate
//! verifier: expect at least one input
//! inside X T: %x tensor<1xi8>
//! rejected X T: '' ''
func.func @case(%x: tensor<1xi8>) {
  %r = "tosa.concat"($X) {axis = 0 : i32} : ($T) -> tensor<1xi8>
  return
}

//! let N x: 2 <3>
//! rule tosa.pad: padding must not be negative
//! inside P: 0,0
// MLIR takes -1 for an amount that is not known, which is not supported.
//! outside P: -2,0 | 0,-2 | -2,2
//! rule tosa.pad: a size must fit in 64 bits
//! inside P: 9223372036854775803,1
// The evaluator leaves open an index that 64 bits cannot hold.
//! unspecified P: 9223372036854775803,2
//! rule tosa.pad: a shape operand must match the input's rank
//! inside N P x: 4 0,0,0,0 <1x1>
//! outside N P x: 4 0,0,0,0 <1> | 2 0,0 <1x1>
//! rule tosa.pad: an operand must have one element
//! outside P value: 0,0 <2>
func.func @case(%x: tensor<*xi8>, %value: tensor<*xi8>) {
  %c = tosa.const_shape {values = dense<[$P]> : tensor<$Nxindex>} : () -> !tosa.shape<$N>
  %p = tosa.max_shape %c, %c : (!tosa.shape<$N>, !tosa.shape<$N>) -> !tosa.shape<$N>
  %r = tosa.pad %x, %p, %value : (tensor<*xi8>, !tosa.shape<$N>, tensor<*xi8>) -> tensor<*xi8>
  return
}

//! let O R x: reshape ?x? <6>
//! rule tosa.reshape: a reshape must keep the number of elements
//! inside S: 2,3 | 6,1
//! outside S: 1,5 | 7,1 | 0,6
// MLIR infers one size of -1, which the specification does not.
//! inside S: -1,3 | 2,-1
//! outside S: -1,4
//! rule tosa.reshape: only one size may be -1
//! inside S: -1,1
//! outside S: -1,-1
//! rule tosa.reshape: a size must not be negative
//! outside S: -2,-3
//! rule tosa.reshape: the result must fit its type
//! inside R S: 2x? 2,3
//! outside R S: 2x? 3,2
//! let O R x: tile * <2x3>
//! rule tosa.tile: a TOSA tensor must have no size below 1
//! inside S: 1,1
//! outside S: 0,1 | 1,-2
//! rule tosa.tile: a shape operand must match the input's rank
//! outside S x: 1,1 <1> | 1,1 <1x1x1>
func.func @case(%x: tensor<*xi8>) {
  %c = tosa.const_shape {values = dense<[$S]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s = tosa.max_shape %c, %c : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  %r = tosa.$O %x, %s : (tensor<*xi8>, !tosa.shape<2>) -> tensor<$Rxi8>
  return
}

//! let x: <3x4>
//! rule tosa.slice: a slice must be in bounds
//! inside A S: 0,0 3,4 | 2,3 1,1
//! outside A S: -1,0 1,1 | 0,-1 1,1 | 1,0 3,4 | 0,0 3,5
// MLIR takes a size of -1 for all that remains, which the specification does not.
//! inside A S: 2,0 -1,-1
//! rule tosa.slice: a TOSA tensor must have no size below 1
//! outside A S: 0,0 0,1 | 0,0 1,-2 | 3,0 -1,1
//! rule tosa.slice: a shape operand must match the input's rank
//! outside A S x: 0,0 1,1 <1>
func.func @case(%x: tensor<*xi8>) {
  %a = tosa.const_shape {values = dense<[$A]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %s = tosa.const_shape {values = dense<[$S]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.slice %x, %a, %s : (tensor<*xi8>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<*xi8>
  return
}

//! rule tosa.transpose: an operand must have rank 2
//! inside x: <2x3>
//! outside x: <2> | <1x2x3>
func.func @case(%x: tensor<*xi8>) {
  %r = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<*xi8>) -> tensor<*xi8>
  return
}

//! let K x: ?x? <1x3x1>
//! rule tosa.gather: an index must be in bounds
//! inside at: 0,2,2
//! outside at: 0,-1 | 3,0
//! rule tosa.gather: the batch sizes must agree
//! inside x at: <2x1x1> <2x3>
//! outside x at: <2x1x1> <1x3> | <1x1x1> <2x3>
//! rule tosa.gather: an index must not be poison
//! inside K at: 1x1 0
//! outside K at: 1x1 poison
func.func @case(%x: tensor<?x?x?xi8>, %at: tensor<$Kxi32>) {
  %r = tosa.gather %x, %at : (tensor<?x?x?xi8>, tensor<$Kxi32>) -> tensor<?x?x?xi8>
  return
}

//! let K x rows: ?x? <1x3x1> <1x2x1>
//! rule tosa.scatter: an index must be in bounds
//! inside at: 0,2
//! outside at: 0,-1 | 3,0
//! rule tosa.scatter: an index must not be poison
//! outside K at: 1x2 poison
//! rule tosa.scatter: an index must not repeat in a batch
//! let x rows: <2x3x1> <2x2x1>
//! inside at: <2x2>0,1,1,0
//! outside at: <2x2>1,1,0,2 | <2x2>0,1,2,2
//! rule tosa.scatter: the batch sizes must agree
//! outside at: <1x2>0,1
//! rule tosa.scatter: there must be one row for each index
//! let at: <2x2>0,1,1,0
//! inside rows: <2x2x1>
//! outside rows: <1x2x1> | <2x3x1> | <2x2x2>
func.func @case(%x: tensor<?x?x?xi8>, %at: tensor<$Kxi32>, %rows: tensor<?x?x?xi8>) {
  %r = tosa.scatter %x, %at, %rows : (tensor<?x?x?xi8>, tensor<$Kxi32>, tensor<?x?x?xi8>) -> tensor<?x?x?xi8>
  return
}

// One axis has I pixels, the scale N / D, the offset F and the border B.
//! for S O E X: $N,$D,1,1 $F,0 $B,0 1x$Ix1x1 | 1,1,$N,$D 0,$F 0,$B 1x1x$Ix1
//! for M: BILINEAR | NEAREST_NEIGHBOR
//! let I N D F B: 1 1 1 0 0
//! rule tosa.resize: a scale must be above 1/16, with a numerator from 1 to 2048
//! inside N D: 1 1 | 2048 1 | 1 15 | 2 31
//! outside N D: 0 1 | -1 -17 | 2049 1 | 1 0 | 1 -1 | 1 16 | 2 32
//! rule tosa.resize: an offset must be from -1 up to 16 pixels
//! inside I N F: 20 2 -2 | 20 2 31
//! outside I N F: 20 2 -3 | 20 2 32
//! rule tosa.resize: a border must be from -16 up to 1 pixel
//! inside I N B: 20 4 -64 | 20 4 3
//! outside I N B: 20 4 -65 | 20 4 4
//! rule tosa.resize: the scale must give a whole output size
//! inside I N D F B: 3 2 4 0 0 | 3 2 3 1 0 | 3 2 5 0 1
//! outside I N D F B: 3 2 3 0 0 | 3 2 4 1 0 | 3 2 4 0 1
//! rule tosa.resize: an image must be smaller than 16384
//! inside I N B: 16383 1 0 | 8192 2 0
//! outside I N B: 16384 1 -1 | 8192 2 1
//! rule tosa.resize: a TOSA tensor must have no size below 1
//! inside I B: 2 -1
//! outside I B: 2 -2
// The limits of the offset and the border keep each sample inside.
//! rule tosa.resize: a sample must lie in the image
//! inside I N F B: 2 4 -4 3
//! preempted I N F B: 2 4 -5 3 | 2 4 -4 4
func.func @case(%x: tensor<$Xxf32>) {
  %c = tosa.const_shape {values = dense<[$S]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %scale = tosa.max_shape %c, %c : (!tosa.shape<4>, !tosa.shape<4>) -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[$O]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[$E]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %x, %scale, %offset, %border {mode = $M} : (tensor<$Xxf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<?x?x?x?xf32>
  return
}

// The tensor dialect, with the ops of other dialects that share its rules.

//! for O B: tensor.empty '(%n) : tensor<?xi8>' | tensor.splat '%v[%n] : tensor<?xi8>' | tensor.generate '%n { ^bb0(%i: index): tensor.yield %v : i8 } : tensor<?xi8>' | memref.alloc '(%n) : memref<?xi8>' | memref.alloca '(%n) : memref<?xi8>' | bufferization.alloc_tensor '(%n) : tensor<?xi8>'
//! rule $O: a size must not be negative
//! inside n: 0 | 1
//! outside n: -1
//! rule $O: an index or size must not be poison
//! inside n v: 1 poison
//! outside n: poison
func.func @case(%n: index, %v: i8) {
  %r = $O $B
  return
}

//! for D: tensor | memref
//! rule $D.dim: a dimension must be below the rank
//! inside d: 0 | 1
//! outside d: -1 | 2
//! rule $D.dim: an index or size must not be poison
//! outside d: poison
func.func @case(%x: $D<?x?xi8>, %d: index) {
  %r = $D.dim %x, %d : $D<?x?xi8>
  return
}

//! for D L: tensor '' | memref ', strided<[?, ?], offset: ?>'
//! rule $D.cast: the result must fit its type
//! inside x: <2x0> | <2x3>
//! outside x: <1x3> | <3x3> | <2> | <2x1x1>
func.func @case(%x: $D<*xi8>) {
  %r = $D.cast %x : $D<*xi8> to $D<2x?xi8$L>
  return
}

//! for O B: extract '' | insert '%v into'
//! rule tensor.$O: an index must be in bounds
//! inside i j: 0 0 | 1 2
//! outside i j: -1 0 | 0 -1 | 2 0 | 0 3
//! rule tensor.$O: an index or size must not be poison
//! outside j: poison
func.func @case(%x: tensor<2x3xi8>, %i: index, %j: index, %v: i8) {
  %r = tensor.$O $B %x[%i, %j] : tensor<2x3xi8>
  return
}

//! for O T R: tensor.extract_slice tensor<5xi8> tensor<?xi8> | memref.subview memref<5xi8> 'memref<?xi8, strided<[?], offset: ?>>'
//! rule $O: a slice must be in bounds
//! inside at size step: 0 5 1 | 4 1 9 | 0 3 2 | 4 5 -1 | 4 9 0 | 5 0 1
//! outside at size step: -1 1 1 | 5 1 1 | 1 5 1 | 1 3 2 | 3 5 -1 | 5 2 -1
// The evaluator leaves open an index that 64 bits cannot hold.
//! unspecified at size step: 0 3 min
// The definitions ask for an offset in bounds, even of an empty slice.
//! lax at size step: 6 0 1 | -1 0 1
//! rule $O: a size must not be negative
//! inside at size step: 2 0 1
//! outside at size step: 2 -1 1
//! rule $O: an index or size must not be poison
//! outside at size step: poison 1 1 | 0 poison 1 | 0 1 poison
func.func @case(%x: $T, %at: index, %size: index, %step: index) {
  %r = $O %x[%at] [%size] [%step] : $T to $R
  return
}

//! rule tensor.insert_slice: the source must have the shape of the slice
//! inside x size: <2> 2 | <0> 0
//! outside x size: <1> 2 | <3> 2
//! rule tensor.insert_slice: a slice must be in bounds
//! inside x size at: <2> 2 3
//! outside x size at: <2> 2 4 | <2> 2 -1
func.func @case(%x: tensor<?xi8>, %into: tensor<5xi8>, %at: index, %size: index) {
  %r = tensor.insert_slice %x into %into[%at] [%size] [1] : tensor<?xi8> into tensor<5xi8>
  return
}

//! for D: tensor | memref
//! rule $D.expand_shape: a reshape must keep the number of elements
//! inside x a b: <6> 2 3 | <0> 0 3
//! outside x a b: <5> 2 3 | <7> 2 3
//! unspecified x a b: <0> 4294967296 4294967296
//! rule $D.expand_shape: a size must not be negative
//! outside x a b: <6> -2 -3 | <0> 0 -1
func.func @case(%x: $D<?xi8>, %a: index, %b: index) {
  %r = $D.expand_shape %x [[0, 1]] output_shape [%a, %b] : $D<?xi8> into $D<?x?xi8>
  return
}

//! for D: tensor | memref
//! rule $D.reshape: a reshape must keep the number of elements
//! inside x shape: <6> 2,3 | <0> 0,3
//! outside x shape: <5> 2,3 | <7> 2,3
//! rule $D.reshape: a size must not be negative
//! outside x shape: <6> -2,-3 | <0> 0,-1
func.func @case(%x: $D<?xi8>, %shape: $D<2xindex>) {
  %r = $D.reshape %x(%shape) : ($D<?xi8>, $D<2xindex>) -> $D<?x?xi8>
  return
}

//! rule tensor.reshape: a size must not be poison
//! inside shape: 1
//! outside shape: poison
func.func @case(%x: tensor<1xi8>, %shape: tensor<1xindex>) {
  %r = tensor.reshape %x(%shape) : (tensor<1xi8>, tensor<1xindex>) -> tensor<?xi8>
  return
}

// The definition counts padded values, so it gives negative ones no meaning.
//! rule tensor.pad: padding must not be negative
//! inside low high: 0 0
//! outside low high: -1 0 | 0 -1
//! rule tensor.pad: a size must fit in 64 bits
//! inside low high: 9223372036854775804 1
//! unspecified low high: 9223372036854775804 2
func.func @case(%x: tensor<2xi8>, %low: index, %high: index, %v: i8) {
  %r = tensor.pad %x low[%low] high[%high] {
  ^bb0(%i: index):
    tensor.yield %v : i8
  } : tensor<2xi8> to tensor<?xi8>
  return
}

//! rule tensor.concat: the operands must agree off the axis
//! inside x y: <2x0> <2x3>
//! outside x y: <2x1> <1x1> | <2x1> <3x1>
func.func @case(%x: tensor<?x?xi8>, %y: tensor<?x?xi8>) {
  %r = tensor.concat dim(1) %x, %y : (tensor<?x?xi8>, tensor<?x?xi8>) -> tensor<?x?xi8>
  return
}

//! let U: ''
//! rule tensor.gather: an index must be in bounds
//! inside at: 0,0,1,2 | 1,2,1,2
//! outside at: -1,0 | 0,0,2,0 | 0,0,0,3
//! rule tensor.gather: an index must not be poison
//! outside at: poison
//! rule tensor.gather: the indices must be unique
//! inside U at: unique 0,0,0,1
//! outside U at: unique 0,1,0,1
func.func @case(%x: tensor<2x3xi8>, %at: tensor<2x2xindex>) {
  %r = tensor.gather %x[%at] gather_dims([0, 1]) $U : (tensor<2x3xi8>, tensor<2x2xindex>) -> tensor<2xi8>
  return
}

//! let x at: <2> <2x2>0,0,1,2
//! rule tensor.scatter: an index must be in bounds
//! inside at: <2x2>0,0,1,2
//! outside at: <2x2>-1,0 | <2x2>0,0,2,0 | <2x2>0,0,0,3
//! rule tensor.scatter: the indices must be unique
//! inside at: <2x2>0,1,0,2 | <2x2>0,1,1,1
//! outside at: <2x2>0,1,0,1
//! rule tensor.scatter: the source must hold one slice for each index
//! inside x: <2>
//! outside x: <1> | <3>
func.func @case(%x: tensor<?xi8>, %into: tensor<2x3xi8>, %at: tensor<?x2xindex>) {
  %r = tensor.scatter %x into %into[%at] scatter_dims([0, 1]) unique : (tensor<?xi8>, tensor<2x3xi8>, tensor<?x2xindex>) -> tensor<2x3xi8>
  return
}

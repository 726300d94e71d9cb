// Tensors that share a buffer with a memref.

//! for O B: memref.store 'memref.store %v, %m[] : memref<i8>' | memref.dealloc 'memref.dealloc %m : memref<i8>'
//! rule $O: a buffer must not change or be freed while its tensor is still to be read
//! inside EARLY LATE: '' $B
//! unspecified EARLY LATE: $B ''
func.func @case(%v: i8) {
  %m = memref.alloc() : memref<i8>
  %t = bufferization.to_tensor %m : memref<i8> to tensor<i8>
  $EARLY
  %r = tensor.extract %t[] : tensor<i8>
  $LATE
  return
}

//! rule memref.store: neither a clone nor its source may be written
//! inside M: %other
//! unspecified M: %m | %clone
func.func @case(%m: memref<i8>, %other: memref<i8>, %v: i8) {
  %clone = bufferization.clone %m : memref<i8> to memref<i8>
  memref.store %v, $M[] : memref<i8>
  return
}

//! rule bufferization.to_tensor: a tensor must not outlast an iteration or a call that may reuse its buffer
//! inside M: %own
//! unspecified M: %shared
func.func @case(%shared: memref<i8>, %init: tensor<i8>) {
  %r = affine.for %i = 0 to 2 iter_args(%last = %init) -> tensor<i8> {
    %own = memref.alloc() : memref<i8>
    %t = bufferization.to_tensor $M : memref<i8> to tensor<i8>
    affine.yield %t : tensor<i8>
  }
  return
}

//! rule bufferization.to_buffer: a tensor must not be updated while its buffer is still to be read
//! inside T: %other
//! unspecified T: %t
func.func @case(%t: tensor<i8>, %other: tensor<i8>, %v: i8) {
  %m = bufferization.to_buffer %t read_only : tensor<i8> to memref<i8>
  %updated = tensor.insert %v into $T[] : tensor<i8>
  %r = memref.load %m[] : memref<i8>
  return
}

//! rule bufferization.dealloc_tensor: the buffer of a tensor argument must not be freed
//! inside T USE: %own ''
//! outside T USE: %t ''
//! rule bufferization.dealloc_tensor: a tensor must not be used after it is freed
//! inside T USE: %own '%r = tensor.extract %t[] : tensor<i8>'
//! outside T USE: %own '%r = tensor.extract %own[] : tensor<i8>'
//! unspecified T USE: %own '%r = tensor.insert %v into %own[] : tensor<i8>'
func.func @case(%t: tensor<i8>, %v: i8) {
  %own = bufferization.alloc_tensor() : tensor<i8>
  bufferization.dealloc_tensor $T : tensor<i8>
  $USE
  return
}

//! rule bufferization.to_tensor: tensors must reach a restricted buffer through one op
//! inside A B M: restrict restrict %other | '' '' %m
//! unspecified A B M: restrict '' %m | '' restrict %m
func.func @case(%m: memref<i8>, %other: memref<i8>) {
  %t = bufferization.to_tensor %m $A : memref<i8> to tensor<i8>
  %u = bufferization.to_tensor $M $B : memref<i8> to tensor<i8>
  return
}

//! rule bufferization.materialize_in_destination: tensors must reach a restricted buffer through one op
//! inside A B: restrict '' | '' restrict
//! unspecified A B: restrict restrict
func.func @case(%m: memref<i8>, %x: tensor<i8>) {
  %t = bufferization.to_tensor %m $A : memref<i8> to tensor<i8>
  bufferization.materialize_in_destination %x in $B writable %m : (tensor<i8>, memref<i8>) -> ()
  return
}

//! rule bufferization.to_buffer: the buffer of a tensor that is not writable must not be written
//! inside W: writable
//! unspecified W: ''
func.func @case(%m: memref<i8>, %v: i8) {
  %t = bufferization.to_tensor %m restrict $W : memref<i8> to tensor<i8>
  %again = bufferization.to_buffer %t : tensor<i8> to memref<i8>
  memref.store %v, %again[] : memref<i8>
  return
}

//! rule memref.store: the buffer of an argument that is not writable must not be written
//! inside W: true
//! unspecified W: false
func.func @case(%t: tensor<i8> {bufferization.writable = $W}, %v: i8) {
  %m = bufferization.to_buffer %t : tensor<i8> to memref<i8>
  memref.store %v, %m[] : memref<i8>
  return
}

//! rule bufferization.dealloc: a condition must not be poison
//! inside c: 0 | 1
//! outside c: poison
func.func @case(%c: i1) {
  %m = memref.alloc() : memref<i8>
  bufferization.dealloc (%m : memref<i8>) if (%c)
  return
}

//! rule memref.load: a buffer must not be used after it is freed
//! inside KEPT c d: %other 0 0 | %m 1 1
//! outside KEPT c d: %other 1 0 | %other 0 1 | %other 1 1
func.func @case(%c: i1, %d: i1, %other: memref<i8>) {
  %m = memref.alloc() : memref<i8>
  %owned = bufferization.dealloc (%m, %m : memref<i8>, memref<i8>) if (%c, %d) retain ($KEPT : memref<i8>)
  %r = memref.load %m[] : memref<i8>
  return
}

//! rule bufferization.to_buffer: a buffer that may be a copy must only be read
//! inside USE: 'memref.load %again[] : memref<i8>'
//! unspecified USE: 'memref.extract_aligned_pointer_as_index %again : memref<i8> -> index'
func.func @case(%m: memref<i8>) {
  %t = bufferization.to_tensor %m restrict : memref<i8> to tensor<i8>
  %again = bufferization.to_buffer %t : tensor<i8> to memref<i8>
  %r = $USE
  return
}

//! rule bufferization.dealloc: only an original memref may be deallocated
//! inside i: 0
//! unspecified i: 1
func.func @case(%i: index) {
  %yes = arith.constant true
  %m = memref.alloc() : memref<2xi8>
  %part = memref.subview %m[%i] [1] [1] : memref<2xi8> to memref<1xi8, strided<[1], offset: ?>>
  bufferization.dealloc (%part : memref<1xi8, strided<[1], offset: ?>>) if (%yes)
  return
}

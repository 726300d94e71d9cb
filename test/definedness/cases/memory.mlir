// The memref and bufferization dialects.

//! for D: memref | affine
//! for O B: load '%r = $D.load' | store '$D.store %v,'
//! rule $D.$O: a $O must be in bounds
//! inside i j: 0 0 | 1 2
//! outside i j: -1 0 | 0 -1 | 2 0 | 0 3
//! rule $D.$O: an index or size must not be poison
//! inside v: poison
//! outside j: poison
func.func @case(%m: memref<2x3xi8>, %i: index, %j: index, %v: i8) {
  $B %m[%i, %j] : memref<2x3xi8>
  return
}

//! rule $O: a buffer must not be used after it is freed
//! for O B: memref.load '%r = memref.load %m[] :' | memref.store 'memref.store %v, %m[] :' | memref.copy 'memref.copy %m, %other : memref<i8> to' | memref.copy 'memref.copy %other, %m : memref<i8> to'
//! inside frees: 0
//! outside frees: 1
func.func @case(%frees: i1, %other: memref<i8>, %v: i8) {
  %m = memref.alloc() : memref<i8>
  scf.if %frees {
    memref.dealloc %m : memref<i8>
  }
  $B memref<i8>
  return
}

//! rule memref.dealloc: a buffer must not be freed twice
//! inside frees: 0
//! outside frees: 1
func.func @case(%frees: i1) {
  %m = memref.alloc() : memref<i8>
  scf.if %frees {
    memref.dealloc %m : memref<i8>
  }
  memref.dealloc %m : memref<i8>
  return
}

//! rule memref.dealloc: only a heap buffer that the function owns may be freed
//! inside M: memref.alloc()
//! outside M: memref.alloca() | 'memref.get_global @constant' | 'memref.get_global @variable'
memref.global constant @constant : memref<i8> = dense<1>
memref.global @variable : memref<i8> = dense<1>
func.func @case() {
  %m = $M : memref<i8>
  memref.dealloc %m : memref<i8>
  return
}

// The definition advises against freeing any view, but passes do it.
//! rule memref.dealloc: a buffer must be freed through its own address
//! inside at: 0
//! outside at: 1
func.func @case(%at: index) {
  %m = memref.alloc() : memref<4xi8>
  %view = memref.subview %m[%at] [2] [1] : memref<4xi8> to memref<2xi8, strided<[1], offset: ?>>
  memref.dealloc %view : memref<2xi8, strided<[1], offset: ?>>
  return
}

//! rule memref.store: a constant must not be written
//! inside M: 'memref.get_global @variable :' | 'bufferization.to_buffer %t : tensor<i8> to'
//! outside M: 'memref.get_global @constant :' | 'bufferization.to_buffer %t read_only : tensor<i8> to'
memref.global constant @constant : memref<i8> = dense<1>
memref.global @variable : memref<i8> = dense<1>
func.func @case(%v: i8) {
  %t = tensor.from_elements %v : tensor<i8>
  %m = $M memref<i8>
  memref.store %v, %m[] : memref<i8>
  return
}

//! rule memref.copy: a copy's source and target must have one shape
//! inside x y: <2x3> <2x3> | <0x1> <0x1>
//! outside x y: <2x3> <3x2> | <2x3> <2x4> | <2> <2x1>
func.func @case(%x: memref<*xi8>, %y: memref<*xi8>) {
  memref.copy %x, %y : memref<*xi8> to memref<*xi8>
  return
}

// The definition is silent. The lowering calls memcpy.
//! rule memref.copy: a copy's source and target must not overlap
//! inside from to S: 0 2 1 | 2 0 1 | 0 1 2 | 1 1 1
//! outside from to S: 0 1 1 | 1 0 1 | 0 2 2
func.func @case(%m: memref<6xi8>, %from: index, %to: index) {
  %x = memref.subview %m[%from] [2] [$S] : memref<6xi8> to memref<2xi8, strided<[$S], offset: ?>>
  %y = memref.subview %m[%to] [2] [$S] : memref<6xi8> to memref<2xi8, strided<[$S], offset: ?>>
  memref.copy %x, %y : memref<2xi8, strided<[$S], offset: ?>> to memref<2xi8, strided<[$S], offset: ?>>
  return
}

//! let V: 'memref<?x?xi8, strided<[?, 1]>>'
//! rule memref.collapse_shape: collapsed dimensions must be contiguous
//! inside width rows columns: 3 2 3 | 3 1 2 | 3 2 1 | 3 0 2
//! outside width rows columns: 3 2 2
func.func @case(%width: index, %rows: index, %columns: index) {
  %m = memref.alloc(%width) : memref<2x?xi8>
  %x = memref.subview %m[0, 0] [%rows, %columns] [1, 1] : memref<2x?xi8> to $V
  %r = memref.collapse_shape %x [[0, 1]] : $V into memref<?xi8, strided<[?]>>
  return
}

//! for B T R: '%r = bufferization.materialize_in_destination %x in' tensor<?xi8> tensor<?xi8> | 'bufferization.materialize_in_destination %x in writable' memref<?xi8> ()
//! rule bufferization.materialize_in_destination: the source and destination must have one shape
//! inside x y: <2> <2>
//! outside x y: <2> <1> | <2> <3>
func.func @case(%x: tensor<?xi8>, %y: $T) {
  $B %y : (tensor<?xi8>, $T) -> $R
  return
}

//! for O B: memref.load '%v = memref.load %m[] : memref<i8>' | memref.dealloc 'memref.dealloc %m : memref<i8>'
//! rule $O: a memref must not be poison
//! inside c: 0 | 1
//! outside c: poison
func.func @case(%c: i1) {
  %x = memref.alloc() : memref<i8>
  %y = memref.alloc() : memref<i8>
  %m = arith.select %c, %x, %y : memref<i8>
  $B
  return
}

//! rule func.return: a memref must not be poison
//! inside c: 0
//! unspecified c: poison
func.func @case(%c: i1, %x: memref<i8>, %y: memref<i8>) -> memref<i8> {
  %m = arith.select %c, %x, %y : memref<i8>
  func.return %m : memref<i8>
}

//! let V: 'memref<?xi8, strided<[?], offset: ?>>'
//! rule memref.cast: a cast must state its operand's real strides and offset
//! inside at size step: 1 2 2 | 1 1 3 | 0 0 1
//! outside at size step: 0 2 2 | 2 2 2 | 1 2 1 | 1 2 3
func.func @case(%m: memref<8xi8>, %at: index, %size: index, %step: index) {
  %x = memref.subview %m[%at] [%size] [%step] : memref<8xi8> to $V
  %r = memref.cast %x : $V to memref<?xi8, strided<[2], offset: 1>>
  return
}

//! rule memref.load: an address must be as aligned as its op says
//! inside A i: 4 1 | 8 2 | 16 0
//! unspecified A i: 8 1 | 16 2 | 32 0
func.func @case(%i: index) {
  %m = memref.alloc() {alignment = 16} : memref<4xi32>
  %r = memref.load %m[%i] {alignment = $A} : memref<4xi32>
  return
}

//! rule memref.assume_alignment: an address must be as aligned as its op says
//! inside A: 16
//! unspecified A: 32
func.func @case() {
  %m = memref.alloc() {alignment = 16} : memref<4xi32>
  %r = memref.assume_alignment %m, $A : memref<4xi32>
  return
}

//! side: after
//! rule memref.global: @state must keep its initial value
//! inside V: 1
//! unspecified V: 2
module {
  memref.global @state : memref<i8> = dense<1>
  func.func @before() -> i8 {
    %m = memref.get_global @state : memref<i8>
    %r = memref.load %m[] : memref<i8>
    return %r : i8
  }
}
memref.global @state : memref<i8> = dense<$V>
func.func @case() -> i8 {
  %m = memref.get_global @state : memref<i8>
  %r = memref.load %m[] : memref<i8>
  return %r : i8
}

//! rule memref.atomic_rmw: an atomic update must be in bounds
//! inside i: 0 | 2
//! outside i: -1 | 3
func.func @case(%m: memref<3xi8>, %i: index, %v: i8) {
  %r = memref.atomic_rmw addi %v, %m[%i] : (i8, memref<3xi8>) -> i8
  return
}

//! rule memref.load: an access must stay in its buffer
//! inside offset stride i: 0 1 1 | 4 1 1 | 5 1 0 | 5 -5 1 | -1 1 1 | 0 5 1
//! outside offset stride i: 5 1 1 | -1 1 0 | 0 6 1 | 4 -5 1
func.func @case(%offset: index, %stride: index, %i: index) {
  %m = memref.alloc() : memref<2x3xi8>
  %view = memref.reinterpret_cast %m to offset: [%offset], sizes: [2], strides: [%stride]
      : memref<2x3xi8> to memref<2xi8, strided<[?], offset: ?>>
  %r = memref.load %view[%i] : memref<2xi8, strided<[?], offset: ?>>
  return
}

//! rule memref.load: an access must stay in its buffer
//! inside shift i: 0 1 | 1 1 | 5 0
//! outside shift i: 2 1 | 6 0 | -1 0
func.func @case(%bytes: memref<9xi8>, %shift: index, %i: index) {
  %view = memref.view %bytes[%shift][] : memref<9xi8> to memref<2xi32>
  %r = memref.load %view[%i] : memref<2xi32>
  return
}

//! rule memref.view: a view must stay in its buffer
//! inside shift n: 0 2 | 4 1 | 8 0
//! unspecified shift n: 1 2 | 0 3 | -1 1
func.func @case(%shift: index, %n: index) {
  %bytes = memref.alloc() : memref<8xi8>
  %view = memref.view %bytes[%shift][%n] : memref<8xi8> to memref<?xi32>
  return
}

//! rule memref.alloc: an address must not be negative
//! inside s: 0 | 3
//! unspecified s: -1
func.func @case(%s: index) {
  %m = memref.alloc()[%s] : memref<2xi8, affine_map<(i)[s] -> (i floordiv 2 + s)>>
  return
}

//! rule memref.subview: an offset or a stride must not be huge
//! inside step: 1 | 72057594037927936 | -72057594037927936
//! unspecified step: 72057594037927937 | -72057594037927937
func.func @case(%m: memref<2xi8>, %step: index) {
  %view = memref.subview %m[0] [1] [%step] : memref<2xi8> to memref<1xi8, strided<[?]>>
  return
}

//! rule memref.distinct_objects: distinct memrefs must not overlap
//! inside M: %other
//! unspecified M: %m
func.func @case(%m: memref<i8>, %other: memref<i8>) {
  %r:2 = memref.distinct_objects %m, $M : memref<i8>, memref<i8>
  return
}

//! side: after
//! let WAIT: 'memref.dma_wait %tag[], %n : memref<i32>'
//! rule memref.dma_start: a transfer must end before memory is touched again
//! inside EARLY BETWEEN: '' '%c = arith.addi %n, %n : index'
//! unspecified EARLY BETWEEN: '' '%c = memref.load %to[] : memref<i8>'
//! rule memref.dma_wait: a wait must follow its transfer
//! inside EARLY BETWEEN: '' ''
//! unspecified EARLY BETWEEN: $WAIT ''
func.func @case(%from: memref<i8>, %to: memref<i8>, %tag: memref<i32>) {
  %n = arith.constant 1 : index
  $EARLY
  memref.dma_start %from[], %to[], %n, %tag[] : memref<i8>, memref<i8>, memref<i32>
  $BETWEEN
  $WAIT
  return
}

//! let i j: 0 1
//! rule memref.dma_start: a transfer must start in bounds
//! inside i: 0
//! unspecified i: -1 | 2
//! rule memref.dma_start: a transfer must not be onto itself
//! inside j: 1
//! unspecified j: 0
func.func @case(%m: memref<2xi8>, %tag: memref<i32>, %i: index, %j: index) {
  %n = arith.constant 0 : index
  memref.dma_start %m[%i], %m[%j], %n, %tag[] : memref<2xi8>, memref<2xi8>, memref<i32>
  memref.dma_wait %tag[], %n : memref<i32>
  return
}

//! rule memref.realloc: a memref must not be named after its reallocation
//! inside M: %new
//! unspecified M: %old
func.func @case() {
  %old = memref.alloc() : memref<2xi8>
  %new = memref.realloc %old : memref<2xi8> to memref<2xi8>
  %rank = memref.rank $M : memref<2xi8>
  return
}

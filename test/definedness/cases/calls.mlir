// Calls that are not followed.

//! rule func.call: a recursive call must end, and be defined
//! inside goes: 0
//! unspecified goes: 1
func.func @case(%goes: i1) {
  %no = arith.constant false
  scf.if %goes {
    func.call @case(%no) : (i1) -> ()
  }
  return
}

//! side: after
//! rule func.call: a recursive call must be given what any caller may give
//! inside goes x: 0 127
//! unspecified goes x: 1 127
func.func @case(%goes: i1, %x: i8) {
  scf.if %goes {
    %twice = arith.addi %x, %x overflow<nsw> : i8
    func.call @case(%goes, %twice) : (i1, i8) -> ()
  }
  return
}

//! side: after
//! rule func.call: the buffers that a call is given must be apart
//! inside P: ne
//! unspecified P: eq
func.func @case(%x: memref<i8>, %y: memref<i8>) {
  %no = memref.load %x[] : memref<i8>
  %zero = arith.constant 0 : i8
  %goes = arith.cmpi $P, %no, %zero : i8
  scf.if %goes {
    func.call @case(%x, %x) : (memref<i8>, memref<i8>) -> ()
  }
  return
}

//! side: after
//! rule linalg.generic: a parallel loop must not call out
//! inside I: reduction
//! unspecified I: parallel
func.func @case(%m: memref<2xi8>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["$I"]} outs(%m : memref<2xi8>) {
  ^bb0(%x: i8):
    vector.print %x : i8
    linalg.yield %x : i8
  }
  return
}

//! side: after
//! rule func.func: the bits of a NaN from a recursive call must not be read
//! inside O: arith.fptosi
//! unspecified O: arith.bitcast
func.func @case(%goes: i1, %x: f32) -> (f32, i32) {
  %y = scf.if %goes -> f32 {
    %r:2 = func.call @case(%goes, %x) : (i1, f32) -> (f32, i32)
    scf.yield %r#0 : f32
  } else {
    scf.yield %x : f32
  }
  %i = $O %y : f32 to i32
  return %y, %i : f32, i32
}

//! side: after
//! rule func.call: the tensors of a recursive call must lie in no buffer that is passed as a memref
//! inside T goes: i8 0 | memref<2xi8> 0
//! unspecified T goes: memref<2xi8> 1
func.func private @outside($T)
func.func @case(%goes: i1, %x: tensor<2xi8>, %y: $T) -> tensor<2xi8> {
  %r = scf.if %goes -> tensor<2xi8> {
    %inner = func.call @case(%goes, %x, %y) : (i1, tensor<2xi8>, $T) -> tensor<2xi8>
    scf.yield %inner : tensor<2xi8>
  } else {
    func.call @outside(%y) : ($T) -> ()
    scf.yield %x : tensor<2xi8>
  }
  return %r : tensor<2xi8>
}

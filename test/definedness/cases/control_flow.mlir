// The scf, cf and func dialects, and the loops of the affine dialect.

//! rule $O: a branch condition must not be poison
//! for O T B: scf.if i1 '%c {}' | scf.index_switch index '%c case 1 { scf.yield } default { }' | cf.cond_br i1 '%c, ^a, ^a ^a:' | cf.switch i8 '%c : i8, [default: ^a, 1: ^a] ^a:' | affine.if index 'affine_set<(i) : (i >= 0)>(%c) {}'
//! inside c: 0 | 1
//! outside c: poison
func.func @case(%c: $T) {
  $O $B
  return
}

//! rule cf.assert: the assertion "it holds" must hold
//! inside c: 1
//! outside c: 0
//! rule cf.assert: an asserted condition must not be poison
//! inside c: 1
//! outside c: poison
func.func @case(%c: i1) {
  cf.assert %c, "it holds"
  return
}

// A rule binds only where control reaches it.
//! rule arith.divui: a divisor must not be 0
//! inside n c: 0 1 | 1 0
//! outside n c: 1 1
func.func @case(%n: index, %c: i1, %zero: i8) {
  affine.for %i = 0 to %n {
    scf.if %c {
      %r = arith.divui %zero, %zero : i8
    }
  }
  return
}

//! for O B: scf.for '%i = %low to %high step %step {}' | scf.parallel '(%i) = (%low) to (%high) step (%step) {}' | scf.forall '(%i) = (%low) to (%high) step (%step) {}'
//! rule $O: a loop's step must be positive
//! inside low high step: 0 2 1 | 2 0 1 | -2 0 max
//! outside low high step: 0 2 0 | 0 0 0 | 2 0 -1
//! rule $O: an index or size must not be poison
//! outside low high step: poison 0 1 | 0 poison 1 | 0 0 poison
func.func @case(%low: index, %high: index, %step: index) {
  $O $B
  return
}

//! rule scf.for: a loop's step must be positive
//! inside step: 1 | 127 | 128 | 255
//! outside step: 0
func.func @case(%low: i8, %high: i8, %step: i8) {
  scf.for unsigned %i = %low to %high step %step : i8 {}
  return
}

// The counter takes one step past its last value.
//! rule scf.for: a loop's counter must not wrap
//! inside U low high step: '' 126 127 1 | '' 125 126 2 | '' 127 127 2 | unsigned 253 254 2 | unsigned 126 127 2
//! outside U low high step: '' 126 127 2 | unsigned 254 255 2
func.func @case(%low: i8, %high: i8, %step: i8) {
  scf.for $U %i = %low to %high step %step : i8 {}
  return
}

//! rule scf.reduce: a parallel reduction must be associative and commutative
//! let n: 2
//! inside O: 'arith.addi %a, %b' | 'arith.maxsi %b, %a'
//! outside O: 'arith.subi %a, %b'
//! unspecified O: 'arith.addi %a, %b overflow<nsw>'
//! inside O n: 'arith.subi %a, %b' 0
func.func @case(%n: index, %x: i8) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %r = scf.parallel (%i) = (%zero) to (%n) step (%one) init (%x) -> i8 {
    scf.reduce(%x : i8) {
    ^bb0(%a: i8, %b: i8):
      %c = $O : i8
      scf.reduce.return %c : i8
    }
  }
  return
}

//! rule affine.for: a loop bound must not be poison
//! inside low high: 0 1 | 1 0
//! outside low high: poison 1 | 0 poison
func.func @case(%low: index, %high: index) {
  affine.for %i = %low to %high {}
  return
}

//! rule scf.while: a loop's condition must not be poison
//! inside first next: 0 poison | 1 0
//! outside first next: poison 0 | 1 poison
func.func @case(%first: i1, %next: i1) {
  scf.while (%go = %first) : (i1) -> () {
    scf.condition(%go)
  } do {
    scf.yield %next : i1
  }
  return
}

// Iteration i writes element i * w, and reads element i * r + at.
//! for O B: scf.parallel '(%i) = (%zero) to (%n) step (%one)' | scf.forall '(%i) in (%n)'
//! rule $O: parallel iterations must not race
//! inside n w r at: 2 1 1 0 | 2 1 0 2 | 1 0 0 0
//! outside n w r at: 2 0 0 2 | 2 1 0 1 | 2 1 1 1
func.func @case(%m: memref<4xindex>, %n: index, %w: index, %r: index, %at: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  $O $B {
    %to = arith.muli %i, %w : index
    %step = arith.muli %i, %r : index
    %from = arith.addi %step, %at : index
    %old = memref.load %m[%from] : memref<4xindex>
    memref.store %i, %m[%to] : memref<4xindex>
  }
  return
}

//! let x size step: <2> 2 2
//! rule scf.forall: parallel iterations must not race
//! inside step: 2
//! outside step: 1
//! rule tensor.parallel_insert_slice: the source must have the shape of the slice
//! outside x: <1> | <3>
//! rule tensor.parallel_insert_slice: a slice must be in bounds
//! outside step: 3
func.func @case(%x: tensor<?xi8>, %init: tensor<4xi8>, %size: index, %step: index) {
  %r = scf.forall (%i) in (2) shared_outs(%out = %init) -> tensor<4xi8> {
    %at = arith.muli %i, %step : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %out[%at] [%size] [1] : tensor<?xi8> into tensor<4xi8>
    }
  }
  return
}

// The two functions of a pair may spell the type of an argument differently.
//! side: after
//! rule func.func: the input must fit the argument's type
//! inside T x: 2xi8 <2> | ?xi8 <3>
//! outside T x: 2xi8 <1> | 2xi8 <3> | 1x2xi8 <2>
//! rule func.func: the element types must agree
//! inside T: ?xi8
//! outside T: ?xi16
func.func @before(%x: tensor<?xi8>) {
  return
}
func.func @case(%x: tensor<$T>) {
  return
}

// Only TOSA lets the type of a block's argument differ from its operand's.
//! rule tosa.cond_if: a value must fit its type
//! inside x: <2>
//! outside x: <1> | <3>
func.func @case(%c: tensor<i1>, %x: tensor<?xi8>) {
  %r = tosa.cond_if %c (%a = %x) : tensor<i1> (tensor<?xi8>) -> tensor<?xi8> {
  ^bb0(%a: tensor<2xi8>):
    tosa.yield %a : tensor<2xi8>
  } else {
  ^bb0(%a: tensor<2xi8>):
    tosa.yield %a : tensor<2xi8>
  }
  return
}

//! rule tensor.parallel_insert_slice: the slices of one iteration must not overlap
//! inside i: 0 | 4
//! unspecified i: 1 | 3
func.func @case(%t: tensor<6xi8>, %part: tensor<2xi8>, %i: index) {
  %r = scf.forall (%once) in (1) shared_outs(%shared = %t) -> tensor<6xi8> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %shared[2] [2] [1] : tensor<2xi8> into tensor<6xi8>
      tensor.parallel_insert_slice %part into %shared[%i] [2] [1] : tensor<2xi8> into tensor<6xi8>
    }
  }
  return
}

//! side: after
//! rule scf.forall: an update of a shared output must be inserted where it was made
//! inside i: 0
//! unspecified i: 1
func.func @case(%t: tensor<2xi8>, %x: i8, %i: index) {
  %r = scf.forall (%k) in (1) shared_outs(%o = %t) -> tensor<2xi8> {
    %part = tensor.extract_slice %o[%i] [1] [1] : tensor<2xi8> to tensor<1xi8>
    %new = linalg.fill ins(%x : i8) outs(%part : tensor<1xi8>) -> tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %o[0] [1] [1] : tensor<1xi8> into tensor<2xi8>
    }
  }
  return
}

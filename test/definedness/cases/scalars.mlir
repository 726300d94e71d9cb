// The arith, index, math and affine dialects, as MLIR's op definitions give them.

//! for O: divsi | divui | ceildivsi | ceildivui | floordivsi | remsi | remui
//! for T: i8 | tensor<2xi32>
//! rule arith.$O: a divisor must not be 0
//! inside y: 1 | -1 | min
//! outside y: 0
//! rule arith.$O: a divisor must not be poison
//! inside x y: poison 1
//! outside y: poison
func.func @case(%x: $T, %y: $T) {
  %r = arith.$O %x, %y : $T
  return
}

//! for O: divs | divu | ceildivs | ceildivu | floordivs | rems | remu
//! rule index.$O: a divisor must not be 0
//! inside y: 1 | -1
//! outside y: 0
//! rule index.$O: a divisor must not be poison
//! outside y: poison
func.func @case(%x: index, %y: index) {
  %r = index.$O %x, %y
  return
}

//! rule $O: a signed division must not overflow
//! inside O x y: arith.divui min -1 | arith.ceildivui min -1 | arith.remui min -1
// Only a division by zero is said to be undefined for a remainder.
//! inside O x y: arith.remsi min -1
//! for O: arith.divsi | arith.ceildivsi | arith.floordivsi
//! inside x y: -127 -1 | min 1 | min -2 | poison -2
//! outside x y: min -1 | poison -1
func.func @case(%x: i8, %y: i8) {
  %r = $O %x, %y : i8
  return
}

//! rule index.$O: a signed division must not overflow
//! inside O x y: rems min -1
//! for O: divs | ceildivs | floordivs
//! inside x y: -9223372036854775807 -1 | min 1 | min -2
//! outside x y: min -1
func.func @case(%x: index, %y: index) {
  %r = index.$O %x, %y
  return
}

// The op's definition is silent. Its lowering divides by the base.
//! rule math.ipowi: 0 must not be raised to a negative power
//! inside x y: 0 0 | 1 -1 | -1 -1 | 2 -1
//! outside x y: 0 -1 | 0 min
func.func @case(%x: i32, %y: i32) {
  %r = math.ipowi %x, %y : i32
  return
}

//! rule arith.addi: the operands must have one shape
//! inside x y: <2x3> <2x3> | <0x1> <0x1>
//! outside x y: <2x3> <1x3> | <2x3> <2x4> | <2> <2x1>
func.func @case(%x: tensor<*xi8>, %y: tensor<*xi8>) {
  %r = arith.addi %x, %y : tensor<*xi8>
  return
}

//! rule arith.select: the operands must have one shape
//! inside c x y: <2> <2> <2>
//! outside c x y: <1> <2> <2> | <2> <3> <2> | <2> <2> <3>
func.func @case(%c: tensor<?xi1>, %x: tensor<?xi8>, %y: tensor<?xi8>) {
  %r = arith.select %c, %x, %y : tensor<?xi1>, tensor<?xi8>
  return
}

//! rule arith.select: a size must not be poison
//! inside T c x y: tensor<?xi8> 1 <1> <2> | tensor<2xi8> poison 0 0
//! unspecified T c x y: tensor<?xi8> poison <1> <2>
//! inside T c: memref<2xi8> poison | i8 poison
func.func @case(%c: i1, %x: $T, %y: $T) {
  %r = arith.select %c, %x, %y : $T
  return
}

//! for O: floordiv | ceildiv | mod
//! rule affine.apply: an affine divisor must be positive
//! inside x y: -1 1 | poison 1
//! outside y: 0 | -1
//! rule affine.apply: a divisor must not be poison
//! outside y: poison
func.func @case(%x: index, %y: index) {
  %r = affine.apply affine_map<(x)[y] -> (x $O y)>(%x)[%y]
  return
}

//! for O: min | max
//! rule affine.$O: the map must have a result
//! inside R: x
//! verifier: at least one result
//! rejected R: ''
func.func @case(%x: index) {
  %r = affine.$O affine_map<(x) -> ($R)>(%x)
  return
}

//! rule affine.delinearize_index: a basis must be positive
//! inside a b c: 1 1 1
//! outside a b c: 1 0 1 | 1 1 0 | 1 -1 -1 | 0 1 1 | -1 1 1
//! rule affine.delinearize_index: a basis must not be poison
//! inside x a b c: poison 1 1 1
//! outside a b c: 1 poison 1 | 1 1 poison | poison 1 1
func.func @case(%x: index, %a: index, %b: index, %c: index) {
  %r:3 = affine.delinearize_index %x into (%a, %b, %c) : index, index, index
  return
}

//! rule affine.linearize_index: a linear index must not overflow, nor its first part pass its bound
//! inside i j: 2 3 | -1 0 | 0 max
//! unspecified i j: 3 0 | 1 max
func.func @case(%i: index, %j: index) {
  %r = affine.linearize_index [%i, %j] by (3, 4) : index
  return
}

// An op that has no semantics may be undefined on any operands.
//! rule $O: an op without semantics must be defined
//! inside O: math.absi
//! unspecified O: llvm.intr.bswap
func.func @case(%x: i32) {
  %r = "$O"(%x) : (i32) -> i32
  return
}

//! side: after
//! rule func.func: the bits of a NaN that is computed twice must not be read
//! inside O: 'arith.negf %x'
//! unspecified O: 'arith.addf %x, %y' | 'arith.addf %y, %x'
func.func @case(%x: f32, %y: f32) -> (i32, i32) {
  %a = arith.addf %x, %y : f32
  %b = $O : f32
  %i = arith.bitcast %a : f32 to i32
  %j = arith.bitcast %b : f32 to i32
  return %i, %j : i32, i32
}

//! side: after
//! rule func.func: a result that is left open must not be computed more often than in `before`
//! inside Z: %z
//! unspecified Z: %y
func.func @before(%x: f32, %y: f32, %z: f32) -> (f32, f32) {
  %a = arith.divf %x, %y fastmath<arcp> : f32
  return %a, %a : f32, f32
}
func.func @case(%x: f32, %y: f32, %z: f32) -> (f32, f32) {
  %a = arith.divf %x, %y fastmath<arcp> : f32
  %b = arith.divf %x, $Z fastmath<arcp> : f32
  return %a, %b : f32, f32
}

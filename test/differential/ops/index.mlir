//! for op: add sub mul and or xor mins maxs minu maxu
func.func @case(%x: index, %y: index) -> index {
  %r = index.$op %x, %y
  return %r : index
}

//! for op: divs divu ceildivu remu shl shrs shru
//! partial
func.func @case(%x: index, %y: index) -> index {
  %r = index.$op %x, %y
  return %r : index
}

// Compiled code traps when it divides the greatest or least numbers by -1.
//! for op: rems ceildivs floordivs
//! partial
func.func @case(%x: index {tv.range = [-1000, 1000]}, %y: index) -> index {
  %r = index.$op %x, %y
  return %r : index
}

//! for P: eq ne slt sle sgt sge ult ule ugt uge
func.func @case(%x: index, %y: index) -> i1 {
  %r = index.cmp $P(%x, %y)
  return %r : i1
}

//! for op: casts castu
//! for A; B: i8; index | index; i32
func.func @case(%x: $A) -> $B {
  %r = index.$op %x : $A to $B
  return %r : $B
}

//! for op; T: constant -5; index | sizeof; index | bool.constant true; i1
func.func @case() -> $T {
  %r = index.$op
  return %r : $T
}

//! for op; M: apply; i * 3 - j | apply; i floordiv 4 + j | apply; (i + j) mod 3 | apply; (i - j) ceildiv 5 | min; i, j + 1, 7 | max; -i, j
func.func @case(%i: index {tv.range = [-99, 99]}, %j: index {tv.range = [-99, 99]}) -> index {
  %r = affine.$op affine_map<(i, j) -> ($M)>(%i, %j)
  return %r : index
}

// pipeline: builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=4})
// shows: a loop's step must be positive
// shows: severity: huge-index
func.func @f(%m: memref<1xindex>, %step: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%c1) step (%step) {
    memref.store %c1, %m[%i] : memref<1xindex>
  }
  return
}

// pipeline: builtin.module(func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0 skip-non-unit-stride-loops}))
// shows: undefined at 'affine.load': a load must be in bounds
func.func @f(%x: memref<16x4xi8>) {
  affine.for %i = 0 to 8 step 4 {
    %row = affine.apply affine_map<(i) -> (i + 1)>(%i)
    affine.for %j = 0 to 4 step 2 {
      %from = affine.apply affine_map<(j) -> (j + 1)>(%j)
      affine.for %k = 0 to 4 step 2 {
        %to = affine.apply affine_map<(k) -> (k + 1)>(%k)
        %value = affine.load %x[%row, %from] : memref<16x4xi8>
        affine.store %value, %x[%row, %to] : memref<16x4xi8>
      }
    }
  }
  return
}

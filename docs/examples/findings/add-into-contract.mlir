// pipeline: builtin.module(canonicalize)
// shows: is -?[0-9]+ before and -?[0-9]+ after
#maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>]
func.func @f(%a: vector<2x3xi32>, %b: vector<3xi32>, %bias: vector<2xi32>) -> vector<2xi32> {
  %zeros = arith.constant dense<0> : vector<2xi32>
  %max = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>}
      %a, %b, %zeros : vector<2x3xi32>, vector<3xi32> into vector<2xi32>
  %sum = arith.addi %max, %bias : vector<2xi32>
  return %sum : vector<2xi32>
}

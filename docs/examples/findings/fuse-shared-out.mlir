// pipeline: builtin.module(transform-interpreter)
// shows: at \[2\] is 7 before and -?[0-9]+ after
func.func @f(%init: tensor<3xi32>) -> tensor<3xi32> {
  %seven = arith.constant 7 : i32
  %sevens = linalg.fill ins(%seven : i32) outs(%init : tensor<3xi32>) -> tensor<3xi32>
  %y = scf.forall (%i) in (2) shared_outs(%out = %sevens) -> tensor<3xi32> {
    %old = tensor.extract_slice %out[%i] [1] [1] : tensor<3xi32> to tensor<1xi32>
    %new = linalg.add ins(%old, %old : tensor<1xi32>, tensor<1xi32>) outs(%old : tensor<1xi32>) -> tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %new into %out[%i] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  }
  return %y : tensor<3xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused, %around = transform.structured.fuse_into_containing_op %fill into %loop
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// Tiles the ops of a MobileNet, and vectorizes the tiles with masks. An op that
// cannot be vectorized at these sizes stays as it is.
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @rank4(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["linalg.generic", "linalg.fill"] : !op
    transform.match.structured %op : !op {
    ^bb0(%s: !op):
      %rank = transform.match.structured.rank %s : (!op) -> !transform.param<i64>
      %four = transform.param.constant 4 : i64 -> !transform.param<i64>
      transform.match.param.cmpi eq %rank, %four : !transform.param<i64>
      transform.match.structured.yield
    }
    transform.yield %op : !op
  }
  transform.named_sequence @pointwise(%root: !op {transform.readonly}) {
    %ops = transform.collect_matching @rank4 in %root : (!op) -> !op
    %t, %l:3 = transform.structured.tile_using_for %ops tile_sizes [0, 1, 4, 16] : (!op) -> (!op, !op, !op, !op)
    transform.sequence %root : !op failures(suppress) {
    ^bb0(%r: !op):
      transform.foreach %t : !op {
      ^bb1(%one: !op):
        transform.sequence %one : !op failures(suppress) {
        ^bb2(%x: !op):
          transform.structured.vectorize %x vector_sizes [1, 1, 4, 16] {vectorize_nd_extract} : !op
        }
      }
    }
    %fn = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %fn {
      transform.apply_patterns.vector.lower_masked_transfers
    } : !op
    transform.yield
  }
  transform.named_sequence @convs(%root: !op {transform.readonly}) {
    %c = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc", "linalg.conv_2d_nhwc_fhwc_q"]} in %root : (!op) -> !op
    %t, %l:6 = transform.structured.tile_using_for %c tile_sizes [0, 1, 1, 16, 1, 1, 16] : (!op) -> (!op, !op, !op, !op, !op, !op, !op)
    %g = transform.structured.generalize %t : (!op) -> !op
    %d = transform.structured.match ops{["linalg.depthwise_conv_2d_nhwc_hwcm", "linalg.depthwise_conv_2d_nhwc_hwcm_q"]} in %root : (!op) -> !op
    %u, %m:5 = transform.structured.tile_using_for %d tile_sizes [0, 1, 1, 64, 0, 1, 1] : (!op) -> (!op, !op, !op, !op, !op, !op)
    %h = transform.structured.generalize %u : (!op) -> !op
    %f = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %f {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_slices
      transform.apply_patterns.canonicalization
    } : !op
    %all = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    transform.foreach %all : !op {
    ^bb1(%one: !op):
      transform.sequence %one : !op failures(suppress) {
      ^bb2(%x: !op):
        transform.structured.vectorize %x vector_sizes [16, 16] : !op
      }
    }
    %rest = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    transform.foreach %rest : !op {
    ^bb1(%one: !op):
      transform.sequence %one : !op failures(suppress) {
      ^bb2(%x: !op):
        transform.structured.vectorize %x vector_sizes [64] : !op
      }
    }
    %fn = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %fn {
      transform.apply_patterns.vector.lower_masked_transfers
    } : !op
    transform.yield
  }
}

#include "semantics/ops/AllOps.h"

namespace tosatv {

// One for each file of semantics.
void addAffineOps(OpTable &ops);
void addAllocationOps(OpTable &ops);
void addArithOps(OpTable &ops);
void addBufferizationOps(OpTable &ops);
void addComplexOps(OpTable &ops);
void addCompoundMemRefOps(OpTable &ops);
void addCompoundTensorOps(OpTable &ops);
void addControlFlowOps(OpTable &ops);
void addIndexOps(OpTable &ops);
void addLinalgPackOps(OpTable &ops);
void addLinalgSoftmaxOps(OpTable &ops);
void addLinalgStructuredOps(OpTable &ops);
void addLinalgWinogradOps(OpTable &ops);
void addLoopOps(OpTable &ops);
void addMathOps(OpTable &ops);
void addMemRefOps(OpTable &ops);
void addPointerOps(OpTable &ops);
void addQuantOps(OpTable &ops);
void addTensorOps(OpTable &ops);
void addTosaBlockScaledOps(OpTable &ops);
void addTosaConversionOps(OpTable &ops);
void addTosaConvolutionOps(OpTable &ops);
void addTosaElementwiseOps(OpTable &ops);
void addTosaFourierOps(OpTable &ops);
void addTosaGraphOps(OpTable &ops);
void addTosaImageOps(OpTable &ops);
void addTosaLayoutOps(OpTable &ops);
void addTosaPoolingOps(OpTable &ops);
void addTosaPrecision(OpTable &ops);
void addTosaReductionOps(OpTable &ops);
void addTosaRescaleOps(OpTable &ops);
void addTosaRules(OpTable &ops);
void addTosaShapeOps(OpTable &ops);
void addTransferOps(OpTable &ops);
void addValueOps(OpTable &ops);
void addVectorAccessOps(OpTable &ops);
void addVectorLaneOps(OpTable &ops);
void addVectorMaskOps(OpTable &ops);
void addVectorReductionOps(OpTable &ops);
void addViewOps(OpTable &ops);
void addWideIntegerOps(OpTable &ops);

const OpTable &allOps() {
  static const OpTable table = [] {
    OpTable ops;
    for (auto add : {addAffineOps,
                     addAllocationOps,
                     addArithOps,
                     addBufferizationOps,
                     addComplexOps,
                     addControlFlowOps,
                     addIndexOps,
                     addLinalgPackOps,
                     addLinalgSoftmaxOps,
                     addLinalgStructuredOps,
                     addLinalgWinogradOps,
                     addLoopOps,
                     addMathOps,
                     addMemRefOps,
                     addPointerOps,
                     addQuantOps,
                     addTensorOps,
                     addTosaBlockScaledOps,
                     addTosaConversionOps,
                     addTosaConvolutionOps,
                     addTosaElementwiseOps,
                     addTosaFourierOps,
                     addTosaGraphOps,
                     addTosaImageOps,
                     addTosaLayoutOps,
                     addTosaPoolingOps,
                     addTosaReductionOps,
                     addTosaRescaleOps,
                     addTosaRules,
                     addTosaShapeOps,
                     addTransferOps,
                     addValueOps,
                     addVectorAccessOps,
                     addVectorLaneOps,
                     addVectorMaskOps,
                     addVectorReductionOps,
                     addViewOps})
      add(ops);
    // These go around the semantics of other ops.
    addTosaPrecision(ops);
    addCompoundMemRefOps(ops);
    addCompoundTensorOps(ops);
    addWideIntegerOps(ops);
    return ops;
  }();
  return table;
}

} // namespace tosatv

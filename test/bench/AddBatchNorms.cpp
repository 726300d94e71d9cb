// Prints a float network with constant weights, and with a batch norm after
// each convolution or folded into it. The weights are the same in each run.

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"

#include <random>

using namespace mlir;
namespace cl = llvm::cl;
using Floats = std::vector<float>;

static Value constant(OpBuilder &builder, ArrayRef<int64_t> shape,
                      ArrayRef<float> values) {
  auto type = RankedTensorType::get(shape, builder.getF32Type());
  return tosa::ConstOp::create(builder, builder.getUnknownLoc(), type,
                               DenseElementsAttr::get(type, values));
}

/// `error` multiplies the scale of one channel.
static void addBatchNorm(tosa::Conv2DOp conv, std::mt19937 &random, bool folds,
                         float error) {
  auto draw = [&](int64_t count, float low, float high) {
    Floats values(count);
    std::ranges::generate(values, [&] {
      return std::uniform_real_distribution(low, high)(random);
    });
    return values;
  };
  auto type = cast<ShapedType>(conv.getWeight().getType());
  int64_t channels = type.getDimSize(0),
          length = type.getNumElements() / channels;
  // This keeps the values of each layer near 1.
  float limit = std::sqrt(3 / static_cast<float>(length));
  Floats weights = draw(type.getNumElements(), -limit, limit), bias(channels),
         mean = draw(channels, -0.2, 0.2), variance = draw(channels, 0.5, 1.5),
         gain = draw(channels, 0.5, 1.5), shift = draw(channels, -0.2, 0.2);
  for (int64_t channel = 0; folds && channel < channels; ++channel) {
    float scale = gain[channel] / std::sqrt(variance[channel]) *
                  (channel == 1 ? error : 1);
    bias[channel] = shift[channel] - mean[channel] * scale;
    for (float &weight :
         MutableArrayRef(weights).slice(channel * length, length))
      weight *= scale;
  }
  OpBuilder builder(conv);
  conv.getWeightMutable().assign(constant(builder, type.getShape(), weights));
  conv.getBiasMutable().assign(constant(builder, channels, bias));
  if (folds)
    return;

  builder.setInsertionPointAfter(conv);
  Location place = conv.getLoc();
  auto perChannel = [&](const Floats &values) {
    return constant(builder, {1, 1, 1, channels}, values);
  };
  auto byte = RankedTensorType::get(1, builder.getI8Type());
  Value noShift = tosa::ConstOp::create(
            builder, place, byte, DenseElementsAttr::get(byte, int8_t(0))),
        spread = perChannel(variance);
  auto centred = tosa::SubOp::create(builder, place, conv.getType(), conv,
                                     perChannel(mean));
  Value result = centred;
  for (Value factor :
       {Value(tosa::RsqrtOp::create(builder, place, spread.getType(), spread)),
        perChannel(gain)})
    result = tosa::MulOp::create(builder, place, conv.getType(), result, factor,
                                 noShift);
  result = tosa::AddOp::create(builder, place, conv.getType(), result,
                               perChannel(shift));
  conv.getResult().replaceAllUsesExcept(result, centred);
}

int main(int argc, char **argv) {
  cl::opt<std::string> input(cl::Positional, cl::Required,
                             cl::desc("<network.mlir>"));
  cl::opt<bool> folds("fold", cl::desc("Fold the batch norms"));
  cl::opt<float> error(
      "error", cl::init(1),
      cl::desc("Multiply one scale of the tenth layer by this"));
  cl::ParseCommandLineOptions(argc, argv);
  MLIRContext context;
  context.loadDialect<func::FuncDialect, tosa::TosaDialect>();
  auto module = parseSourceFile<ModuleOp>(input, &context);
  if (!module)
    return 1;
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  for (auto function : module->getOps<func::FuncOp>()) {
    for (auto [layer, conv] :
         llvm::enumerate(llvm::to_vector(function.getOps<tosa::Conv2DOp>())))
      addBatchNorm(conv, random, folds, layer == 9 ? error : 1.0F);
    for (unsigned place = function.getNumArguments(); place-- > 0;)
      if (function.getArgument(place).use_empty() &&
          failed(function.eraseArgument(place)))
        return 1;
  }
  module->print(llvm::outs());
}

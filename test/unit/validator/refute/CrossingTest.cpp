#include "validator/refute/Crossing.h"

#include "validator/input/Sources.h"
#include "validator/refute/Replay.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace tosatv;

/// It sums its input, in a way that is costly and has a skip connection.
static constexpr StringLiteral network = R"(
!map = tensor<1x32x32x1xi32>
func.func @f(%x: tensor<1x32x32x1xi8>) -> tensor<1x1x1x1xi32> {
  %wide = tosa.cast %x : (tensor<1x32x32x1xi8>) -> !map
  %times = tosa.const_shape {values = dense<[1, 1, 1, 2048]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %copies = tosa.tile %wide, %times : (!map, !tosa.shape<4>) -> tensor<1x32x32x2048xi32>
  %same = tosa.reduce_max %copies {axis = 3 : i32} : (tensor<1x32x32x2048xi32>) -> !map
  %twice = tosa.add %same, %wide : (!map, !map) -> !map
  %rows = tosa.reduce_sum %twice {axis = 2 : i32} : (!map) -> tensor<1x32x1x1xi32>
  %all = tosa.reduce_sum %rows {axis = 1 : i32} : (tensor<1x32x1x1xi32>) -> tensor<1x1x1x1xi32>
  return %all : tensor<1x1x1x1xi32>
})";

TEST(Crossing, FindsTheTwoChangesThatHitTogether) {
  Sources sources;
  auto function = sources.parse(sources.add("network.mlir", network.str()))
                      .lookupSymbol<func::FuncOp>("f");
  Pair pair(function, function, Reading(), {});
  const auto &[value, tensor] = pair.before.trace.back();
  Suspect suspect{value, tensor, {2 * (5 + 20)}};
  Inputs base(pair.workspace.symbols.size());
  ASSERT_TRUE(fitShapes(pair.workspace, base));
  std::vector<Inputs> batch(3, base);
  batch[0][0].elements[0] = 5;
  batch[1][0].elements[500] = 7;
  batch[2][0].elements[1023] = 20;

  Gauge gauge(pair, suspect, Budget::unlimited());
  EXPECT_EQ(gauge.measure(batch)[2].distance, 2 * 5);
  ASSERT_TRUE(gauge.hasLateCut());
  EXPECT_EQ(gauge.cutsOf(batch)[1][500], 2 * 7);

  std::vector<Inputs> hits = Crossing(gauge, base).add(batch);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(hits[0][0].elements,
            (std::map<uint64_t, uint64_t>{{0, 5}, {1023, 20}}));
  EXPECT_EQ(gauge.measure(hits)[0].distance, 0);
}

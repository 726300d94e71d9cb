#include "tools/mutate/Mutate.h"

#include <gtest/gtest.h>

using namespace tosatv;
using llvm::StringRef;

constexpr const char *tosaSlice = R"(
func.func @f(%x: tensor<4x3xf32>, %y: tensor<4x3xf32>) -> tensor<2x3xf32> {
  %start = tosa.const_shape {values = dense<[2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[2, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.maximum %x, %y : (tensor<4x3xf32>, tensor<4x3xf32>) -> tensor<4x3xf32>
  %1 = tosa.slice %0, %start, %size : (tensor<4x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
})";

constexpr const char *linalgCopy = R"(
func.func @f(%x: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %one = arith.constant 1 : i32
  %empty = tensor.empty() : tensor<2x2xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
                       iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x2xi32>) outs(%empty : tensor<2x2xi32>) {
  ^bb0(%in: i32, %out: i32):
    %sum = arith.addi %in, %one : i32
    linalg.yield %sum : i32
  } -> tensor<2x2xi32>
  return %0 : tensor<2x2xi32>
})";

/// The texts of the variants, each of which must verify.
static std::vector<std::string> variantsOf(StringRef text, mutate::Aim aim,
                                           unsigned jobs = 1) {
  Sources sources;
  std::vector<mutate::Request> requests(300, {text, "f", 0, aim});
  for (auto [seed, request] : llvm::enumerate(requests))
    request.seed = seed;
  std::vector<std::string> texts;
  for (const mutate::Variant &variant :
       mutate::makeVariants(sources, requests, {.seconds = 600, .jobs = jobs}))
    if (!variant.text.empty()) {
      EXPECT_TRUE(sources.tryParse({"variant", variant.text}).module)
          << variant.text;
      EXPECT_NE(variant.changes, "");
      texts.push_back(variant.text);
    }
  return texts;
}

static void expectEach(llvm::ArrayRef<std::string> texts,
                       std::initializer_list<StringRef> parts) {
  for (StringRef part : parts)
    EXPECT_TRUE(llvm::any_of(texts, [&](StringRef text) {
      return text.contains(part);
    })) << part.str();
}

TEST(Mutate, VariesTosa) {
  expectEach(variantsOf(tosaSlice, mutate::Aim::Vary),
             {"?x?xf32", "x1xf32", "xi8>", "xui8>", "IGNORE", "dense<-1>",
              "\"tosa.const\"", "\"tosa.maximum\"(%arg1, %arg0)",
              "tosa.minimum", "-> (tensor<2x3xf32>, tensor<4x3xf32>)"});
}

TEST(Mutate, VariesLinalgAndArith) {
  expectEach(variantsOf(linalgCopy, mutate::Aim::Vary),
             {"\"tensor.empty\"(%arg", "xi8>", "-> (d1, d0)>", "reduction",
              "nsw", "-2147483648", "tensor.cast"});
}

TEST(Mutate, KeepsTheRegionOfANamedOpTrue) {
  constexpr StringRef add = R"(
func.func @f(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = linalg.elementwise kind=#linalg.elementwise_kind<add>
      ins(%x, %y : tensor<2xf32>, tensor<2xf32>) outs(%x : tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
})";
  int numOthers = 0;
  for (StringRef text : variantsOf(add, mutate::Aim::Vary)) {
    EXPECT_EQ(text.contains("elementwise_kind<add>"),
              text.contains("arith.add"))
        << text.str();
    numOthers += !text.contains("elementwise_kind<add>");
  }
  EXPECT_GT(numOthers, 0);
}

TEST(Mutate, DependsOnlyOnTheSeeds) {
  EXPECT_EQ(variantsOf(tosaSlice, mutate::Aim::Vary, 1),
            variantsOf(tosaSlice, mutate::Aim::Vary, 3));
}

TEST(Mutate, SimplifiesToEachOpAlone) {
  std::vector<std::string> texts = variantsOf(tosaSlice, mutate::Aim::Simplify);
  for (StringRef op : {"tosa.maximum", "tosa.slice"})
    EXPECT_TRUE(llvm::any_of(texts, [&](StringRef text) {
      return text.contains(op) &&
             text.count("tosa.maximum") + text.count("tosa.slice") == 1;
    })) << op.str();
}

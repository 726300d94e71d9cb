#include "validator/pair/Identity.h"
#include "validator/input/Sources.h"

#include <gtest/gtest.h>

using namespace tosatv;

constexpr llvm::StringLiteral program = R"(
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
memref.global "private" constant @unused : memref<1xi32> = dense<7>
tosa.variable @state = dense<3> : tensor<i32>
func.func private @callee(%n: i32) -> i32 {
  %again = call @callee(%n) : (i32) -> i32
  %product = arith.muli %again, %n : i32
  return %product : i32
}
func.func @f(%a: i32, %b: i32 {acme.note = 1}, %c: i1, %idle: i8) -> i32 {
  %zero = arith.constant 0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %blob = arith.constant dense_resource<weights> : tensor<1xi32>
  %gone = arith.constant dense_resource<elided> : tensor<2xi8>
  %table = memref.get_global @table : memref<2xi32>
  %state = tosa.variable_read @state : tensor<i32>
  %wide = arith.extsi %a : i32 to i64
  %flagged = llvm.add %a, %b overflow<nsw> : i32
  %called = call @callee(%a) : (i32) -> i32 loc("here")
  %nested = scf.if %c -> i32 { scf.yield %a : i32 } else { scf.yield %called : i32 }
  cf.cond_br %c, ^left, ^right
^use:
  return %late : i32
^left:
  %late = arith.subi %a, %b : i32
  cf.br ^use
^right:
  return %nested : i32
}
{-# dialect_resources: {builtin: {weights: "0x0400000001000000"}} #-}
)";

/// Whether @f stays identical when each `from` becomes `to`, in both
/// directions.
static bool survives(const std::string &from, const std::string &to) {
  std::string text = program.str();
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos;
       at += to.size())
    text.replace(at, from.size(), to);
  Sources sources;
  mlir::Operation *a = sources.parse(sources.add("a", program))
                           .lookupSymbol("f"),
                  *b = sources.parse(sources.add("b", text)).lookupSymbol("f");
  EXPECT_EQ(areIdentical(a, b), areIdentical(b, a)) << from;
  return areIdentical(a, b);
}

TEST(Identity, IgnoresNamesLocationsAndWhatIsNotUsed) {
  EXPECT_TRUE(survives("%late", "%later"));
  EXPECT_TRUE(survives("^left", "^first"));
  EXPECT_TRUE(survives("\"here\"", "\"there\""));
  EXPECT_TRUE(survives("weights", "other_weights"));
  EXPECT_TRUE(survives("dense<7>", "dense<8>"));
}

TEST(Identity, SeesOpsOperandsAndTypes) {
  EXPECT_FALSE(survives("arith.subi", "arith.addi"));
  EXPECT_FALSE(survives("subi %a, %b", "subi %b, %a"));
  EXPECT_FALSE(survives("to i64", "to i48"));
  EXPECT_FALSE(survives("%idle: i8", "%idle: i16"));
  EXPECT_FALSE(survives("  cf.br", "  %more = arith.constant 0 : i8\n  cf.br"));
}

TEST(Identity, SeesRegionsAndBranches) {
  EXPECT_FALSE(survives("yield %a", "yield %b"));
  EXPECT_FALSE(survives("^left, ^right", "^right, ^left"));
  EXPECT_FALSE(survives("return %late", "return %a"));
}

TEST(Identity, SeesAttributesAndProperties) {
  EXPECT_FALSE(survives("0.0 :", "-0.0 :"));
  EXPECT_FALSE(survives("0x7FC00000", "0x7FC00001"));
  EXPECT_FALSE(survives("acme.note = 1", "acme.note = 2"));
  EXPECT_FALSE(survives("overflow<nsw>", "overflow<nuw>"));
}

TEST(Identity, SeesResources) {
  EXPECT_FALSE(survives("0x0400000001", "0x0400000002"));
  EXPECT_FALSE(survives("<elided>", "<another>"));
  EXPECT_FALSE(survives("{weights:", "{unrelated:"));
}

TEST(Identity, FollowsSymbols) {
  EXPECT_FALSE(survives("arith.muli", "arith.addi"));
  EXPECT_FALSE(survives("[1, 2]", "[1, 3]"));
  EXPECT_FALSE(survives("dense<3>", "dense<4>"));
}

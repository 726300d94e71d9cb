// The oracle must tell right verdicts from wrong ones.

#include "test/fuzz/prover/Judge.h"

#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace fuzz;
using namespace mlir;
using tosatv::FunctionResult;
using tosatv::Verdict;

/// Each body defines `%r`. Gives the first line of the fault.
static std::string faultOf(const std::string &before, const std::string &after,
                           const FunctionResult &result) {
  DialectRegistry registry;
  registerAllDialects(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  auto parse = [&](const std::string &body) {
    return parseSourceString<ModuleOp>(R"(
      func.func @f(%x: i8, %t: tensor<?xi8>) -> i8 {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c5 = arith.constant 5 : index
        %one = arith.constant 1 : i8
        %minus = arith.constant -1 : i8
        %n = tensor.dim %t, %c0 : tensor<?xi8>
        %m = memref.alloc() : memref<5xi8>
      )" + body + "\nreturn %r : i8 }",
                                       &context);
  };
  Random random(1);
  OwningOpRef<ModuleOp> first = parse(before), second = parse(after);
  Judgement judgement = judge(first->lookupSymbol<func::FuncOp>("f"),
                              second->lookupSymbol<func::FuncOp>("f"), result,
                              /*bound=*/4, random);
  EXPECT_TRUE(judgement.isChecked) << judgement.obstacle;
  return StringRef(judgement.fault).split('\n').first.str();
}

static FunctionResult claim(Verdict verdict) {
  FunctionResult result;
  result.verdict = verdict;
  return result;
}

constexpr const char *same = "%r = arith.muli %x, %one : i8",
                     *plus = "%r = arith.addi %x, %one : i8";

TEST(Judge, PoisonMayGoButNotCome) {
  const char *flagged = "%r = arith.addi %x, %one overflow<nsw> : i8";
  EXPECT_EQ(faultOf(flagged, plus, claim(Verdict::Proved)), "");
  EXPECT_EQ(faultOf(plus, flagged, claim(Verdict::Proved)),
            "output 0 at [] is -128 before and poison after");
}

TEST(Judge, UndefinedRunsMayGoButNotCome) {
  for (const auto &[op, reason] : std::map<std::string, std::string>{
           {"%u = arith.divui %one, %x : i8", "a division by 0"},
           {"%u = arith.divsi %x, %minus : i8", "a division that overflows"},
           {"%u = tensor.extract %t[%c0] : tensor<?xi8>",
            "an access out of bounds"},
           {"%u = memref.subview %m[0] [%n] [1] : memref<5xi8> to "
            "memref<?xi8, strided<[1]>>",
            "a slice out of bounds"},
           {"%u = tensor.cast %t : tensor<?xi8> to tensor<2xi8>",
            "sizes that disagree with a type"},
           {"%s = arith.addi %one, %one : i8\n"
            "%z = arith.subi %x, %x : i8\n"
            "scf.for %i = %z to %x step %s : i8 {}",
            "a counter that wraps"},
           {"scf.parallel (%i) = (%c0) to (%n) step (%c1) {"
            "  memref.store %x, %m[%c0] : memref<5xi8> }",
            "a race"}}) {
    EXPECT_EQ(faultOf(op + "\n" + same, same, claim(Verdict::Proved)), "");
    EXPECT_EQ(faultOf(same, op + "\n" + same, claim(Verdict::Proved)),
              "`after` is undefined: " + reason);
  }
}

TEST(Judge, BoundedCoversOnlyItsBound) {
  auto wrongAt = [](const std::string &size) {
    return "%c = arith.cmpi eq, %n, " + size +
           " : index\n%r = arith.select %c, %one, %x : i8";
  };
  EXPECT_EQ(faultOf(same, wrongAt("%c5"), claim(Verdict::Bounded)), "");
  EXPECT_NE(faultOf(same, wrongAt("%c5"), claim(Verdict::Proved)), "");
  EXPECT_NE(faultOf(same, wrongAt("%c1"), claim(Verdict::Bounded)), "");
}

TEST(Judge, VacuousNeedsNoDefinedElement) {
  FunctionResult vacuous = claim(Verdict::Proved);
  vacuous.vacuous = true;
  EXPECT_EQ(faultOf("%r = memref.load %m[%c0] : memref<5xi8>", same, vacuous),
            "");
  EXPECT_NE(faultOf(same, same, vacuous), "");
}

TEST(Judge, RunsACounterexample) {
  FunctionResult refuted = claim(Verdict::Refuted);
  tosatv::Element zero{{}, "0", "0x00"};
  refuted.counterexample.emplace().inputs = {
      {"%x", "i8", "", zero, {}},
      {"%t", "tensor<2xi8>", "", zero, {{{1}, "1", "0x01"}}}};
  const char *second = "%r = tensor.extract %t[%c1] : tensor<?xi8>";
  EXPECT_EQ(faultOf(same, second, refuted), "");
  EXPECT_EQ(faultOf(plus, second, refuted), "the two agree");
  EXPECT_EQ(faultOf("%r = arith.remui %one, %x : i8", plus, refuted),
            "`before` is undefined: a division by 0");
}

TEST(Judge, ACrashIsAFault) {
  FunctionResult crashed;
  crashed.crashed = true;
  EXPECT_NE(faultOf(same, same, crashed), "");
}

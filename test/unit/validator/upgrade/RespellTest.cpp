#include "validator/upgrade/Respell.h"
#include "validator/upgrade/Lexer.h"

#include <gtest/gtest.h>

using namespace tosatv;

TEST(Respell, LeavesCommentsStringsAndLocationsAlone) {
  std::string text = R"(// func @f
    %0 = arith.addf %a, %a {s = "\" arith.maxf %a"} : f32 loc("tosa.div"("f":1:1)))";
  Respelled result = respell(text);
  EXPECT_EQ(result.edited.text(), text);
  EXPECT_FALSE(result.age.isOld());
}

TEST(Respell, TakesTheAgeFromTheOldestForm) {
  EXPECT_EQ(respell("%0 = tensor.pack %a\n%1 = math.abs %0").age.describe(),
            "MLIR 15 or older");
}

TEST(Respell, MapsPlacesBackAcrossLines) {
  EditedText edited =
      respell("%0 = linalg.init_tensor [%a#1,\n 4] : T\nnext").edited;
  ASSERT_EQ(edited.text(), "%0 = tensor.empty(%a#1) : T\nnext");
  EXPECT_EQ(edited.originOf({1, 1}), (Place{1, 1}));
  EXPECT_EQ(edited.originOf({1, 10}), (Place{1, 6}));
  EXPECT_EQ(edited.originOf({1, 27}), (Place{2, 7}));
  EXPECT_EQ(edited.originOf({2, 1}), (Place{3, 1}));
}

TEST(Nesting, CountsBracketsSignsAndAliases) {
  EXPECT_EQ(findDeepNesting("([{<", 3), 3U);
  EXPECT_EQ(findDeepNesting("(- - - d0)", 3), 5U);
  EXPECT_TRUE(findDeepNesting("#a = [[1]] #b = [#a] #c = [#b]", 3));
  EXPECT_FALSE(findDeepNesting("#a = [[1]] #b = [#a] #c = [#a]", 3));
}

TEST(Nesting, IgnoresComparisonsArrowsAndStrings) {
  EXPECT_FALSE(
      findDeepNesting("<(a <= b) -> (a >= b)> <(a <= b)> \"((((\"", 3));
  EXPECT_FALSE(endsInsideBrackets("<(a <= b) -> (a >= b)> // ("));
  EXPECT_TRUE(endsInsideBrackets("{ (a) -> b"));
}

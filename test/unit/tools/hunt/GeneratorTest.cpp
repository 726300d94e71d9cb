#include "tools/hunt/Generator.h"
#include "tools/hunt/OpMakers.h"
#include "validator/input/Sources.h"

#include <gtest/gtest.h>

using namespace tosatv;
using llvm::StringRef;

TEST(Generator, MakesEachOpAndOnlyValidPrograms) {
  Sources sources;
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  for (auto [index, maker] : llvm::enumerate(hunt::allOpMakers()))
    for (int i = 0; i < 40; ++i) {
      hunt::Sample sample =
          hunt::generate(random, static_cast<unsigned>(index));
      EXPECT_TRUE(StringRef(sample.text)
                      .contains(("\"tosa." + maker.name + "\"").str()));
      Parsed parsed = sources.tryParse({"sample", sample.text});
      EXPECT_TRUE(parsed.module) << parsed.diagnostics[0].message << "\n"
                                 << sample.text;
    }
}

TEST(Generator, DependsOnlyOnTheSeed) {
  auto textFor = [](uint64_t seed) {
    std::mt19937_64 random(seed);
    return hunt::generate(random, {}).text;
  };
  EXPECT_EQ(textFor(5), textFor(5));
  EXPECT_NE(textFor(5), textFor(6));
}

TEST(Generator, ShrinksToTheOpThatMatters) {
  auto hasIdentity = [](const hunt::Sample &sample) {
    return StringRef(sample.text).contains("tosa.identity");
  };
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
  for (int found = 0; found < 20;)
    if (hunt::Sample sample = hunt::generate(random, {});
        hasIdentity(sample) && sample.choices.size() == 3) {
      ++found;
      hunt::Sample small = hunt::shrink(sample, hasIdentity);
      EXPECT_TRUE(hasIdentity(small));
      EXPECT_EQ(small.choices.size(), 2U) << small.text;
      EXPECT_FALSE(StringRef(small.text).contains('?')) << small.text;
    }
}

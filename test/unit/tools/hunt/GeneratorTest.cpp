#include "tools/hunt/Generator.h"
#include "validator/input/Sources.h"

#include <gtest/gtest.h>

using namespace tosatv;
using llvm::StringRef;

TEST(Generator, MakesEachOpAndOnlyValidPrograms) {
  Sources sources;
  Random random(1);
  for (const hunt::Generator::Choice &choice : hunt::Generator().choices) {
    hunt::Generator generator(choice.maker->name.str());
    for (int i = 0; i < 30; ++i) {
      std::string text = generator.generate(random).text;
      EXPECT_TRUE(StringRef(text).contains(choice.maker->name)) << text;
      Parsed parsed = sources.tryParse({"sample", text});
      EXPECT_TRUE(parsed.module) << parsed.diagnostics[0].message << "\n"
                                 << text;
    }
  }
}

TEST(Generator, DependsOnlyOnTheSeed) {
  auto textFor = [](uint64_t seed) {
    Random random(seed);
    return hunt::Generator().generate(random).text;
  };
  EXPECT_EQ(textFor(5), textFor(5));
  EXPECT_NE(textFor(5), textFor(6));
}

TEST(Generator, TurnsToTheOpsThatThePassesReactTo) {
  hunt::Generator generator;
  Random random(2);
  auto countPads = [&] {
    int count = 0;
    for (int i = 0; i < 2000; ++i) {
      hunt::Sample sample = generator.generate(random);
      bool pads = StringRef(sample.text).contains("tensor.pad");
      generator.learn(sample, pads);
      count += pads;
    }
    return count;
  };
  countPads();
  EXPECT_GT(countPads(), 500);
}

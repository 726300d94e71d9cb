#include "tools/check/Outline.h"
#include "tools/gate/Baseline.h"
#include "tools/gate/RunLines.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <random>

using namespace tosatv;
using llvm::StringRef;
using Strings = std::vector<std::string>;

/// Each run as its flags, or as "!" and its problem.
static Strings runsIn(StringRef text) {
  Strings runs;
  for (const RunLine &run : readRunLines(text))
    runs.push_back(run.problem.empty() ? llvm::join(run.flags, "|")
                                       : "!" + run.problem);
  return runs;
}

TEST(RunLines, KeepOnlyPasses) {
  EXPECT_EQ(
      runsIn("// RUN: mlir-opt -split-input-file %s -cse -o -| FileCheck %s"),
      Strings{"--cse"});
  EXPECT_EQ(runsIn("// RUN: mlir-opt < %s --a=\"x=1 y=2\" -o %t -verify-each "
                   "2>&1 > %t.b"),
            Strings{"--a=x=1 y=2"});
  EXPECT_EQ(runsIn("// RUN: my-opt %s \\\r\n// RUN:  -pass-pipeline "
                   "'builtin.module(cse)'"),
            Strings{"--pass-pipeline=builtin.module(cse)"});
  EXPECT_EQ(runsIn("// RUN: mlir-opt %s -a | mlir-opt -b && mlir-opt %s -c"),
            (Strings{"--a|--b", "--c"}));
}

TEST(RunLines, IgnoreWhatRunsNoPass) {
  EXPECT_EQ(
      runsIn(
          "// RUN: mlir-opt %s --mlir-print-op-generic | mlir-opt\n"
          "// RUN: not mlir-opt %s -cse\n// RUN: touch x\n// mlir-opt %s -cse"),
      Strings{});
}

TEST(RunLines, SayWhatTheyCannotFollow) {
  EXPECT_EQ(runsIn("// RUN: mlir-opt %s -a='b"),
            Strings{"!a quote is not closed"});
  EXPECT_EQ(runsIn("// RUN: mlir-opt %s -a \\"),
            Strings{"!it ends in a backslash"});
  EXPECT_EQ(runsIn("// RUN: mlir-opt %s -a=%p/x"),
            Strings{"!it uses a lit substitution"});
  EXPECT_EQ(runsIn("// RUN: %{compile} | FileCheck %s"),
            Strings{"!it uses a lit substitution"});
  EXPECT_EQ(runsIn("// RUN: mlir-opt %t -a"),
            Strings{"!it does not read the test file"});
  EXPECT_EQ(runsIn("// RUN: mlir-opt %s -a @more"),
            Strings{"!'@more' is neither the test nor a flag"});
}

static Baseline awkwardBaseline() {
  return {{"#a.mlir", "f\tg\n\\\xFF", "--p=\"x y\"", "refuted", "01", "02"},
          {"b.mlir", "", "--cse", "pass-failed", "03", ""}};
}

TEST(Baseline, KeepsAnyName) {
  EXPECT_TRUE(llvm::cantFail(parseBaseline(printBaseline(awkwardBaseline()))) ==
              awkwardBaseline());
}

TEST(Baseline, LocatesErrors) {
  auto errorIn = [](StringRef text) {
    return llvm::toString(parseBaseline(text).takeError());
  };
  EXPECT_TRUE(errorIn("").starts_with("1: not a baseline"));
  EXPECT_TRUE(errorIn("tosa-tv baseline 2\n")
                  .starts_with("1: this is a baseline of version 2"));
  EXPECT_TRUE(errorIn("tosa-tv baseline 1\r\n\na\tb\n")
                  .starts_with("3: expected 6 fields"));
  EXPECT_TRUE(errorIn("tosa-tv baseline 1\n\\x\t\t\t\t\t")
                  .starts_with("2: a backslash"));
}

constexpr llvm::StringLiteral threeFunctions =
    R"(#map = affine_map<(d0) -> (d0)>
func.func private @declared(i32) -> i32
func.func private @helper(%x: i32)
    -> i32 {
  return %x : i32 // }
}
func.func @"a\22b"(%x: i32) -> i32 attributes {s = "}", m = #map} {
  %0 = call @helper(%x) : (i32) -> i32
  return %0 : i32
}
func.func @other() { return }
)";

TEST(Outline, IsolatesAFunctionWithItsCallees) {
  Outline outline(threeFunctions);
  EXPECT_EQ(outline.entries(), (Strings{"a\"b", "other"}));
  EXPECT_EQ(outline.find("inner::other")->linesBefore, 10U);
  std::string text = outline.isolate("a\"b");
  EXPECT_EQ(StringRef(text).count('\n'), threeFunctions.count('\n'));
  EXPECT_TRUE(StringRef(text).contains("private @helper"));
  EXPECT_FALSE(StringRef(text).contains("@other") ||
               StringRef(text).contains("@declared"));
}

TEST(Outline, DigestsOnlyWhatAFunctionUses) {
  auto changes = [](const std::string &from, const std::string &to) {
    std::string text = threeFunctions.str();
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos;
         at += to.size())
      text.replace(at, from.size(), to);
    return Outline(text).digest("a\"b") !=
           Outline(threeFunctions).digest("a\"b");
  };
  EXPECT_FALSE(changes("%0", "%17"));
  EXPECT_FALSE(changes("#map", "#map3"));
  EXPECT_FALSE(changes("@other", "@another"));
  EXPECT_TRUE(changes("return %0", "return %x"));
  EXPECT_TRUE(changes("(d0)>", "(0)>"));
  EXPECT_TRUE(changes("    -> i32", "    -> i64"));
}

TEST(Outline, HashesTheSymbolsThatAFunctionUses) {
  auto digest = [](const std::string &symbol) {
    return Outline(symbol + R"(
"func.func"() <{sym_name = "f"}> ({
  %0 = "use"() <{name = @"caf\C3\A9"}> : () -> i32
}) : () -> ()
)")
        .digest("f");
  };
  std::string head = R"("symbol"() <{sym_name = "caf\C3\A9"}>)";
  EXPECT_NE(digest(head + " {value = 1}"), digest(head + " {value = 2}"));
  EXPECT_NE(digest(head + " ({\n one\n})"), digest(head + " ({\n two\n})"));
}

TEST(Outline, AgreesOnlyOnAllThatAFunctionDependsOn) {
  std::string text = R"("builtin.module"() <{sym_name = "open"}> ({
"symbol"() <{sym_name = "table", fill = @filler}> : () -> ()
"func.func"() <{sym_name = "filler"}> ({
  %0 = "one"() : () -> i32
}) : () -> ()
"func.func"() <{sym_name = "f"}> ({
  %1 = "use"() <{name = @table}> : () -> i32
}) : () -> ()
}) : () -> ()
"func.func"() <{sym_name = "f"}> ({
  %2 = "other"() : () -> i32
}) : () -> ()
)";
  auto survives = [&](const std::string &from, const std::string &to) {
    std::string edited = text;
    edited.replace(edited.find(from), from.size(), to);
    return Outline(text).agreesWith(Outline(edited), "f", 0);
  };
  EXPECT_TRUE(survives("%1", "%7"));
  EXPECT_TRUE(survives("other", "another"));
  EXPECT_FALSE(survives("use", "abuse"));
  EXPECT_FALSE(survives("one", "two"));
  EXPECT_FALSE(survives("\"open\"", R"("open", sym_visibility = "private")"));
}

static std::string mutate(std::string text, std::mt19937 &random) {
  constexpr llvm::StringLiteral special = "\\\"'|&;<>%#@{}()\t\n\r -=/\xFF";
  for (unsigned edits = 1 + random() % 4; edits > 0; --edits) {
    size_t at = random() % (text.size() + 1);
    text.replace(at, random() % 8 == 0 ? text.size() : random() % 3,
                 random() % 2, special[random() % special.size()]);
  }
  return text;
}

TEST(Readers, SurviveMutatedText) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  int baselinesRead = 0;
  for (int i = 0; i < 20000; ++i) {
    std::string text = mutate("// RUN: mlir-opt %s -a=\"b c\" \\\n// RUN: -o - "
                              "2>&1 | mlir-opt -p 'd' > %t\n",
                              random);
    for (const RunLine &run : readRunLines(text))
      for (const std::string &flag : run.flags)
        ASSERT_TRUE(flag.starts_with("--")) << text;

    text = mutate(printBaseline(awkwardBaseline()), random);
    if (llvm::Expected<Baseline> baseline = parseBaseline(text)) {
      ++baselinesRead;
      ASSERT_TRUE(llvm::cantFail(parseBaseline(printBaseline(*baseline))) ==
                  *baseline)
          << text;
    } else {
      ASSERT_TRUE(llvm::isDigit(llvm::toString(baseline.takeError())[0]))
          << text;
    }

    text = mutate(threeFunctions.str(), random);
    Outline outline(text);
    for (const std::string &name : outline.entries()) {
      ASSERT_EQ(StringRef(outline.isolate(name)).count('\n'),
                StringRef(text).count('\n'))
          << text;
      ASSERT_EQ(outline.digest(name).size(), 16U);
    }
  }
  EXPECT_GT(baselinesRead, 1000);
}

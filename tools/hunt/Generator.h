// Makes small functions, and learns which ops the passes react to.
#pragma once

#include "tools/hunt/OpMakers.h"

namespace tosatv::hunt {

struct Sample {
  /// One function, called `f`.
  std::string text;
  /// The ops that were chosen for it, as places in `Generator::choices`.
  std::vector<size_t> chain;
};

class Generator {
public:
  /// Each program has one of `aims`, if there are any. An aim is an op or a
  /// dialect, and a TOSA op needs no "tosa.". Throws at one that it cannot
  /// make.
  explicit Generator(llvm::ArrayRef<std::string> aims = {});

  /// A chain of one to four ops.
  Sample generate(Random &random) const;
  /// `interest` is from 0 to 1.
  void learn(const Sample &sample, double interest);
  /// Whether a program, in the generic form, has one of the aims.
  bool isOnTarget(llvm::StringRef text) const;

  struct Choice {
    const OpMaker *maker;
    Family family;
    bool isAim = false;
    double tries = 0, interest = 0;
  };
  std::vector<Choice> choices;

private:
  size_t choose(Random &random,
                llvm::function_ref<bool(const Choice &)> isAllowed) const;
  size_t chooseAfter(Random &random, const Choice &last) const;
  std::optional<std::string> build(llvm::ArrayRef<size_t> chain,
                                   uint64_t seed) const;

  bool hasAims = false;
};

} // namespace tosatv::hunt

// Gives the translator the variables and the guard of an instance.
#pragma once

#include "semantics/translate/Variables.h"
#include "tools/rule/Meaning.h"
#include "validator/pair/Functions.h"

namespace tosatv::rule {

using Guard = std::vector<Clause>;

class RuleVariables : public Variables {
public:
  RuleVariables(const Instance &instance, Guard guard)
      : instance(instance), guard(std::move(guard)) {}

  std::optional<Terms> entriesOf(Translator &b,
                                 llvm::StringRef name) const override;
  void finish(Translator &b) const override;

  /// They refer to this object.
  FunctionPair functions() const;

  /// Makes `@tgt` undefined, so that a refutation is an input that the guard
  /// admits.
  bool isProbe = false;
  /// Lets a `RuleError` out. Otherwise the instance is only unsupported, since
  /// a clause need not make sense where another keeps the instance out.
  bool isStrict = false;
  /// Called at the end of `@src`.
  std::function<void(Meaning &)> observe = nullptr;

private:
  void requireGuard(Translator &b) const;

  const Instance &instance;
  Guard guard;
};

} // namespace tosatv::rule

// What each family of rules works with.
#pragma once

#include "validator/normal/StepLog.h"

namespace tosatv {

class Simplifier;

/// A rule takes operands in normal form. It gives a result in normal form
/// through `by`, or a null term if it does not apply.
class RuleFamily {
public:
  RuleFamily(Simplifier &context, StepLog &log) : context(context), log(log) {}

protected:
  template <typename Result> Result by(Rewrite rule, Result result) {
    return log.by(rule, result);
  }

  Simplifier &context;
  StepLog &log;
};

} // namespace tosatv

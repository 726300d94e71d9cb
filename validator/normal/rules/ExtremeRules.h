// Rules for `Min` and `Max`, which integers and floats share.
#pragma once

#include "validator/normal/RuleFamily.h"

namespace tosatv {

class ExtremeRules : RuleFamily {
public:
  using RuleFamily::RuleFamily;

  Term simplify(Op op, Term a, Term b);
};

} // namespace tosatv

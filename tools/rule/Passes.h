// Runs a pass on instances of a rule, to see whether its C++ has the rule's
// guard.
#pragma once

#include "tools/check/Checker.h"
#include "tools/rule/Concrete.h"
#include "tools/rule/Judge.h"

namespace tosatv::rule {

struct PassTrial {
  struct Count {
    int64_t tried = 0, rewritten = 0;
    /// The first instance at which the pass does not do as the guard says.
    std::string surprise;
  };
  struct Fault {
    Concrete instance;
    /// Empty if that depends on the input.
    std::optional<bool> isAdmitted;
    Finding finding;
  };

  Count inside, outside;
  /// The instances that the pass gets wrong.
  std::vector<Fault> faults;
};

PassTrial tryPasses(Judge &judge, const Guard &guard, Checker &checker,
                    const Passes &passes);

} // namespace tosatv::rule

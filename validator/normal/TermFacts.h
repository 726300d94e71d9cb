// What can be read off the structure of a term, computed once for each.
#pragma once

#include "semantics/term/Term.h"

namespace tosatv {

class TermFacts {
public:
  struct Info {
    /// A hash of the set of tensor inputs under the term.
    uint64_t inputs = 0;
    /// How often, as a tree, it reads a tensor that is no input or constant.
    uint64_t numComputedReads = 0;
    /// How many loops lie one after another under it.
    unsigned loopDepth = 0;
    /// The size as a tree, up to a limit, without what lies in named maps.
    unsigned weight = 1;
    /// How deeply binders with free variables nest.
    uint16_t level = 0;
    /// Whether it is made of indices alone, and reads no data.
    bool indexOnly = true;
    /// Whether it mentions no symbol and nothing opaque.
    bool inputFree = true;
    /// Whether a loop in it, or around it, carries a tensor that it uses.
    bool hasLoopTensor = false;
  };

  /// All the terms must be of one context.
  Info of(Term term);

private:
  Info compute(Term term);

  /// By the id of the term.
  std::vector<std::optional<Info>> known;
};

} // namespace tosatv

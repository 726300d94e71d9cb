#include "validator/normal/StepLog.h"

#include <stdexcept>

namespace tosatv {

void StepLog::record(size_t start, Term from, Term to, Interval values) {
  if (from != to) {
    if (fired.size() == start)
      throw std::logic_error("a rewrite has no name");
    journal.add({{fired.begin() + start, fired.end()}, from, to, values});
  }
  discard(start);
}

} // namespace tosatv

// How old a file's syntax is.
#pragma once

#include <algorithm>
#include <string>

namespace tosatv {

class Age {
public:
  /// Records a form that no MLIR release after `last` writes.
  void saw(unsigned last) { release = std::min(release, last); }
  bool isOld() const { return release < current; }
  bool isAtMost(unsigned last) const { return release <= last; }
  /// As in "MLIR 19 or older".
  std::string describe() const {
    return "MLIR " + std::to_string(release) + " or older";
  }

  static constexpr unsigned current = 22;

private:
  unsigned release = current;
};

} // namespace tosatv

// How old a file's syntax is.
#pragma once

#include <algorithm>
#include <string>

namespace tosatv {

class Age {
public:
  /// Records a form that no MLIR release after `last` writes.
  void saw(unsigned last) { release = std::min(release, last); }
  /// Records a form that only LLVM's main branch writes.
  void sawMain() { release = current + 1; }
  bool isMain() const { return release > current; }
  bool isOld() const { return release < current; }
  bool isAtMost(unsigned last) const { return release <= last; }
  /// As in "MLIR 19 or older".
  std::string describe() const {
    return isMain() ? "LLVM's main branch"
                    : "MLIR " + std::to_string(release) + " or older";
  }

  static constexpr unsigned current = 22;

private:
  unsigned release = current;
};

} // namespace tosatv

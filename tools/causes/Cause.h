// Sorts failures by what is at fault.
#pragma once

#include "tools/check/Finding.h"

namespace tosatv {

/// Whether the passes went wrong, and did not just refuse their input.
bool isFault(const Finding &finding);

/// The same for failures that one fix is likely to mend.
struct Cause {
  static Cause of(const Finding &failure);
  /// The worst comes first.
  auto operator<=>(const Cause &) const = default;

  /// As in "wrong-result: fold tosa.add (shape)".
  std::string key() const { return kind + ": " + fault; }

  int rank = 0;
  /// The severity of a refutation, or else the outcome.
  std::string kind;
  /// The pattern, folder or pass, and what tells this fault from its others.
  std::string fault;
};

/// The failures of one cause.
struct Group {
  Cause cause;
  int64_t count = 0;
  /// The smallest of those that say the most.
  const Finding *example = nullptr;
  /// Where to find that.
  std::string place;
  /// If they are at hand.
  std::vector<const Finding *> members = {};
};

/// As in "a.mlir:3".
std::string placeOf(const Finding &finding);
/// The worst comes first.
std::vector<Group> groupByCause(llvm::ArrayRef<const Finding *> failures);
/// A line for each.
void printGroups(llvm::raw_ostream &out, llvm::ArrayRef<Group> groups);
llvm::json::Value toJSON(const Group &group);

/// For a file or a folder, and different for each cause.
std::string fileNameOf(const Finding &failure);

} // namespace tosatv

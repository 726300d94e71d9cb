// A text with edits, which can tell where each of its places came from.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace tosatv {

/// Both count from 1.
struct Place {
  size_t line = 1, column = 1;
  auto operator<=>(const Place &) const = default;
};

class EditedText {
public:
  /// `original` must outlive this.
  explicit EditedText(llvm::StringRef original) : original(original) {}

  /// Replaces a slice of the original, which comes after all earlier ones.
  void replace(llvm::StringRef slice, const llvm::Twine &replacement);
  void insert(const char *position, const llvm::Twine &addition) {
    replace({position, 0}, addition);
  }
  /// Ends the editing.
  void finish();

  const std::string &text() const { return edited; }
  /// All of a replacement comes from the start of what it replaced.
  Place originOf(Place place) const;

private:
  struct Edit {
    size_t oldBegin, oldEnd, newBegin, newEnd;
  };

  llvm::StringRef original;
  std::string edited;
  std::vector<Edit> edits{{0, 0, 0, 0}};
  std::vector<size_t> oldLines, newLines;
};

} // namespace tosatv

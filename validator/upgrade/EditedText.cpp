#include "validator/upgrade/EditedText.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace tosatv {

void EditedText::replace(StringRef slice, const llvm::Twine &replacement) {
  size_t begin = slice.begin() - original.begin();
  assert(begin >= edits.back().oldEnd && "edits must be in order");
  edited += original.slice(edits.back().oldEnd, begin);
  size_t newBegin = edited.size();
  edited += replacement.str();
  edits.push_back({begin, begin + slice.size(), newBegin, edited.size()});
}

static std::vector<size_t> startsOfLines(StringRef text) {
  std::vector<size_t> starts{0};
  for (size_t i = text.find('\n'); i != StringRef::npos;
       i = text.find('\n', i + 1))
    starts.push_back(i + 1);
  return starts;
}

void EditedText::finish() {
  edited += original.substr(edits.back().oldEnd);
  oldLines = startsOfLines(original);
  newLines = startsOfLines(edited);
}

Place EditedText::originOf(Place place) const {
  if (place.line == 0 || place.line > newLines.size() || place.column == 0)
    return place;
  size_t offset = newLines[place.line - 1] + place.column - 1;
  const Edit &edit = *std::prev(llvm::partition_point(
      edits, [&](const Edit &each) { return each.newBegin <= offset; }));
  offset = offset < edit.newEnd ? edit.oldBegin
                                : edit.oldEnd + (offset - edit.newEnd);
  size_t line = llvm::upper_bound(oldLines, offset) - oldLines.begin();
  return {line, offset - oldLines[line - 1] + 1};
}

} // namespace tosatv

// Keeps text from the input from forging lines of a log.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace tosatv {

/// `text` on one line: control characters, apart from tabs, are written as in
/// "\0A". So is the first colon of a leading "::", which CI takes for an order.
std::string printable(llvm::StringRef text);

/// The same for a message of several lines. Each but the first is marked as
/// a quotation.
std::string printableLines(llvm::StringRef text);

} // namespace tosatv

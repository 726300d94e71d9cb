// Edits the text of LLVM's main branch so that MLIR 22 parses it. Each op stays
// the op that it is.
#pragma once

#include "validator/upgrade/Respell.h"

namespace tosatv {

/// Gives nothing if the text has no form that only the main branch has.
std::optional<Respelled> respellMain(llvm::StringRef text);

} // namespace tosatv

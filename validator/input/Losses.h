// Finds what MLIR's parser accepted and yet did not keep.
#pragma once

#include "mlir/AsmParser/AsmParserState.h"

namespace tosatv {

/// The first attribute in `text` that a registered op dropped: a property that
/// it does not have, or an attribute of its own that is of the wrong kind.
/// `state` is that of the parse of `text`, whose ops must not have been edited.
std::optional<std::pair<mlir::Location, std::string>>
findDroppedAttribute(llvm::StringRef text, const mlir::AsmParserState &state);

} // namespace tosatv

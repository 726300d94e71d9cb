// The reports of a gate.
#pragma once

#include "tools/gate/Gate.h"

namespace tosatv {

void writeSummary(llvm::raw_ostream &out, const Gate &gate);
void writeJson(llvm::raw_ostream &out, const Gate &gate);
void writeJUnit(llvm::raw_ostream &out, const Gate &gate);
void writeSarif(llvm::raw_ostream &out, const Gate &gate);
void writeMarkdown(llvm::raw_ostream &out, const Gate &gate);

} // namespace tosatv

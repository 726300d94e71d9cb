// Every op that has semantics.
#pragma once

#include "semantics/translate/OpTable.h"

namespace tosatv {

const OpTable &allOps();

} // namespace tosatv

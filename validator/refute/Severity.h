// Says how much a difference matters. No verdict rests on this.
#pragma once

#include "validator/refute/Replay.h"

namespace tosatv {

/// The worst that a difference between these two elements can be.
Severity worstSeverityOf(Sort sort, Datum before, Datum after);

/// Of a difference that `replay` has confirmed.
Severity severityOf(const Pair &pair, const Replay &replay,
                    const Difference &difference);

} // namespace tosatv

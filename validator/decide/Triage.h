// Tells a maintainer whether a failure is pedantry or a wrong result.
#pragma once

#include "validator/decide/Strategy.h"
#include "validator/refute/Search.h"

namespace tosatv {

/// One knob at one of its values.
struct Setting {
  Knob knob;
  bool value;

  /// As `--reading` takes it.
  std::string text() const {
    return (infoOf(knob).name + "=" + infoOf(knob).values[value]).str();
  }
};

/// Each value of each knob that can bear on a result.
std::vector<Setting> settingsFor(const FunctionResult &result);
/// Whether pinning `setting` leaves `reading` as it is.
bool isAlreadySet(const Reading &reading, Setting setting);

/// Whether it makes sense to try arithmetic=real on a failure.
bool mayHoldOverReals(const Reading &reading, const FunctionResult &result);

/// How far apart two finite floats of a witness are, if that is not far.
std::string describeDistance(const Pair &pair, const Witness &witness);

/// Decides again with each knob changed, and adds what it finds to `result`.
/// For a large function, it tries only the knobs that are likely to excuse it.
void triage(
    FunctionResult &result, const Reading &reading, Budget budget,
    function_ref<FunctionResult(Reading, ArrayRef<Stage>, Work)> decide);

} // namespace tosatv

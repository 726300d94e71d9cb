#include "validator/decide/Triage.h"

#include "semantics/term/Arithmetic.h"
#include "validator/decide/Messages.h"
#include "validator/support/Limits.h"

#include "llvm/ADT/StringSwitch.h"

#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tosatv {

std::vector<Setting> settingsFor(const FunctionResult &result) {
  std::vector<Setting> settings;
  for (const KnobInfo &knob : allKnobs())
    if (llvm::is_contained(result.knobs, knob.name))
      settings.insert(settings.end(), {{knob.knob, false}, {knob.knob, true}});
  return settings;
}

bool isAlreadySet(const Reading &reading, Setting setting) {
  return reading[setting.knob] ==
         (setting.value ? Permitted::Second : Permitted::First);
}

bool mayHoldOverReals(const Reading &reading, const FunctionResult &result) {
  // Each function that has a float depends on this knob.
  return !reading.has(Knob::RealArithmetic) && !reading.tolerance &&
         llvm::is_contained(result.knobs, infoOf(Knob::NoSpecialValues).name);
}

/// An error in ULP that the specification permits for an op on every input.
static uint64_t permittedError(llvm::StringRef op, Sort sort) {
  // RESIZE may be off by about 1/170 of its largest input.
  int spareBits =
      static_cast<int>(llvm::APFloat::semanticsPrecision(sort.semantics())) - 9;
  return llvm::StringSwitch<uint64_t>(op)
      .Cases({"tosa.avg_pool2d", "tosa.conv2d", "tosa.conv3d",
              "tosa.depthwise_conv2d", "tosa.fft2d", "tosa.matmul",
              "tosa.reciprocal", "tosa.reduce_product", "tosa.reduce_sum",
              "tosa.rfft2d", "tosa.transpose_conv2d"},
             1)
      .Case("tosa.rsqrt", 2)
      .Case("tosa.erf", 5)
      .Case("tosa.resize", spareBits >= 0 ? uint64_t(1) << spareBits : 0)
      .Default(0);
}

std::string describeDistance(const Pair &pair, const Witness &witness) {
  const Difference &difference = witness.difference;
  if (difference.kind != Mismatch::Value)
    return "";
  const Output &output = pair.before.outputs[difference.output];
  Sort sort = output.value.element();
  auto [low, high] = std::minmax(difference.before.bits, difference.after.bits);
  // Patterns of one sign count up in steps of one ULP.
  constexpr uint64_t maxClose = 16;
  if (!sort.isFloat() || high - low > maxClose ||
      !std::isfinite(toDouble(sort, low) - toDouble(sort, high)) ||
      (low ^ high) & sort.signBit())
    return "";
  std::string text =
      fmt::format("on this input it differs by {} ULP", high - low);
  mlir::Operation *op = output.source ? output.source.getDefiningOp() : nullptr;
  if (op && high - low <= permittedError(op->getName().getStringRef(), sort))
    text += fmt::format(", within the specification's error bound for {}",
                        op->getName().getStringRef().str());
  return text;
}

namespace {

/// What is known of the other readings so far.
struct Excuses {
  std::string describe(const FunctionResult &result) const;

  std::vector<std::string> proved, outOfWork;
  bool allRefuted = true;
};

} // namespace

std::string Excuses::describe(const FunctionResult &result) const {
  std::vector<std::string> parts;
  std::vector<std::string> all = proved;
  if (result.holdsOverReals == true)
    all.push_back(Setting{Knob::RealArithmetic, true}.text());
  if (!all.empty())
    parts.push_back(
        fmt::format("holds under {}", fmt::join(all, ", or under ")));
  if (!result.triage.empty())
    parts.push_back(result.triage);
  if (!outOfWork.empty())
    parts.push_back(fmt::format("triage ran out of work for {}",
                                fmt::join(outOfWork, ", ")));
  if (parts.empty() && result.verdict == Verdict::Refuted)
    parts.emplace_back(allRefuted ? "no other value of any one knob excuses it"
                                  : "no reading was found that excuses it");
  return fmt::format("{}", fmt::join(parts, "; "));
}

/// Leaving out some inputs cannot excuse a witness that is none of them. Its
/// severity may have missed a special value that only decides a branch.
static bool mayExcuse(Setting setting, const FunctionResult &result) {
  if (!result.severity || !setting.value || !narrowsInputs(setting.knob))
    return true;
  return setting.knob == Knob::NarrowIndices
             ? result.severity == Severity::HugeIndex
             : result.severity <= Severity::SpecialValues;
}

/// All but two knobs decide only a rounding, a special value, or whether a run
/// is defined.
static bool isLikelyExcuse(Setting setting, const FunctionResult &result) {
  return result.severity != Severity::WrongResult || !result.counterexample ||
         result.counterexample->kind != Mismatch::Value ||
         setting.knob == Knob::LiteralUnsignedRescale ||
         setting.knob == Knob::QuantizeToNearest;
}

void triage(
    FunctionResult &result, const Reading &reading, Budget budget,
    function_ref<FunctionResult(Reading, ArrayRef<Stage>, Work)> decide) {
  std::vector<Setting> settings = settingsFor(result);
  llvm::erase_if(settings, [&](Setting setting) {
    return isAlreadySet(reading, setting) || !mayExcuse(setting, result) ||
           (reading.has(Knob::RealArithmetic) &&
            (isAboutRounding(setting.knob) ||
             setting.knob == Knob::IgnoreZeroSign ||
             setting.knob == Knob::NoSpecialValues));
  });
  Excuses excuses;
  excuses.allRefuted =
      !result.isLarge || std::erase_if(settings, [&](Setting setting) {
                           return !isLikelyExcuse(setting, result);
                         }) == 0;
  // Gives false if the work ran out.
  auto attempt = [&](Setting setting, ArrayRef<Stage> stages, double share) {
    FunctionResult soFar = result;
    if (!excuses.proved.empty() || result.holdsOverReals == true)
      soFar.triage = excuses.describe(result);
    sendInterim(soFar, "triage was trying " + setting.text());

    Reading other = reading;
    other.pin(setting.knob, setting.value);
    FunctionResult again;
    again.lacksWork = true;
    if (!budget.isSpent())
      again = decide(other, stages, budget.share(std::min(1.0, share)));
    excuses.allRefuted &= again.verdict == Verdict::Refuted;
    if (again.verdict == Verdict::Proved && !again.vacuous) {
      excuses.proved.push_back(setting.text());
      if (setting.knob == Knob::NoSpecialValues &&
          result.severity == Severity::WrongResult)
        result.severity = Severity::SpecialValues;
    }
    return again.verdict != Verdict::Unknown || !again.lacksWork;
  };

  auto tryReals = [&, forReals = budget.share(limits::realExcuseShare)] {
    if (result.holdsOverReals || !mayHoldOverReals(reading, result))
      return;
    Reading real = reading;
    real.pin(Knob::RealArithmetic, true);
    FunctionResult again = decide(real, realExcuseStrategy(), forReals);
    result.holdsOverReals = again.verdict == Verdict::Proved && !again.vacuous;
  };

  if (result.verdict == Verdict::Unknown)
    tryReals();
  // Most settings need far less than an even share, so each may have more.
  std::vector<Setting> open;
  for (auto [number, setting] : llvm::enumerate(settings))
    if (!attempt(setting, quickStrategy(),
                 3.0 / static_cast<double>(settings.size() - number + 1)))
      open.push_back(setting);
  // One excuse is enough. Without any, the open settings share what is left.
  for (auto [number, setting] : llvm::enumerate(open))
    if (!excuses.proved.empty() || result.holdsOverReals == true ||
        !attempt(setting, retryStrategy(),
                 1.0 / static_cast<double>(open.size() - number)))
      excuses.outOfWork.push_back(setting.text());
  // An overflow that no knob excuses may still come of a right formula.
  if (result.severity == Severity::SpecialValues && excuses.proved.empty() &&
      !result.isLarge)
    tryReals();
  result.triage = excuses.describe(result);
}

} // namespace tosatv

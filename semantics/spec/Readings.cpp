#include "semantics/spec/Readings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tosatv {

llvm::ArrayRef<KnobInfo> allKnobs() {
  using enum Permitted;
  static constexpr std::array<KnobInfo, numKnobs> knobs{{
      {Knob::IgnoreZeroSign,
       "signed-zero",
       {"observed", "ignored"},
       {First, First, First, First},
       "Supported Number Formats",
       "Do -0.0 and +0.0 differ as results?"},
      {Knob::MultiplyPadding,
       "conv-padding",
       {"skip", "multiply"},
       {Either, First, Second, Either},
       "CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D, RFFT2D",
       "Is a weight that lies over padding multiplied by zero?"},
      {Knob::SkipStrideGaps,
       "conv-stride-gaps",
       {"padding", "skip"},
       {First, First, Second, First},
       "TRANSPOSE_CONV2D",
       "Do the gaps that a stride leaves between inputs count as padding?"},
      {Knob::BiasFirst,
       "conv-bias",
       {"last", "first"},
       {Either, First, Either, Either},
       "CONV2D, CONV3D, DEPTHWISE_CONV2D, TRANSPOSE_CONV2D",
       "Is the bias added to the sum, or does the sum start from it?"},
      {Knob::AnyOrder,
       "accumulation-order",
       {"sequential", "any"},
       {First, First, First, First},
       "Dot Product Accuracy Requirements",
       "May a float sum be regrouped?"},
      {Knob::NoSumInit,
       "sum-init",
       {"+0", "none"},
       {First, First, First, First},
       "REDUCE_SUM, MATMUL, AVG_POOL2D, the convolutions",
       "Does a float sum start from +0.0, or from its first term?"},
      {Knob::FiniteMinMaxInit,
       "minmax-init",
       {"infinite", "finite"},
       {First, First, Second, First},
       "REDUCE_MAX, REDUCE_MIN, MAX_POOL2D, ARGMAX",
       "Does a float maximum start from -inf, or from the lowest finite "
       "value?"},
      {Knob::OrderedZeros,
       "minmax-zero",
       {"pseudocode", "ordered"},
       {Either, First, Second, Either},
       "MAXIMUM, MINIMUM, CLAMP, REDUCE_MAX, REDUCE_MIN, MAX_POOL2D",
       "Which zero is the greater of -0.0 and +0.0?"},
      {Knob::FlushSubnormals,
       "subnormals",
       {"keep", "flush"},
       {First, First, First, First},
       "Supported Number Formats",
       "Does float arithmetic flush subnormals to zero?"},
      {Knob::NarrowTowardZero,
       "cast-narrowing",
       {"nearest", "toward-zero"},
       {First, First, First, First},
       "CAST",
       "How does a cast between floats round?"},
      {Knob::CastNaNToAnything,
       "cast-nan",
       {"unpredictable", "any-value"},
       {First, Second, Second, First},
       "CAST",
       "Does a NaN cast to an integer spoil the run, or only its element?"},
      {Knob::AverageByReciprocal,
       "avg-pool-divide",
       {"divide", "reciprocal"},
       {First, First, First, First},
       "AVG_POOL2D",
       "Is a float sum divided by the count, or multiplied by 1 / count?"},
      {Knob::NegateBySubtracting,
       "negate-zero",
       {"flip", "subtract"},
       {First, Second, First, First},
       "NEGATE",
       "Is the negation of +0.0 a flipped sign, or 0.0 - 0.0?"},
      {Knob::TotalPow,
       "pow-domain",
       {"require", "total"},
       {First, Second, Second, First},
       "POW",
       "Is a power defined for negative bases, infinities and NaN?"},
      {Knob::LiteralUnsignedRescale,
       "rescale-unsigned",
       {"clamp", "literal"},
       {First, First, First, First},
       "RESCALE",
       "Does a negative result become 0 in an unsigned output, or its "
       "maximum?"},
      {Knob::WrapOnOverflow,
       "int-overflow",
       {"unpredictable", "wrap"},
       {First, First, Second, First},
       "ADD, SUB, ABS, NEGATE, every integer sum",
       "Is integer overflow undefined, or does it wrap?"},
      {Knob::NoSpecialValues,
       "special-values",
       {"observed", "absent"},
       {First, First, First, First},
       "Supported Number Formats",
       "Do runs count in which an input or a value of `before` is infinite or "
       "NaN?"},
      {Knob::NarrowIndices,
       "index-range",
       {"64", "32"},
       {First, First, First, First},
       "Levels",
       "How many bits may an index input, or the size of an input, need?"},
      {Knob::CompareZerosAnyhow,
       "compare-zero",
       {"equal", "any"},
       {First, First, First, Second},
       "EQUAL, GREATER, GREATER_EQUAL",
       "Must -0.0 compare equal to +0.0, or may it be the lesser?"},
      {Knob::ExtraPrecision,
       "extra-precision",
       {"no", "yes"},
       {First, First, First, First},
       "Operator Sequence Precision Requirement",
       "May a float result keep more digits than its type has, for the next "
       "op?"},
      {Knob::QuantizeToNearest,
       "qcast-rounding",
       {"toward-zero", "nearest"},
       {Either, Either, First, Either},
       "quant.qcast",
       "How does a scaled value become a stored integer?"},
      {Knob::FuseContraction,
       "contract-products",
       {"rounded", "fused"},
       {First, First, First, First},
       "vector.contract",
       "Is a product rounded before it is added?"},
      {Knob::RealArithmetic,
       "arithmetic",
       {"ieee", "real"},
       {First, First, First, First},
       "Supported Number Formats",
       "Do float ops round, or are floats real numbers?"},
  }};
  return knobs;
}

std::string KnobInfo::describe(Permitted which) const {
  if (which == Permitted::Either)
    return llvm::join(values, " or ");
  return values[which == Permitted::Second].str();
}

Reading::Reading(Spec spec) {
  for (auto [value, info] : llvm::zip_equal(permitted, allKnobs()))
    value = info.permitted[static_cast<size_t>(spec)];
}

llvm::Expected<Reading> Reading::parse(llvm::StringRef spec,
                                       llvm::ArrayRef<std::string> pins) {
  const auto *name = llvm::find(specNames, spec);
  if (name == specNames.end())
    return llvm::createStringError("unknown spec '" + spec + "'; use " +
                                   llvm::join(specNames, ", "));
  Reading reading(static_cast<Spec>(name - specNames.begin()));
  for (const std::string &setting : pins)
    if (llvm::Error error = reading.pin(setting))
      return error;
  return reading;
}

void Reading::pin(Knob knob, bool second) {
  permitted[static_cast<size_t>(knob)] =
      second ? Permitted::Second : Permitted::First;
  areGapsPinned |= knob == Knob::SkipStrideGaps;
  if (knob == Knob::MultiplyPadding && !areGapsPinned)
    permitted[static_cast<size_t>(Knob::SkipStrideGaps)] = Permitted::First;
}

llvm::Error Reading::pin(llvm::StringRef setting) {
  auto [name, value] = setting.split('=');
  for (const KnobInfo &info : allKnobs()) {
    if (info.name != name)
      continue;
    if (!llvm::is_contained(info.values, value))
      return llvm::createStringError("unknown value '" + value + "' of knob '" +
                                     name + "'; use " +
                                     info.describe(Permitted::Either));
    pin(info.knob, value == info.values[1]);
    return llvm::Error::success();
  }
  auto names = llvm::map_range(allKnobs(),
                               [](const KnobInfo &info) { return info.name; });
  return llvm::createStringError("unknown knob '" + name + "'; the knobs are " +
                                 llvm::join(names, ", "));
}

} // namespace tosatv

// Each combination of the values of the enumerated variables.

#include "tools/rule/Meaning.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tosatv::rule {

constexpr int64_t maxRank = 8;
constexpr size_t maxInstances = 20'000;

/// Each list of `length` of the `entries`, or more than `maxInstances` of them.
static std::vector<std::string> listsOf(ArrayRef<std::string> entries,
                                        size_t length) {
  std::vector<std::string> lists{"["};
  for (size_t n = 1; n <= length; ++n)
    for (const std::string &start : std::exchange(lists, {}))
      for (const std::string &entry : entries)
        if (lists.size() <= maxInstances)
          lists.push_back(start + entry + (n < length ? ", " : "]"));
  return lists;
}

static std::vector<std::string> valuesOf(const Variable &variable,
                                         const Instance &sofar) {
  std::vector<std::string> values = variable.values;
  if (variable.kind == Variable::Counted) {
    Context terms;
    Meaning meaning(sofar, terms);
    int64_t low = meaning.wholeNumberOf(variable.range[0]),
            high = meaning.wholeNumberOf(variable.range[1]);
    for (int64_t n = low; n <= high && values.size() <= maxInstances; ++n)
      values.push_back(llvm::itostr(n));
  }
  std::optional<Form> form =
      variable.isAttribute() ? sofar.formOf(variable) : std::nullopt;
  if (size_t length = form ? form->given.size() : 0; length > 1) {
    if (variable.kind == Variable::Counted)
      return listsOf(values, length);
    // The report shows that a number stands for all entries at once.
    for (std::string &value : values)
      if (value.find_first_of("[<:") == std::string::npos)
        value = listsOf(value, length).front();
  }
  if (variable.kind == Variable::Permuted) {
    if (!form || form->kind == Form::Scalar ||
        std::ssize(form->given) > maxRank)
      throw RuleError(
          noteAt(variable.place, 0,
                 "a permutation must be an array of up to 8 entries"));
    auto order = llvm::to_vector(llvm::seq(form->given.size()));
    do
      values.push_back(
          "[" +
          llvm::join(
              llvm::map_range(order, [](size_t d) { return llvm::utostr(d); }),
              ", ") +
          "]");
    while (std::next_permutation(order.begin(), order.end()));
  }
  return values;
}

std::deque<Instance> instancesOf(const RuleFile &file, MLIRContext &context) {
  std::deque<Instance> all;
  all.emplace_back(file, context);
  // A range may depend on any type, also through an alias.
  std::vector<const Variable *> order;
  for (bool isEarly : {true, false})
    for (const Variable &variable : file.variables)
      if (variable.isEnumerated() &&
          (variable.isType() || variable.name == "rank") == isEarly)
        order.push_back(&variable);
  for (const Variable &variable : llvm::make_pointee_range(order)) {
    for (const Instance &sofar : std::exchange(all, {}))
      for (const std::string &value : valuesOf(variable, sofar)) {
        Instance &next = all.emplace_back(sofar);
        next.choices[variable.name] = value;
        if (variable.name == "rank" &&
            (StringRef(value).getAsInteger(10, next.rank) || next.rank < 1 ||
             next.rank > maxRank))
          throw RuleError(noteAt(variable.place, 0,
                                 "a rank must be from 1 to " + Twine(maxRank)));
        if (all.size() > maxInstances)
          throw RuleError(noteAt(variable.place, 0,
                                 "this makes more than " + Twine(maxInstances) +
                                     " instances"));
      }
    if (all.empty())
      throw RuleError(
          noteAt(variable.place, 0, "'" + variable.name + "' has no value"));
  }
  for (Instance &instance : all)
    instance.prepare();
  return all;
}

} // namespace tosatv::rule

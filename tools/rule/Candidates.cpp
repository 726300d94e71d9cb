#include "tools/rule/Candidates.h"

#include "mlir/IR/TypeUtilities.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv::rule {

std::pair<int64_t, std::string> dimensionsOf(const Instance &instance) {
  if (instance.file.isRanked())
    return {instance.rank, "each d: "};
  int64_t rank = 0;
  for (Type type : instance.functions->source.getArgumentTypes())
    if (auto tensor = dyn_cast<RankedTensorType>(type))
      rank = std::max(rank, tensor.getRank());
  return {rank, fmt::format("each d < {}: ", rank)};
}

namespace {

class Grammar {
public:
  explicit Grammar(ArrayRef<const Instance *> instances)
      : instances(instances), last(*instances.back()) {}

  std::vector<Candidate> generate();

private:
  template <typename... Args>
  void add(Candidate::Kind kind, fmt::format_string<Args...> format,
           Args &&...args) {
    all.push_back({kind, fmt::format(format, std::forward<Args>(args)...)});
  }
  void addEnumerated(const Variable &variable);
  void addSymbolic(const Variable &variable, const Form &form);
  void addElements(Candidate::Kind kind, const std::string &name, Type type);
  void addValue(const std::string &name, Value value);

  ArrayRef<const Instance *> instances;
  const Instance &last;
  std::vector<Candidate> all;
  std::vector<std::string> types, numbers, lists, tensors;
};

} // namespace

void Grammar::addEnumerated(const Variable &variable) {
  constexpr auto kind = Candidate::Enumerated;
  const std::string &name = variable.name;
  if (variable.isType()) {
    for (const char *test : {"integer", "float", "not unsigned"})
      add(kind, "{}({})", test, name);
    for (int width : {1, 8, 16})
      add(kind, "width({}) > {}", name, width);
    for (const std::string &other : types) {
      add(kind, "{} == {}", other, name);
      add(kind, "widens({}, {})", other, name);
      add(kind, "widens({}, {})", name, other);
    }
    types.push_back(name);
  }
  llvm::SetVector<StringRef> values;
  for (const Instance *instance : instances)
    values.insert(instance->choices.at(name));
  for (StringRef value : values)
    if (!value.contains('<') && !value.contains('[') && !value.contains(':') &&
        name != "rank") {
      add(kind, "{} == {}", name, value.str());
      if (values.size() > 2)
        add(kind, "{} != {}", name, value.str());
    }
}

/// `type` is its element type at some instance.
void Grammar::addElements(Candidate::Kind kind, const std::string &name,
                          Type type) {
  for (const char *test : {"{} != 0", "{} == 0", "{} == 1", "{} >= 0",
                           "not isnan({})", "abs({}) < inf", "same({}, 0.0)",
                           "same({}, -0.0)", "{} == -inf", "{} == inf"})
    all.push_back({kind, fmt::format(fmt::runtime(test), name)});
  std::string own;
  llvm::raw_string_ostream(own) << type;
  for (const std::string &alias : types)
    if (last.typeOf(alias) == type)
      own = alias;
  for (const char *end : {"least", "greatest"})
    for (const char *test : {"==", "!="})
      add(kind, "{} {} {}({})", name, test, end, own);
}

void Grammar::addSymbolic(const Variable &variable, const Form &form) {
  const std::string &name = variable.name;
  constexpr auto tests =
      std::array{"!= -1", ">= 0", "> 0", "== 0", "== 1", "!= 1", "!= 0"};
  bool isList = form.sort().isIndex() && form.kind != Form::Scalar;
  if (form.sort().isIndex())
    for (const char *test : tests)
      add(Candidate::Symbolic, "{} {}", name, test);
  else
    addElements(Candidate::Symbolic, name, form.element);
  std::vector<std::string> &peers = isList ? lists : numbers;
  for (const std::string &other : peers)
    for (const char *test : {"==", "!=", "<", "<=", ">", ">="})
      add(Candidate::Symbolic, "{} {} {}", other, test, name);
  peers.push_back(name);
  if (isList && std::ssize(form.given) == dimensionsOf(last).first)
    for (const char *test : tests)
      add(Candidate::PerDimension, "{}[d] {}", name, test);
}

static bool isDropped(const Instance &instance, unsigned number) {
  func::FuncOp target = instance.functions->target;
  return number < target.getNumArguments() &&
         target.getArgument(number).use_empty();
}

void Grammar::addValue(const std::string &name, Value value) {
  func::FuncOp source = last.functions->source;
  auto argument = dyn_cast<BlockArgument>(value);
  if (Type element = getElementTypeOrSelf(value);
      argument && element.isIntOrIndexOrFloat())
    addElements(source.getArgAttr(argument.getArgNumber(), constantMark)
                    ? Candidate::Constants
                : isDropped(last, argument.getArgNumber()) ? Candidate::Dropped
                                                           : Candidate::Inputs,
                name, element);
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type || type.hasStaticShape())
    return;
  add(Candidate::Symbolic, "static({})", name);
  add(Candidate::Symbolic, "shape({}) > 0", name);
  if (type.getRank() != dimensionsOf(last).first)
    return;
  add(Candidate::PerDimension, "static({}[d])", name);
  for (const char *test : {"== 1", "> 1"})
    add(Candidate::PerDimension, "(static({0}[d]) and {0}[d] {1})", name, test);
  tensors.push_back(name);
}

std::vector<Candidate> Grammar::generate() {
  for (const Variable &variable : last.file.variables)
    if (variable.isEnumerated())
      addEnumerated(variable);
  for (const Variable &variable : last.file.variables)
    if (std::optional<Form> form = last.formOf(variable);
        form && variable.kind == Variable::Symbolic)
      addSymbolic(variable, *form);
  // Arguments come before results, and each in its order.
  std::vector<std::pair<std::string, Value>> values;
  for (const auto &[name, value] : last.functions->values)
    if (name.find_first_of("$-") == StringRef::npos)
      values.emplace_back(name.str(), value);
  auto placeOf = [](Value value) {
    Note place(value.getLoc(), "");
    return std::pair(place.line, place.column);
  };
  llvm::sort(values, [&](const auto &a, const auto &b) {
    return placeOf(a.second) < placeOf(b.second);
  });
  for (const auto &[name, value] : values)
    addValue(name, value);
  return all;
}

std::vector<Candidate> candidatesFor(ArrayRef<const Instance *> instances) {
  return Grammar(instances).generate();
}

} // namespace tosatv::rule

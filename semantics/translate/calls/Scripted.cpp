#include "semantics/translate/calls/Scripted.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

constexpr const char *callLog = "the log of calls",
                     *sizeLog = "the log of the sizes that calls are given";
constexpr int64_t tableLength = 8;

static std::string valueLog(const Callee &callee, Type type) {
  std::string element;
  llvm::raw_string_ostream(element) << type;
  return callee.kind == Callee::Print
             ? "the log of printed " + element + " values"
             : "the log of " + element + " values given to " + callee.name;
}

/// Whether different sequences of these prints never read the same: all values
/// are shown in one form, and no text starts another.
static bool areUnambiguous(const Workspace &workspace,
                           ArrayRef<Operation *> sites) {
  std::set<StringRef> texts;
  std::set<std::pair<std::string, bool>> forms;
  for (Operation *site : llvm::make_filter_range(sites, Callee::isPrint))
    if (Callee::printsText(site))
      texts.insert(site->getAttrOfType<StringAttr>("stringLiteral"));
    else if (site->getNumOperands() == 0)
      return false;
    else
      forms.emplace(Callee::of(workspace, site).label,
                    isa<ShapedType>(site->getOperand(0).getType()));
  return forms.size() <= 1 && !texts.contains("") &&
         std::ranges::adjacent_find(texts, [](StringRef a, StringRef b) {
           return b.starts_with(a);
         }) == texts.end();
}

Script::Script(Translator &b, ArrayRef<Operation *> sites)
    : b(b), logsPrints(areUnambiguous(b.workspace, sites)) {
  for (const char *name : {callLog, sizeLog})
    logs.try_emplace(name, b, IndexType::get(b.op()->getContext()));
  for (Operation *site : llvm::make_filter_range(sites, Callee::isPrint))
    for (Type type : site->getOperandTypes())
      if (Type element = getElementTypeOrSelf(type); sortOf(element))
        printed.insert(element);
  for (Operation *site : sites) {
    Callee callee = Callee::of(b.workspace, site);
    for (Type type : site->getOperandTypes())
      if (sortOf(getElementTypeOrSelf(type)))
        logs.try_emplace(valueLog(callee, loggedAs(callee, type)), b,
                         loggedAs(callee, type));
  }
}

/// A number prints as its extension does, so all that are printed share one log
/// for integers and one for floats.
Type Script::loggedAs(const Callee &callee, Type type) const {
  Type element = getElementTypeOrSelf(type);
  bool hasKin = llvm::any_of(printed, [&](Type other) {
    return other != element && other.isFloat() == element.isFloat();
  });
  if (callee.kind != Callee::Print || !hasKin)
    return element;
  mlir::Builder types(type.getContext());
  return element.isFloat() ? Type(types.getF64Type()) : types.getI64Type();
}

void Script::logValue(const Callee &callee, const Tensor &value, Type type) {
  Type logged = loggedAs(callee, type), own = getElementTypeOrSelf(type);
  auto extend = [&](Term x) {
    return own.isFloat() ? floatCast(x, *sortOf(logged))
                         : resize(x, *sortOf(logged),
                                  own.isInteger(1) || isUnsigned(own));
  };
  logs.at(valueLog(callee, logged))
      .append(logged == own ? value
              : value.data.sort().isTensor()
                  ? b.tensor(value.shape,
                             [&](Indices i) { return extend(value(i)); })
                  : Tensor{extend(value.data), {}});
}

/// The entry for `place`, counted from the current call's first.
Term Script::entry(const Callee &callee, const Twine &name, Type type,
                   Term place) {
  // An unregistered op may come with several types.
  std::string own = name.str();
  if (!callee.isDeclaredBefore)
    llvm::raw_string_ostream(own) << " as " << type;
  Term table = b.workspace.setting(own, type, *sortOf(type), tableLength);
  return read(table, (logs.at(callLog).length() + place) % tableLength);
}

Tensor Script::chosen(const Callee &callee, const Twine &name, Type type,
                      Indices shape) {
  if (!isa<ShapedType>(type))
    return {entry(callee, name, type, b.index(0)), {}};
  return b.tensor(shape, [&](Indices i) {
    return entry(callee, name, getElementTypeOrSelf(type),
                 flatten(b.context, i, shape));
  });
}

void Script::write(const Callee &callee, size_t number, Object memref) {
  View targets(memref.targets());
  std::string what =
      callee.name + " writes to operand " + std::to_string(number);
  Term writes = entry(callee, "whether " + what,
                      IntegerType::get(b.op()->getContext(), 1), b.index(0));
  for (Target &target : targets)
    target.when = target.when & writes;
  memref.setTargets(std::move(targets));
  b.memory.store(memref,
                 chosen(callee, "what " + what,
                        b.op()->getOperand(number).getType(), memref.shape));
}

Objects Script::call(const Callee &callee, ArrayRef<Object> operands,
                     ArrayRef<Object> values) {
  bool isLogged = logsPrints || callee.kind != Callee::Print;
  for (auto [number, parameter, operand, value, type] : llvm::enumerate(
           callee.parameters, operands, values, b.op()->getOperandTypes())) {
    // A vector of rank 0 prints as one of a single lane.
    bool isOneLane = callee.kind == Callee::Print && isa<VectorType>(type) &&
                     value.shape.empty();
    for (Term size : isOneLane ? Shape{b.index(1)} : value.shape)
      if (isLogged)
        logs.at(sizeLog).append({fromIndex(size), {}});
    if (value.data)
      logValue(callee, value, type);
    if (parameter.isByReference)
      b.memory.noteRead(operand);
    if (parameter.isByReference || parameter.isScratch)
      write(callee, number, operand);
  }

  Objects results;
  Type indexType = IndexType::get(b.op()->getContext());
  for (auto [number, type] : llvm::enumerate(callee.results)) {
    std::string name =
        "result " + std::to_string(number) + " of " + callee.name;
    Shape shape;
    if (auto shaped = dyn_cast<ShapedType>(type))
      for (auto [d, size] : llvm::enumerate(shaped.getShape()))
        shape.push_back(
            ShapedType::isStatic(size)
                ? b.index(size)
                : toIndex(entry(callee, "size " + Twine(d) + " of " + name,
                                indexType, b.index(0))) %
                      tableLength);
    results.push_back(chosen(callee, name, type, shape));
  }
  if (isLogged)
    logs.at(callLog).append(
        {fromIndex(b.index(b.workspace.labels.insert(callee.label))), {}});
  return results;
}

void Script::loseTrack() {
  for (Log &log : llvm::make_second_range(logs))
    log.lose();
}

std::vector<Output> Script::outputs() const {
  std::vector<Output> all;
  for (const auto &[name, log] : logs)
    if (std::optional<Output> output = log.output(name)) {
      output->isLabelled = name == callLog;
      all.push_back(*output);
    }
  return all;
}

} // namespace tosatv

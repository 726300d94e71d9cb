#include "validator/result/Result.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace json = llvm::json;

namespace tosatv {

Note::Note(mlir::Location location, std::string message)
    : message(std::move(message)) {
  if (auto place = location->findInstanceOf<mlir::FileLineColLoc>()) {
    file = place.getFilename().str();
    line = place.getLine();
    column = place.getColumn();
  }
}

std::string validText(llvm::StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

// Each record lists its fields once, for both writing and reading.

static void fields(Note &x, auto field) {
  field("file", x.file);
  field("line", x.line);
  field("column", x.column);
  field("message", x.message);
}

static void fields(Element &x, auto field) {
  field("index", x.index);
  field("value", x.value);
  field("bits", x.bits);
}

static void fields(InputValue &x, auto field) {
  field("name", x.name);
  field("type", x.type);
  field("text", x.text);
  field("fill", x.fill);
  field("elements", x.elements);
}

static void fields(Step &x, auto field) {
  field("op", x.op);
  field("element", x.element);
}

static void fields(Counterexample &x, auto field) {
  field("kind", x.kind);
  field("inputs", x.inputs);
  field("output", x.output);
  field("before", x.before);
  field("after", x.after);
  field("before_steps", x.beforeSteps);
  field("after_steps", x.afterSteps);
  field("choices", x.choices);
}

static void fields(AuditTally &x, auto field) {
  field("steps", x.steps);
  field("solved", x.solved);
  field("sampled", x.sampled);
  field("unchecked", x.unchecked);
}

static void fields(PassStep &x, auto field) {
  field("pass", x.pass);
  field("verdict", x.verdict);
  field("reason", x.reason);
}

static void fields(WorstError &x, auto field) {
  field("ulps", x.ulps);
  field("ulps_at", x.ulpsAt);
  field("absolute", x.absolute);
  field("absolute_at", x.absoluteAt);
  field("reached", x.isReached);
}

static void fields(FunctionResult &x, auto field) {
  field("name", x.name);
  field("verdict", x.verdict);
  field("relation", x.relation);
  field("vacuous", x.vacuous);
  field("crashed", x.crashed);
  field("timed_out", x.timedOut);
  field("differs_when_executed", x.differsWhenExecuted);
  field("reason", x.reason);
  field("triage", x.triage);
  field("assumes", x.assumes);
  field("warnings", x.warnings);
  field("notes", x.notes);
  field("counterexample", x.counterexample);
  field("severity", x.severity);
  field("worst_error", x.worstError);
  field("knobs", x.knobs);
  field("steps", x.steps);
  field("audit", x.audit);
  field("seconds", x.seconds);
  field("phases", x.phases);
}

static void internalFields(auto &x, auto field) {
  field("rule_uses", x.ruleUses);
  field("work", x.work);
  field("lacks_work", x.lacksWork);
  field("uses_tolerance", x.usesTolerance);
}

template <typename T>
concept Record =
    std::is_same_v<T, Note> || std::is_same_v<T, Element> ||
    std::is_same_v<T, InputValue> || std::is_same_v<T, Step> ||
    std::is_same_v<T, Counterexample> || std::is_same_v<T, AuditTally> ||
    std::is_same_v<T, PassStep> || std::is_same_v<T, WorstError> ||
    std::is_same_v<T, FunctionResult>;

/// With `isCompact`, an element is a list. An object takes 4 KiB, and the
/// inputs of a network list tens of thousands of elements.
template <typename T> static json::Value write(T &x, bool isCompact) {
  if constexpr (std::is_same_v<T, Element>)
    if (isCompact)
      return json::Array{json::Array(x.index), x.value, x.bits};
  if constexpr (Record<T>) {
    json::Object object;
    fields(x, [&](llvm::StringRef key, auto &value) {
      object[key] = write(value, isCompact);
    });
    return object;
  } else if constexpr (std::is_enum_v<T>) {
    return nameOf(x);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return validText(x);
  } else if constexpr (requires { x.has_value(); }) {
    return x ? write(*x, isCompact) : nullptr;
  } else if constexpr (requires { x.front(); }) {
    json::Array array;
    array.reserve(x.size());
    for (auto &element : x)
      array.push_back(write(element, isCompact));
    return array;
  } else if constexpr (requires { typename T::mapped_type; }) {
    json::Object object;
    for (auto &[key, value] : x)
      object[key] = value;
    return object;
  } else {
    return x;
  }
}

static bool fromJSON(const json::Value &value, Verdict &verdict, json::Path) {
  return parseName(verdictNames, value.getAsString().value_or(""), verdict);
}

static bool fromJSON(const json::Value &value, Severity &severity, json::Path) {
  return parseName(severityNames, value.getAsString().value_or(""), severity);
}

static bool fromJSON(const json::Value &value, Relation &relation, json::Path) {
  return parseName(relationNames, value.getAsString().value_or(""), relation);
}

bool fromJSON(const json::Value &value, Mismatch &kind, json::Path) {
  return parseName(mismatchNames, value.getAsString().value_or(""), kind);
}

template <Record T>
static bool fromJSON(const json::Value &value, T &x, json::Path path) {
  if constexpr (std::is_same_v<T, Element>)
    if (const json::Array *parts = value.getAsArray())
      return parts->size() == 3 && json::fromJSON((*parts)[0], x.index, path) &&
             json::fromJSON((*parts)[1], x.value, path) &&
             json::fromJSON((*parts)[2], x.bits, path);
  json::ObjectMapper mapper(value, path);
  bool ok = bool(mapper);
  fields(x, [&](llvm::StringLiteral key, auto &field) {
    ok = ok && mapper.map(key, field);
  });
  return ok;
}

json::Value toJSON(const FunctionResult &result) {
  FunctionResult copy = result;
  return write(copy, /*isCompact=*/false);
}

bool fromJSON(const json::Value &value, FunctionResult &result,
              json::Path path) {
  bool ok = fromJSON<FunctionResult>(value, result, path);
  internalFields(result, [&](llvm::StringLiteral key, auto &field) {
    ok = ok && json::ObjectMapper(value, path).mapOptional(key, field);
  });
  return ok;
}

json::Value toInternalJSON(const FunctionResult &result) {
  FunctionResult copy = result;
  json::Value value = write(copy, /*isCompact=*/true);
  internalFields(result, [&](llvm::StringRef key, auto &field) {
    (*value.getAsObject())[key] = write(field, /*isCompact=*/true);
  });
  return value;
}

} // namespace tosatv

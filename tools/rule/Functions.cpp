// The named functions of a rule's expressions.

#include "semantics/term/Arithmetic.h"
#include "tools/rule/Meaning.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace tosatv::rule {

static Type withoutSizes(Type type) {
  auto shaped = cast<ShapedType>(type);
  return isa<VectorType>(type) ? type
                               : shaped.clone(SmallVector<int64_t>(
                                     shaped.getRank(), ShapedType::kDynamic));
}

/// The functions that look at a value of `@src`, and not at its elements.
std::optional<Item> Meaning::ofShapeFunction(const Expression &call) {
  const Expression &first = call.operands[0];
  if (call.text == "shape")
    return Item::listOf(shapeOf(first));
  if (call.text == "static" && first.kind == Expression::Call &&
      first.text == "[]") {
    evaluate(first);
    shapeOf(first.operands[0]);
    return Item::of(
        isStatic(first.operands[0], wholeNumberOf(first.operands[1])));
  }
  if (call.text == "static") {
    Terms flags;
    for (size_t d = 0, rank = shapeOf(first).size(); d < rank; ++d)
      flags.push_back(isStatic(first, d));
    return Item::listOf(flags);
  }
  if (call.text != "same_type")
    return std::nullopt;
  const Expression &second = call.operands[1];
  Shape a = shapeOf(first), other = shapeOf(second);
  if (a.size() != other.size() || withoutSizes(valueOf(first).getType()) !=
                                      withoutSizes(valueOf(second).getType()))
    return Item::of(context.boolean(false));
  Term all = context.boolean(true);
  for (size_t d = 0; d < a.size(); ++d) {
    Term isFixed = isStatic(first, d);
    all = all & eq(isFixed, isStatic(second, d)) &
          implies(isFixed, eq(a[d], other[d]));
  }
  return Item::of(all);
}

/// Whether each value of `from` is one of `to`.
static bool widens(Type from, Type to) {
  Sort own = *sortOf(from), other = *sortOf(to);
  auto has = [&](double value) {
    double rounded = toDouble(other, fromDouble(other, value));
    return std::isnan(value) ? std::isnan(rounded)
                             : rounded == value &&
                                   std::signbit(rounded) == std::signbit(value);
  };
  if (own.isFloat() && other.isFloat() && own.width <= 8)
    return llvm::all_of(llvm::seq(own.mask() + 1), [&](uint64_t bits) {
      return has(toDouble(own, bits));
    });
  if (own.isFloat())
    return other.isFloat() &&
           (from == to ||
            (isIEEE(other) &&
             APFloat::isRepresentableBy(own.semantics(), other.semantics())));
  unsigned width = own.width;
  bool isNatural = from.isUnsignedInteger() || width == 1;
  if (int digits = width - !isNatural; other.isFloat())
    return digits <= static_cast<int>(
                         APFloat::semanticsPrecision(other.semantics())) &&
           has(0) && has(std::ldexp(1, digits) - 1) &&
           (isNatural || has(-std::ldexp(1, digits)));
  return to.isUnsignedInteger()
             ? isNatural && width <= sortOf(to)->width
             : from == to || width + isNatural <= sortOf(to)->width;
}

std::optional<Item> Meaning::ofTypeFunction(const Expression &call,
                                            ArrayRef<Item> args) {
  StringRef name = call.text;
  if (!llvm::is_contained({"integer", "float", "unsigned", "width", "widens",
                           "least", "greatest"},
                          name))
    return std::nullopt;
  for (const Item &arg : args)
    if (arg.kind != Item::Type ||
        !getElementTypeOrSelf(arg.type).isIntOrIndexOrFloat() ||
        !sortOf(getElementTypeOrSelf(arg.type)))
      call.fail("'" + name + "' takes a type of numbers");
  Type type = getElementTypeOrSelf(args[0].type);
  Sort sort = *sortOf(type);
  bool isUnsigned = type.isUnsignedInteger();
  if (name == "width")
    return Item{.term = context.index(sort.width), .isLiteral = true};
  if (name == "least" && sort.isFloat() &&
      !APFloat::semanticsHasSignedRepr(sort.semantics()))
    call.fail("'least' needs a type with a sign");
  if (type.isIndex() && (name == "least" || name == "greatest"))
    return Item::of(context.index(name == "least" ? INT64_MIN : INT64_MAX));
  if (bool isLeast = name == "least"; isLeast || name == "greatest")
    return Item::of(sort.isFloat()
                        ? largestLike(context.bits(sort, 0), isLeast)
                        : context.constant(sort, isUnsigned || sort.isBool()
                                                     ? -!isLeast
                                                 : isLeast ? sort.minSigned()
                                                           : sort.maxSigned()),
                    isUnsigned);
  return Item::of(context.boolean(
      name == "widens"     ? widens(type, getElementTypeOrSelf(args[1].type))
      : name == "unsigned" ? isUnsigned
                           : sort.isFloat() == (name == "float")));
}

/// A condition has the sort of an i1, but none of its arithmetic.
static bool givesCondition(const Expression &expression, const RuleFile &file) {
  StringRef text = expression.text;
  ArrayRef<Expression> parts = expression.operands;
  if (expression.kind == Expression::Word) {
    const Variable *variable = file.find(text);
    text = variable ? StringRef(variable->given) : text;
    return text == "true" || text == "false";
  }
  if (expression.kind == Expression::Call &&
      !llvm::is_contained({"[]", "if", "max", "min"}, text))
    return llvm::is_contained({"!=", "<", "<=", "==", ">", ">=", "and", "float",
                               "integer", "isnan", "not", "or", "same",
                               "same_type", "static", "unsigned", "widens"},
                              text);
  return llvm::any_of(
      parts.drop_front(expression.kind == Expression::Call && text == "if"),
      [&](const Expression &part) { return givesCondition(part, file); });
}

Item Meaning::call(const Expression &call) {
  StringRef name = call.text;
  size_t arity = llvm::StringSwitch<size_t>(name)
                     .Cases({"abs", "float", "greatest", "integer", "isnan",
                             "least", "product", "shape", "signed", "static",
                             "sum", "unsigned", "width"},
                            1)
                     .Cases({"convert", "max", "min", "mod", "same",
                             "same_type", "shl", "shr", "widens"},
                            2)
                     .Default(!StringRef("+-*/<>=").contains(name.back())
                                  ? 0
                                  : call.operands.size());
  if (arity == 0)
    call.fail("there is no function '" + name + "'");
  if (arity != call.operands.size())
    call.fail("'" + name + "' takes " +
              (arity == 1 ? "one operand" : "two operands"));
  if (std::optional<Item> result = ofShapeFunction(call))
    return *result;
  SmallVector<Item, 3> args;
  for (const Expression &operand : call.operands)
    args.push_back(evaluate(operand));
  // An op that is a variable has the name of one of its values.
  if (StringRef last = call.operands.back().text;
      args.size() == 2 && args[1].kind == Item::Word && last.contains('.') &&
      instance.file.find(call.operands[0].text))
    args[1].word = last;
  if (llvm::is_contained(
          {"*", "+", "-", "/", "abs", "convert", "mod", "shl", "shr", "signed"},
          name))
    for (const Expression &operand : call.operands)
      if (givesCondition(operand, instance.file))
        operand.fail("a condition is no number; write 'if(condition, 1, 0)'");
  if (std::optional<Item> result = ofTypeFunction(call, args))
    return *result;
  if (name != "sum" && name != "product")
    return onEach(call, args);
  if (args[0].kind != Item::List)
    call.fail("'" + name + "' takes a list");
  Term total = context.index(name == "product");
  for (const Item &entry : args[0].items) {
    // A condition counts as 1 or 0.
    Term term = entry.kind == Item::Scalar && entry.term.sort().isBool()
                    ? select(entry.term, context.index(1), context.index(0))
                    : fit(entry, Sort::index(), call);
    total = name == "sum" ? total + term : total * term;
  }
  return Item::of(total);
}

} // namespace tosatv::rule

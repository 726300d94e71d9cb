#include "tools/rule/Meaning.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace tosatv::rule {

std::string Meaning::staticFlagName(StringRef value, size_t d) {
  return ("static(" + value + "[" + Twine(d) + "])").str();
}

Term Meaning::unknown(const std::string &name, Type type, Sort sort) {
  if (!b)
    throw IsSymbolic();
  Terms &known = b->workspace.variableTerms[name];
  if (known.empty()) {
    b->workspace.addInput(
        name, sort.isIndex() ? IndexType::get(&instance.context) : type, sort,
        std::nullopt);
    known = {b->workspace.symbols.back().value.data};
  }
  return known[0];
}

/// An entry of an array is an index, within the range of the array's type.
static Term asEntry(Term number, const Form &form) {
  Sort own = *sortOf(form.element);
  return form.kind == Form::Array && own.isInt() && own.width > 1 &&
                 own.width < 64
             ? toIndex(fromIndex(number, own))
             : number;
}

Terms Meaning::symbolsOf(const Variable &variable, const Form &form) {
  Terms entries;
  for (size_t n = 0; n < form.given.size(); ++n)
    entries.push_back(
        asEntry(unknown(variable.name + (form.given.size() == 1 &&
                                                 (form.kind == Form::Scalar ||
                                                  !form.sort().isIndex())
                                             ? ""
                                             : "[" + std::to_string(n) + "]"),
                        form.element, form.sort()),
                form));
  return b->workspace.variableTerms[variable.name] = entries;
}

Item Meaning::compute(const Variable &variable) {
  if (llvm::is_contained(beingComputed, &variable))
    variable.formula.fail("'" + variable.name + "' is computed from itself");
  beingComputed.push_back(&variable);
  llvm::scope_exit done([&, outer = std::exchange(indices, {})] {
    beingComputed.pop_back();
    indices = outer;
  });
  return evaluate(variable.formula);
}

Terms Meaning::entriesOf(const Variable &variable) {
  std::optional<Form> form = instance.formOf(variable);
  if (!form)
    throw RuleError(
        noteAt(variable.place, 0, "'" + variable.name + "' holds no numbers"));
  if (variable.kind == Variable::Symbolic)
    return symbolsOf(variable, *form);
  Terms entries;
  if (variable.kind != Variable::Computed) {
    for (uint64_t bits : form->given)
      entries.push_back(asEntry(context.bits(form->sort(), bits), *form));
    return entries;
  }

  // It may speak of `@src`, which is over by the time that `@tgt` asks.
  const std::string &key = variable.name;
  if (b && b->workspace.variableTerms.contains(key))
    return b->workspace.variableTerms[key];
  auto add = [&](auto &self, const Item &item) -> void {
    if (item.kind != Item::List)
      return entries.push_back(
          asEntry(fit(item, form->sort(), variable.formula), *form));
    for (const Item &part : item.items)
      self(self, part);
  };
  Item value = compute(variable);
  add(add, value);
  if (value.kind != Item::List)
    entries.assign(form->given.size(), Term(entries[0]));
  if (entries.size() != form->given.size())
    variable.formula.fail("this has " + Twine(entries.size()) +
                          " entries, but '" + variable.name + "' has " +
                          Twine(form->given.size()));
  if (b)
    b->workspace.variableTerms[key] = entries;
  return entries;
}

std::optional<std::string> Meaning::spell(const Variable &variable) {
  try {
    std::optional<Form> form = instance.formOf(variable);
    if (!form) {
      Item value = compute(variable);
      if (value.kind == Item::Scalar && value.term.sort().isBool() &&
          casesOf(variable.given) == casesOf("true"))
        return value.term.isConst()
                   ? std::optional<std::string>(value.term.isTrue() ? "true"
                                                                    : "false")
                   : std::nullopt;
      if (value.kind != Item::Word)
        variable.formula.fail("this must give a case of '" + variable.given +
                              "'");
      return StringRef(variable.given).split('<').first.str() + "<" +
             value.word + ">";
    }
    SmallVector<uint64_t> bits;
    for (Term entry : entriesOf(variable)) {
      if (!entry.isConst())
        return std::nullopt;
      bits.push_back(entry.payload());
    }
    return form->spell(bits);
  } catch (const IsSymbolic &) {
    return std::nullopt;
  }
}

Value Meaning::valueOf(const Expression &word) {
  if (word.kind != Expression::Word || !word.text.starts_with('%'))
    word.fail("expected a value of @src, as in '%x'");
  if (!instance.functions)
    throw IsSymbolic();
  Value value = instance.functions->values.lookup(word.text);
  if (!value)
    word.fail("@src has no value '" + word.text + "' outside of regions");
  return value;
}

Shape Meaning::shapeOf(const Expression &word) {
  Value value = valueOf(word);
  if (!isa<RankedTensorType, MemRefType, VectorType>(value.getType()))
    word.fail("'" + word.text + "' has no sizes");
  if (!b)
    throw IsSymbolic();
  if (!b->isBound(value))
    word.fail("'" + word.text + "' is not yet computed where this is used");
  Shape shape = (*b)[value].shape;
  // A pass that computes an attribute sees only types.
  if (!beingComputed.empty())
    for (auto [d, size] : llvm::enumerate(shape))
      size =
          select(isStatic(word, d), size, context.index(ShapedType::kDynamic));
  return shape;
}

bool Meaning::isConstant(Value value) const {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument ? instance.functions->source.getArgAttr(
                        argument.getArgNumber(), constantMark) != nullptr
                  : value.getDefiningOp()->hasTrait<OpTrait::ConstantLike>();
}

Term Meaning::isStatic(const Expression &word, size_t d) {
  Value value = valueOf(word);
  if (!cast<ShapedType>(value.getType()).isDynamicDim(d) || isConstant(value))
    return context.boolean(true);
  return unknown(staticFlagName(word.text, d),
                 IntegerType::get(&instance.context, 1), Sort::boolean());
}

Item Meaning::ofNumber(const Expression &number) {
  StringRef text = number.text;
  int64_t whole = 0;
  double real = 0;
  static const llvm::Regex decimal("^[0-9]+(\\.[0-9]*)?([eE][-+]?[0-9]+)?$");
  if (!decimal.match(text) ||
      (text.getAsInteger(10, whole) && text.getAsDouble(real)))
    number.fail("'" + text + "' is no number");
  if (text.contains_insensitive('e') && !std::isnormal(real) &&
      text.find_first_of("123456789") < text.find_insensitive('e'))
    number.fail("this is out of the normal range of f64");
  if (llvm::all_of(text, llvm::isDigit) && text.getAsInteger(10, whole))
    number.fail("this is no signed 64-bit number");
  return {.term = text.getAsInteger(10, whole) ? context.real(Sort::f64(), real)
                                               : context.index(whole),
          .isLiteral = true};
}

Item Meaning::ofVariable(const Variable &variable, const Expression &word) {
  auto chosen = instance.choices.find(variable.name);
  if (variable.isEnumerated() && chosen == instance.choices.end())
    word.fail("'" + word.text + "' must be declared before this");
  if (variable.isType()) {
    Type type = instance.typeOf(variable.name);
    if (!type)
      word.fail("'" + word.text + "' is no type at " + instance.describe());
    return {.kind = Item::Type, .type = type};
  }
  if (variable.name == "rank")
    return {.term = context.index(instance.rank), .isLiteral = true};
  StringRef text =
      chosen == instance.choices.end() ? variable.given : chosen->second;
  std::optional<Form> form =
      variable.isAttribute() ? instance.formOf(variable) : std::nullopt;
  if (!form && variable.kind == Variable::Computed)
    return compute(variable);
  if (const Variable *other = instance.file.find(text);
      other && other < &variable && other->isAttribute())
    return ofVariable(*other, word);
  if (text == "true" || text == "false")
    return Item::of(context.boolean(text == "true"));
  if (!form) {
    // Any other attribute has more than one spelling.
    static const llvm::Regex plain(
        "^(#[a-z_]+\\.[a-z_]+<([A-Za-z0-9_]+)>|([A-Za-z][A-Za-z0-9_.]*))$");
    SmallVector<StringRef> groups;
    if (!plain.match(text, &groups))
      word.fail("'" + word.text +
                "' is neither a few numbers nor a case such as "
                "#tosa.nan_mode<IGNORE>");
    return {.kind = Item::Word, .word = (groups[2] + groups[3]).str()};
  }
  std::vector<Item> items;
  for (Term entry : entriesOf(variable))
    items.push_back(Item::of(entry, form->element.isUnsignedInteger()));
  // A constant of one element is that number. A shape is a list at every rank.
  bool isOne = form->kind == Form::Scalar ||
               (items.size() == 1 && !form->sort().isIndex());
  return isOne ? items[0] : Item::listOf(std::move(items));
}

Item Meaning::ofWord(const Expression &word) {
  StringRef text = word.text;
  if (auto index = indices.find(text); index != indices.end())
    return {.term = context.index(index->second), .isLiteral = true};
  if (const Variable *variable = instance.file.find(text))
    return ofVariable(*variable, word);
  if (text == "true" || text == "false")
    return Item::of(context.boolean(text == "true"));
  if (text == "inf")
    return {.term = context.real(Sort::f64(), INFINITY), .isLiteral = true};
  if (text.starts_with("%")) {
    Value value = valueOf(word);
    if (!b)
      throw IsSymbolic();
    if (!b->isBound(value) || isa<BaseMemRefType>(value.getType()))
      word.fail("the elements of '" + text +
                "' are not at hand where this is used");
    if (!beingComputed.empty() && !isConstant(value))
      word.fail("a pass does not know the elements of '" + text +
                "'; mark it '" + constantMark + "'");
    if (!isa<tosa::shapeType>(value.getType()) &&
        !getElementTypeOrSelf(value).isIntOrIndexOrFloat())
      word.fail("the elements of '" + text + "' are no plain numbers");
    // They may depend on what a reading leaves open, and no pass can see them.
    if (value.getDefiningOp() && !isConstant(value) &&
        !isa<tosa::shapeType>(value.getType()))
      word.fail("a guard can ask for the elements of arguments and constants, "
                "but not of '" +
                text + "'");
    Object object = (*b)[value];
    bool isUnsigned = getElementTypeOrSelf(value.getType()).isUnsignedInteger();
    if (!object.data)
      return Item::listOf(object.shape);
    if (!object.data.sort().isTensor())
      return Item::of(value.getType().isIndex() ? toIndex(object.data)
                                                : object.data,
                      isUnsigned);
    if (llvm::all_of(object.shape, [](Term size) { return size.isValue(1); }))
      return Item::of(object(Terms(object.rank(), context.index(0))),
                      isUnsigned);
    return {.kind = Item::Elements, .isUnsigned = isUnsigned, .tensor = object};
  }
  if (Type type = llvm::isAlpha(text[0]) ? instance.typeOf(text) : Type())
    return {.kind = Item::Type, .type = type};
  // A case must be one that some variable has, or a slip would never be equal.
  for (const Variable &variable : instance.file.variables)
    if (llvm::is_contained(variable.values, text) ||
        llvm::is_contained(casesOf(variable.given), text) ||
        StringRef(variable.given).ends_with(("<" + text + ">").str()))
      return {.kind = Item::Word, .word = text.str()};
  word.fail("'" + text + "' is not declared" +
            (text == "rank"
                 ? "; add 'forall rank in 1..4', or write 'each d < 4:'"
                 : ""));
}

int64_t Meaning::wholeNumberOf(const Expression &expression) {
  Item item;
  try {
    item = evaluate(expression);
  } catch (const IsSymbolic &) {
    item.kind = Item::Word;
  }
  if (item.kind != Item::Scalar || !item.term.isConst() ||
      item.term.sort().isFloat())
    expression.fail(
        "this must be a whole number that has one value at each instance");
  return fit(item, Sort::index(), expression).value();
}

Item Meaning::ofEach(const Expression &each) {
  constexpr int64_t maxCount = 256;
  int64_t count = wholeNumberOf(each.operands[0]);
  numSteps += std::clamp<int64_t>(count, 0, maxCount + 1);
  if (bool isLong = count > maxCount || numSteps > maxCount * maxCount;
      isLong || indices.contains(each.text))
    each.fail(isLong ? "this counts too far" : "'" + each.text + "' is taken");
  llvm::scope_exit done([&] { indices.erase(each.text); });
  std::vector<Item> items;
  for (int64_t d = 0; d < count; ++d) {
    indices[each.text] = d;
    items.push_back(evaluate(each.operands[1]));
  }
  return Item::listOf(std::move(items));
}

Item Meaning::conjoin(const Item &first, const Item &second) {
  if (first.kind == Item::Scalar && second.kind == Item::Scalar)
    return Item::of(first.term.isFalse()    ? first.term
                    : second.term.isFalse() ? second.term
                                            : first.term & second.term);
  Item both{.kind = Item::Checks};
  for (const Item *part : {&first, &second})
    llvm::append_range(both.checks, part->kind == Item::Checks
                                        ? part->checks
                                        : Terms(ArrayRef(b->collectChecks([&] {
                                            b->require(part->term,
                                                       "the guard must hold");
                                          }))));
  return both;
}

/// A list holds if each of its entries does, and so does a tensor.
Item Meaning::asCondition(Item item, const Expression &where) {
  if (item.kind == Item::List) {
    Item all = Item::of(context.boolean(true));
    for (const Item &part : item.items)
      all = conjoin(all, asCondition(part, where));
    return all;
  }
  if (item.kind == Item::Elements && item.tensor.element().isBool())
    return {.kind = Item::Checks,
            .checks = Terms(ArrayRef(b->collectChecks([&] {
              b->forAll(item.tensor.shape, [&](Indices i) {
                b->require(item.tensor(i), "the guard must hold");
              });
            })))};
  if (item.kind != Item::Checks &&
      (item.kind != Item::Scalar || !item.term.sort().isBool()))
    where.fail("expected a condition");
  return item;
}

/// What an `if` gives must not depend on whether its condition is known. So a
/// whole number is no longer a literal.
static Item asChosen(Item item) {
  item.isLiteral = item.isLiteral && item.term.sort().isFloat();
  for (Item &part : item.items)
    part = asChosen(part);
  return item;
}

/// The arms take one type as in any `if`, unless the other has no meaning here.
Item Meaning::ofDecidedIf(const Expression &call, const Item &condition) {
  size_t taken = condition.term.isTrue() ? 1 : 2;
  SmallVector<Item, 3> args(3, condition);
  args[taken] = evaluate(call.operands[taken]);
  try {
    args[3 - taken] = evaluate(call.operands[3 - taken]);
    return onEach(call, args);
  } catch (const RuleError &) {
    return args[taken];
  }
}

/// `and`, `or`, `not` and `if`. They look no further than they must, so that a
/// test of a type can protect what makes sense only for it.
Item Meaning::ofLogic(const Expression &call) {
  ArrayRef<Expression> operands = call.operands;
  if (call.text == "if" && operands.size() != 3)
    call.fail("'if' takes a condition and two values");
  Item first = evaluate(operands[0]);
  if (call.text == "not")
    return onEach(call, first);
  if (first.kind != Item::List)
    first = asCondition(first, operands[0]);
  if (first.kind == Item::Scalar && first.term.isConst()) {
    if (call.text == "if")
      return asChosen(ofDecidedIf(call, first));
    if (first.term.isTrue() == (call.text == "or"))
      return first;
  }
  SmallVector<Item, 3> args{first};
  for (const Expression &operand : operands.drop_front())
    args.push_back(evaluate(operand));
  if (call.text != "if" && args[1].kind != Item::List)
    args[1] = asCondition(args[1], operands[1]);
  return asChosen(onEach(call, args));
}

Item Meaning::ofIndexing(const Expression &call) {
  const Expression &whole = call.operands[0];
  Item list;
  if (whole.kind == Expression::Word && whole.text.starts_with('%') &&
      !isa<tosa::shapeType>(valueOf(whole).getType())) {
    list = Item::listOf(shapeOf(whole));
  } else {
    list = evaluate(whole);
  }
  if (list.kind != Item::List)
    call.fail("only a list or a tensor has entries");
  int64_t index = wholeNumberOf(call.operands[1]);
  if (index < 0 || index >= std::ssize(list.items))
    call.fail("there is no entry " + Twine(index) + " among " +
              Twine(list.items.size()));
  return list.items[index];
}

Item Meaning::evaluate(const Expression &expression) {
  switch (expression.kind) {
  case Expression::Number:
    return ofNumber(expression);
  case Expression::Word:
    return ofWord(expression);
  case Expression::Each:
    return ofEach(expression);
  case Expression::List: {
    std::vector<Item> items;
    for (const Expression &part : expression.operands)
      if (items.emplace_back(evaluate(part)).kind == Item::Word)
        part.fail("a list cannot hold a case or an op; compare each with '=='");
    return Item::listOf(std::move(items));
  }
  case Expression::Call:
    break;
  }
  if (llvm::is_contained({"and", "or", "not", "if"},
                         StringRef(expression.text)))
    return ofLogic(expression);
  return expression.text == "[]" ? ofIndexing(expression) : call(expression);
}

Terms Meaning::checksOf(const Expression &condition) {
  return conjoin(asCondition(evaluate(condition), condition),
                 {.kind = Item::Checks})
      .checks;
}

std::optional<bool> Meaning::decide(const Expression &condition) {
  try {
    Item item = asCondition(evaluate(condition), condition);
    return item.kind == Item::Scalar && item.term.isConst()
               ? std::optional(item.term.isTrue())
               : std::nullopt;
  } catch (const IsSymbolic &) {
    return std::nullopt;
  }
}

} // namespace tosatv::rule

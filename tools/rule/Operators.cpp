// The operators of a rule's expressions. Sizes and the entries of shapes and
// arrays are mathematical integers. A constant has its own type, and wraps or
// rounds in it, as it does in a folder.

#include "semantics/term/Arithmetic.h"
#include "tools/rule/Meaning.h"

using namespace mlir;

namespace tosatv::rule {

static Term asIndex(const Item &number, const Expression &where) {
  Term term = number.term;
  if (term.sort().isIndex())
    return term;
  bool isNatural = number.isUnsigned || term.sort().isBool();
  if (isNatural && term.sort().width == 64)
    where.fail("a ui64 can meet only its own type; use 'convert'");
  return toIndex(
      isNatural ? resize(term, Sort::integer(64), /*isUnsigned=*/true) : term);
}

Term Meaning::fit(const Item &number, Sort sort, const Expression &where) {
  if (number.kind != Item::Scalar)
    where.fail("expected a number");
  Term term = number.term;
  if (term.sort() == sort)
    return term;
  if (sort.isFloat() &&
      (number.isLiteral || (term.isConst() && term.sort().isIndex()))) {
    double value = numberOf(term.sort(), term.payload());
    // Only a literal may be rounded.
    if (!isNear(sort, value) ||
        (term.sort().isIndex() && std::abs(value) >= 0x1p53) ||
        (!number.isLiteral && toDouble(sort, fromDouble(sort, value)) != value))
      where.fail("a number here is out of the range of " + toString(sort) +
                 ", or has too many digits");
    return context.real(sort, value);
  }
  if (sort.isFloat() || term.sort().isFloat())
    where.fail("this mixes " + toString(term.sort()) + " and " +
               toString(sort) + "; use 'convert'");
  Term whole = asIndex(number, where);
  return sort.isIndex() ? whole : fromIndex(whole, sort);
}

/// As APInt and APFloat convert: to nearest even, and into the range.
Item Meaning::convertTo(const Item &number, Type type) {
  Term x = number.term.sort().isIndex() ? fromIndex(number.term) : number.term;
  Sort to = *sortOf(type);
  bool isUnsigned = type.isUnsignedInteger();
  if (!x.sort().isFloat()) {
    x = to.isFloat()
            ? convert(number.isUnsigned ? Op::UIToFP : Op::SIToFP, x, to)
            : resize(x, to, number.isUnsigned);
  } else if (to.isFloat()) {
    x = floatCast(x, to);
  } else {
    Term whole = round(x.sort().width < 32 ? floatCast(x, Sort::f32()) : x,
                       llvm::RoundingMode::NearestTiesToEven),
         least = context.constant(to, isUnsigned ? 0 : to.minSigned()),
         greatest = context.constant(to, isUnsigned ? -1 : to.maxSigned());
    double limit = std::ldexp(1, to.width - !isUnsigned);
    x = select(
        isNaN(whole), like(least, 0),
        select(whole < realLike(whole, isUnsigned ? 0 : -limit), least,
               select(whole < realLike(whole, limit),
                      convert(isUnsigned ? Op::FPToUI : Op::FPToSI, whole, to),
                      greatest)));
  }
  return Item::of(type.isIndex() ? toIndex(x) : x, isUnsigned);
}

/// Whether a literal is a value of the integer type of `other`.
static bool fitsBeside(const Item &literal, const Item &other) {
  Sort sort = other.term.sort();
  int64_t value = literal.term.value();
  return other.isUnsigned || sort.isBool()
             ? value >= 0 && static_cast<uint64_t>(value) <= sort.mask()
             : value >= sort.minSigned() && value <= sort.maxSigned();
}

Item Meaning::onScalars(const Expression &call, SmallVector<Item, 3> args) {
  StringRef name = call.text;
  if (llvm::is_contained({"and", "if", "not", "or"}, name)) {
    Item first = args[0] = asCondition(args[0], call),
         second = name == "if" ? first : asCondition(args.back(), call);
    if (name == "and")
      return conjoin(first, second);
    auto isConstant = [](const Item &item) {
      return item.kind == Item::Scalar && item.term.isConst();
    };
    if (name == "or" && (isConstant(first) || isConstant(second)))
      return isConstant(first)      ? first.term.isTrue() ? first : second
             : second.term.isTrue() ? second
                                    : first;
    if (first.kind != Item::Scalar || second.kind != Item::Scalar)
      call.fail("a condition on each element of a tensor can only be joined by "
                "'and'");
    if (name != "if")
      return Item::of(name == "or" ? first.term | second.term : ~first.term);
  }
  if (name == "convert") {
    if (args[0].kind != Item::Scalar || args[1].kind != Item::Type ||
        !args[1].type.isIntOrIndexOrFloat() || !sortOf(args[1].type))
      call.fail("'convert' takes a number and a type of numbers");
    return convertTo(args[0], args[1].type);
  }
  if ((name == "==" || name == "!=") && args[0].kind == args[1].kind &&
      (args[0].kind == Item::Type || args[0].kind == Item::Word))
    return Item::of(
        context.boolean((args[0].type == args[1].type &&
                         args[0].word == args[1].word) == (name == "==")));
  if (llvm::any_of(args,
                   [](const Item &arg) { return arg.kind != Item::Scalar; }))
    call.fail("'" + name + "' takes numbers" +
              (name.ends_with("=") ? ", or two of one kind" : ""));

  // Integers of different types meet as mathematical ones.
  Item first = args[name == "if"], second = args.back();
  const Item &lead = !first.isLiteral ||
                             (second.isLiteral && first.term.sort().isFloat())
                         ? first
                         : second,
             &other = &lead == &first ? second : first;
  Sort sort = lead.term.sort();
  if ((name == "==" || name == "!=") && sort.isInt() && other.isLiteral &&
      other.term.sort().isIndex() && !fitsBeside(other, lead) &&
      other.term.value() > 0 &&
      static_cast<uint64_t>(other.term.value()) <= sort.mask())
    call.fail("this " + toString(sort) + " is read as signed, so it is never " +
              Twine(other.term.value()));
  if (sort.isInt() &&
      (other.isLiteral
           ? !other.term.sort().isFloat() && !fitsBeside(other, lead)
           : other.term.sort() != sort || other.isUnsigned != lead.isUnsigned))
    sort = Sort::index();
  if (name == "shl" || name == "shr") {
    sort = first.isLiteral ? Sort::integer(64) : first.term.sort();
    if (!sort.isInt() || second.term.sort().isFloat())
      call.fail("'" + name + "' takes a constant that is an integer");
    // An amount must not wrap on its way into a narrower type.
    if (Sort own = second.term.sort();
        own.isIndex() || own.width > sort.width) {
      Term amount = asIndex(second, call), all = context.index(sort.width);
      second.term = select((amount >= 0) & (amount < all), amount, all);
    }
  }
  // A bound is not rounded to the type of what it bounds.
  if (sort.isFloat() && other.isLiteral && StringRef("<>").contains(name[0])) {
    sort = Sort::f64();
    for (Item *item : {&first, &second})
      item->term = item->isLiteral ? item->term : floatCast(item->term, sort);
  }
  bool isUnsigned =
      sort.isInt() &&
      ((name.starts_with("sh") ? first : lead).isUnsigned || sort.isBool());
  Term x = fit(first, sort, call), y = fit(second, sort, call);
  auto less = [&](Term p, Term q) { return isUnsigned ? ult(p, q) : p < q; };
  auto number = [&](Term term) {
    return Item{.term = term,
                .isUnsigned = isUnsigned && !sort.isBool(),
                .isLiteral = first.isLiteral && second.isLiteral &&
                             term.isConst() && !sort.isInt()};
  };
  if (name == "if")
    return number(select(args[0].term, x, y));
  if (name == "isnan")
    return Item::of(sort.isFloat() ? isNaN(x) : context.boolean(false));
  if (name == "signed")
    return Item::of(
        sort.isBool() ? resize(x, Sort::integer(8), /*isUnsigned=*/false) : x);
  if (name == "abs")
    return number(isUnsigned ? x : abs(x));
  if (name == "-" && args.size() == 1)
    return number(-x);
  // As in C++, a tie or a NaN gives the first.
  if (name == "min" || name == "max")
    return number(select(name == "min" ? less(y, x) : less(x, y), y, x));
  // An index rounds down, and C++ toward zero.
  if ((name == "/" || name == "mod") && sort.isIndex()) {
    Term size = abs(x) / abs(y),
         quotient = select((x < 0) ^ (y < 0), -size, size);
    return number(name == "/" ? quotient : x - quotient * y);
  }
  if (name == "/" || name == "mod")
    return number(apply(isUnsigned    ? name == "/" ? Op::UDiv : Op::URem
                        : name == "/" ? Op::Div
                                      : Op::Rem,
                        x, y));
  if (name == "+" || name == "-" || name == "*")
    return number(apply(name == "+"   ? Op::Add
                        : name == "-" ? Op::Sub
                                      : Op::Mul,
                        x, y));
  if (name == "shl" || name == "shr")
    return number(name == "shl" ? x << y : isUnsigned ? lshr(x, y) : x >> y);
  if (name.starts_with(">"))
    std::swap(x, y);
  return Item::of(name == "=="       ? eq(x, y)
                  : name == "!="     ? ne(x, y)
                  : name == "same"   ? same(x, y)
                  : name.size() == 1 ? less(x, y)
                  : sort.isFloat()   ? x <= y
                                     : ~less(y, x));
}

/// Applies an operator to each entry of lists, or each element of one tensor.
Item Meaning::onEach(const Expression &call, ArrayRef<Item> args) {
  const Item *whole = llvm::find_if(args, [](const Item &arg) {
    return arg.kind == Item::List || arg.kind == Item::Elements;
  });
  if (whole == args.end())
    return onScalars(call, SmallVector<Item, 3>(args));
  auto has = [&](Item::Kind kind) {
    return llvm::any_of(args,
                        [&](const Item &arg) { return arg.kind == kind; });
  };
  if (has(Item::Elements) && (has(Item::List) || call.text == "if"))
    call.fail(
        "the elements of a tensor cannot go with a list, or into an 'if'");
  // An empty tensor must not hide the other operand.
  if (whole->kind == Item::Elements && call.text == "and")
    return onScalars(call, SmallVector<Item, 3>(args));
  if (whole->kind == Item::Elements) {
    Item result{.kind = Item::Elements};
    result.tensor = b->tensor(whole->tensor.shape, [&](Indices i) {
      SmallVector<Item, 3> elements(args);
      for (Item &arg : elements)
        if (arg.kind == Item::Elements &&
            arg.tensor.shape == whole->tensor.shape)
          arg = Item::of(arg.tensor(i), arg.isUnsigned);
      Item element = onScalars(call, elements);
      result.isUnsigned = element.isUnsigned;
      if (element.term.sort().isIndex())
        call.fail(
            "the elements of a tensor compute only in one type; use 'convert'");
      return element.term;
    });
    return result;
  }
  size_t length = whole->items.size();
  for (const Item &arg : args) {
    if (arg.kind == Item::List && arg.items.size() != length)
      call.fail("these lists have " + Twine(length) + " and " +
                Twine(arg.items.size()) + " entries");
    // It would go with no entry, and so be lost.
    if (length == 0 && (arg.kind == Item::Checks ||
                        (arg.kind == Item::Scalar && arg.term.sort().isBool())))
      call.fail("a condition cannot go with an empty list; give it a clause "
                "of its own, or move it into the 'each'");
  }
  std::vector<Item> results;
  for (size_t n = 0; n < length; ++n) {
    SmallVector<Item, 3> entries(args);
    for (Item &arg : entries)
      if (arg.kind == Item::List)
        arg = Item(arg.items[n]);
    results.push_back(onEach(call, entries));
  }
  return Item::listOf(std::move(results));
}

} // namespace tosatv::rule

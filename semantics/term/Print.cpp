#include "semantics/term/Print.h"

#include "semantics/term/Arithmetic.h"
#include "semantics/term/Table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace tosatv {

// From the loosest to the tightest. Parentheses are left out only where common
// notations agree. They differ on bitwise operators and shifts, which therefore
// count as loosest and yet take only the tightest operands.
enum Precedence : uint8_t {
  Choice = 1,
  Bitwise,
  Logic,
  Negation,
  Comparison,
  Sum,
  Quotient,
  Product,
  Prefix,
  Atom
};

static std::string printConstant(Sort sort, uint64_t bits) {
  if (sort.isBool())
    return bits ? "true" : "false";
  if (!sort.isFloat())
    return std::to_string(llvm::SignExtend64(bits, sort.width));
  double value = toDouble(sort, bits);
  std::string text = sort.width == 64
                         ? fmt::format("{}", value)
                         : fmt::format("{}", static_cast<float>(value));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

static std::string functionName(Term term) {
  constexpr std::array roundings{"trunc", "roundeven", "ceil", "floor",
                                 "round"};
  const Operator &info = operatorOf(term.op());
  std::string name = info.spelling.str();
  if (term.is(Op::Math))
    return nameOf(static_cast<MathFunction>(term.payload())).str();
  if (term.is(Op::Round))
    return roundings.at(term.payload());
  if (term.is(Op::Opaque))
    return name + std::to_string(term.payload());
  if (info.has(Operator::Converts))
    name += toString(term.sort());
  if (info.has(Operator::TakesMode) &&
      term.payload() !=
          static_cast<uint64_t>(llvm::RoundingMode::NearestTiesToEven))
    name += std::string("_by_") + roundings.at(term.payload());
  return name.empty() ? info.name.str() : name;
}

static bool isNegation(Term term) {
  return term.is(Op::Xor) && term.sort().isBool() && term[1].isTrue();
}

/// Moves the negative parts of an index that is compared with 0 to the right.
static std::pair<Term, Term> balance(Term left, Term right) {
  if (!left.sort().isIndex() || !right.isValue(0))
    return {left, right};
  Context &context = left.context();
  Terms parts;
  for (; left.is(Op::Add); left = left[0])
    parts.push_back(left[1]);
  parts.push_back(left);
  std::array<Term, 2> sides;
  for (Term part : llvm::reverse(parts)) {
    Term factor = part.is(Op::Mul) ? part[1] : part;
    bool moves =
        factor.isConst() && factor.value() < 0 && factor.value() != INT64_MIN;
    if (moves) {
      Term size = context.index(-factor.value());
      part = part.isConst() ? size
             : size.isValue(1)
                 ? part[0]
                 : context.intern(Op::Mul, part.sort(), {part[0], size});
    }
    sides[moves] = sides[moves] ? context.intern(Op::Add, part.sort(),
                                                 {sides[moves], part})
                                : part;
  }
  return {sides[0] ? sides[0] : right, sides[1] ? sides[1] : right};
}

std::string Printer::nameOf(Term term) {
  auto [entry, isNew] = names.try_emplace(term);
  if (!isNew)
    return entry->second;
  constexpr llvm::StringLiteral letters = "ijklmnpqrs";
  if (term.is(Op::Var) && term.sort().isIndex()) {
    unsigned number = numIndices++, round = number / letters.size();
    return entry->second = letters[number % letters.size()] +
                           (round ? std::to_string(round) : "");
  }
  if (term.is(Op::Var))
    return entry->second = fmt::format("acc{}", numAccumulators++);
  undefined.push_back(term);
  return entry->second = fmt::format("T{}", numTensors++);
}

std::string Printer::list(ArrayRef<Term> terms) {
  std::vector<std::string> parts;
  for (Term term : terms)
    parts.push_back(print(term));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Printer::domain(ArrayRef<Term> indices, ArrayRef<Term> bounds) {
  std::vector<std::string> parts;
  for (auto [index, bound] : llvm::zip_equal(indices, bounds))
    if (index.is(Op::Var))
      parts.push_back(print(index) + " < " + print(bound, Sum));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string Printer::printBinder(Term term, size_t result) {
  Binder binder(term);
  std::string head =
      binder.op == Op::While ? "" : domain(binder.indices, binder.bounds);
  if (!isLoop(binder.op))
    return fmt::format("{}({}: {})", functionName(term), head,
                       print(binder.body));
  std::string state = list(binder.accumulators);
  if (binder.op == Op::While)
    head = print(binder.condition);
  std::string loop =
      fmt::format("{}({}; {} from {} to {}", functionName(term), head, state,
                  list(binder.inits), list(binder.steps));
  if (result == binder.inits.size())
    return fmt::format("{}; always {})", loop, print(binder.body));
  return loop + (binder.inits.size() > 1
                     ? ")." + print(binder.accumulators[result])
                     : ")");
}

std::string Printer::printOperator(Term term, int &precedence) {
  Sort sort = term.sort();
  llvm::StringRef sign = operatorOf(term.op()).spelling;
  auto infix = [&](int level, Term a, int leftLevel, Term b, int rightLevel) {
    std::string left = print(a, leftLevel), right = print(b, rightLevel);
    if (level == Sum && right.starts_with('-'))
      right = "(" + right + ")";
    precedence = level;
    return fmt::format("{} {} {}", left, sign.str(), right);
  };
  auto binary = [&](int level, int leftLevel, int rightLevel) {
    return infix(level, term[0], leftLevel, term[1], rightLevel);
  };
  // Only a run of one associative operator needs no parentheses.
  auto run = [&](int level, int operandLevel) {
    bool goesOn = term[0].is(term.op()) && !isNegation(term[0]);
    return binary(level, goesOn ? level : operandLevel, operandLevel);
  };
  switch (term.op()) {
  case Op::Add:
    if (term[1].is(Op::Neg) ||
        (term[1].is(Op::Mul) && !sort.isFloat() && term[1][1].isValue(-1))) {
      sign = "-";
      return infix(Sum, term[0], Sum, term[1][0], Quotient);
    }
    if (term[1].isConst() && !sort.isFloat() && !sort.isBool() &&
        term[1].value() < 0) {
      precedence = Sum;
      return print(term[0], Sum) + " - " + print(term[1]).substr(1);
    }
    return binary(Sum, Sum, Quotient);
  case Op::Sub:
    return binary(Sum, Sum, Quotient);
  case Op::Mul:
    return binary(Product, Product, Prefix);
  case Op::Div:
    if (!sort.isIndex())
      return binary(Product, Product, Prefix);
    sign = "floordiv";
    return binary(Quotient, Atom, Atom);
  case Op::Rem:
    return binary(Quotient, Atom, Atom);
  case Op::Shl:
  case Op::AShr:
    return binary(Bitwise, Atom, Atom);
  case Op::Eq:
  case Op::Lt: {
    auto [left, right] = balance(term[0], term[1]);
    return infix(Comparison, left, Sum, right, Sum);
  }
  case Op::And:
  case Op::Or:
    if (!sort.isBool())
      return run(Bitwise, Prefix);
    sign = tosatv::nameOf(term.op());
    return run(Logic, Negation);
  case Op::Xor:
    if (!isNegation(term))
      return run(Bitwise, Prefix);
    if (term[0].is(Op::Lt) && !term[0][0].sort().isFloat()) {
      sign = ">=";
      return infix(Comparison, term[0][0], Sum, term[0][1], Sum);
    }
    precedence = Negation;
    return "not " + print(term[0], Atom);
  case Op::Neg:
    precedence = Prefix;
    return "-" + print(term[0], Atom);
  case Op::Select: {
    std::string condition = print(term[0], Bitwise),
                then = print(term[1], Bitwise);
    precedence = Choice;
    return fmt::format("if {} then {} else {}", condition, then,
                       print(term[2], Choice));
  }
  case Op::Read: {
    std::string tensor = print(term[0], Atom);
    return fmt::format("{}[{}]", tensor, list(term.operands().drop_front()));
  }
  default: // A call, under the operator's own name.
    return fmt::format("{}({})", functionName(term), list(term.operands()));
  }
}

std::string Printer::print(Term term, int context) {
  if (auto name = shared.find(term); name != shared.end())
    return name->second;
  if (term.isConst()) {
    std::string text = printConstant(term.sort(), term.payload());
    return text.starts_with('-') && context > Prefix ? "(" + text + ")" : text;
  }
  if (term.is(Op::Symbol))
    return nameSymbol(term.payload());
  if (term.is(Op::Var) ||
      (term.isClosed() &&
       (term.is(Op::Named) || term.is(Op::Map) || term.is(Op::Table))))
    return nameOf(term);
  if (term.is(Op::Result) || isBinder(term.op()))
    return term.is(Op::Result) ? printBinder(term[0], term.payload())
                               : printBinder(term, 0);
  int precedence = Atom;
  std::string text = printOperator(term, precedence);
  return precedence < context ? "(" + text + ")" : text;
}

std::string Printer::formula(Term root, unsigned indent) {
  auto isInline = [](Term term) {
    return !term.is(Op::Var) && !(term.sort().isTensor() && term.isClosed());
  };
  std::vector<Term> terms = postOrder(root, isInline);
  llvm::DenseMap<Term, unsigned> uses, weights;
  for (Term term : terms)
    for (Term operand : isInline(term) ? term.operands() : ArrayRef<Term>())
      ++uses[operand];

  // Without names for shared parts, a formula can be exponentially long.
  constexpr unsigned maxRepeated = 8;
  std::string clauses;
  for (Term term : terms) {
    unsigned weight = 1;
    for (Term operand : isInline(term) ? term.operands() : ArrayRef<Term>())
      weight += weights.lookup(operand);
    if (uses.lookup(term) > 1 && weight > maxRepeated && !isLoop(term.op())) {
      std::string name = fmt::format("v{}", shared.size());
      clauses += fmt::format("\n{:{}}where {} = {}", "", indent + 2, name,
                             print(term));
      shared[term] = name;
      weight = 1;
    }
    weights[term] = weight;
  }
  std::string text = print(root) + clauses;
  shared.clear();
  return text;
}

std::vector<std::string> Printer::takeDefinitions() {
  std::map<unsigned, std::string> byAge;
  while (!undefined.empty()) {
    Term tensor = undefined.back();
    undefined.pop_back();
    if (tensor.is(Op::Table)) {
      constexpr size_t maxShown = 8;
      const TableData &table = tensor.table();
      std::vector<std::string> elements;
      for (size_t i = 0; i < std::min(table.size(), maxShown); ++i)
        elements.push_back(printConstant(table.sort(), table[i]));
      byAge[tensor.id()] =
          fmt::format("{} = constant {} [{}{}]", nameOf(tensor),
                      fmt::join(table.shape(), "x"), fmt::join(elements, ", "),
                      table.size() > maxShown ? ", ..." : "");
      continue;
    }
    Binder map(tensor);
    std::string head = fmt::format("{}[{}]", nameOf(tensor), list(map.indices));
    byAge[tensor.id()] =
        fmt::format("for {}: {} = {}", domain(map.indices, map.bounds), head,
                    formula(map.body, 2));
  }
  auto definitions = llvm::make_second_range(byAge);
  return {definitions.begin(), definitions.end()};
}

std::string toString(Term term) {
  Printer printer([](uint64_t number) { return fmt::format("x{}", number); });
  std::string text = printer.formula(term);
  for (const std::string &definition : printer.takeDefinitions())
    text += "\n  " + definition;
  return text;
}

} // namespace tosatv

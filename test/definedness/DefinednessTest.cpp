// Runs each definedness rule just inside and just outside its boundary, and
// fails on a rule that has no such rows. README.md describes the cases.

#include "semantics/eval/Evaluator.h"
#include "semantics/ops/AllOps.h"
#include "semantics/term/Arithmetic.h"
#include "semantics/translate/Program.h"
#include "validator/input/Sources.h"
#include "validator/refute/Replay.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>

using namespace mlir;
namespace fs = std::filesystem;

namespace tosatv {
namespace {

using Words = std::vector<std::string>;

Words filesIn(const char *folder, ArrayRef<StringRef> extensions) {
  Words files;
  for (const auto &entry :
       fs::recursive_directory_iterator(fs::path(TOSA_TV_SOURCE) / folder))
    if (llvm::is_contained(extensions, entry.path().extension().string()))
      files.push_back(entry.path());
  llvm::sort(files);
  return files;
}

std::string contentsOf(const std::string &path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

// The rules, as the sources state them.

/// Adjacent string literals become one token, which keeps its opening quote.
Words tokensOf(StringRef code) {
  Words tokens;
  while (!(code = code.ltrim()).empty()) {
    if (code.starts_with("//") || code.starts_with("/*")) {
      code = code.split(code[1] == '/' ? "\n" : "*/").second;
    } else if (char quote = code[0]; quote == '"' || quote == '\'') {
      if (quote != '"' || tokens.empty() || tokens.back()[0] != '"')
        tokens.emplace_back(1, quote);
      for (code = code.substr(1); !code.empty() && code[0] != quote;
           code = code.substr(1)) {
        code.consume_front("\\");
        tokens.back() += code[0];
      }
      code = code.substr(1);
    } else {
      StringRef word = code.take_while([&](char c) {
        return llvm::isAlnum(c) || c == '_' ||
               (c == '\'' && llvm::isDigit(code[0]));
      });
      tokens.emplace_back(word.empty() ? code.take_front() : word);
      code = code.substr(tokens.back().size());
    }
  }
  return tokens;
}

/// The last argument or parameter, if `tokens[name]` is followed by a list.
ArrayRef<std::string> lastArgument(ArrayRef<std::string> tokens, size_t name) {
  if (name + 1 == tokens.size() || tokens[name + 1] != "(")
    return {};
  for (size_t first = name + 2, i = first, depth = 0; i < tokens.size(); ++i) {
    if (depth == 0 && tokens[i] == ")")
      return tokens.slice(first, i - first);
    if (depth == 0 && tokens[i] == ",")
      first = i + 1;
    depth += StringRef("([{").contains(tokens[i]);
    depth -= StringRef(")]}").contains(tokens[i]);
  }
  return {};
}

bool declaresRule(ArrayRef<std::string> parameter) {
  return parameter.size() > 1 &&
         (parameter.back() == "rule" || parameter.back() == "role") &&
         (llvm::is_contained(parameter, "Twine") ||
          llvm::is_contained(parameter, "StringRef"));
}

/// A lambda may borrow the name of a method that it calls.
bool callsLambda(const Words &tokens, size_t name) {
  Words head{"auto", tokens[name], "=", "["};
  return tokens[name - 1] != "." && tokens[name - 1] != ">" &&
         std::search(tokens.begin(), tokens.end(), head.begin(), head.end()) !=
             tokens.end();
}

struct Statement {
  /// A text that is computed is known by its first literal.
  bool matches(StringRef rule) const {
    return isPart ? rule.contains(text) : rule == text;
  }

  std::string text, file;
  bool isPart;
};

/// The texts that are passed to any function whose last parameter is a string
/// called `rule` or `role`.
std::vector<Statement> findStatements() {
  std::map<std::string, Words> files;
  std::map<std::string, std::string> suffixes;
  for (const std::string &path : filesIn("semantics", {".cpp", ".h"})) {
    const Words &tokens = files[path] = tokensOf(contentsOf(path));
    for (size_t i = 0; i < tokens.size(); ++i)
      if (auto last = lastArgument(tokens, i); declaresRule(last))
        suffixes[tokens[i]] =
            last.back() == "role" ? " must not be poison" : "";
  }
  std::vector<Statement> statements;
  for (const auto &[path, tokens] : files)
    for (size_t i = 0; i < tokens.size(); ++i) {
      auto last = lastArgument(tokens, i);
      if (last.empty() || !suffixes.contains(tokens[i]) ||
          callsLambda(tokens, i))
        continue;
      // A name stands for its nearest declaration.
      for (size_t j = i; llvm::isAlpha(last[0][0]) && j-- > 0;) {
        auto rest = ArrayRef(tokens).drop_front(j);
        if (auto parameter = lastArgument(tokens, j);
            !declaresRule(last) && declaresRule(parameter) &&
            parameter.back() == last[0])
          last = parameter;
        else if (last.size() == 1 && rest[0] == last[0] && rest[1] == "=")
          last = rest.drop_front(2).take_until(
              [](const std::string &token) { return token == ";"; });
      }
      if (declaresRule(last))
        continue;
      size_t known = statements.size();
      for (size_t j = 0; j < last.size(); ++j)
        if (last[j][0] == '"' &&
            (statements.size() == known || last[j - 1] == ":")) {
          bool isPart = llvm::is_contained(last, "+");
          statements.push_back(
              {last[j].substr(1) + (isPart ? "" : suffixes[tokens[i]]), path,
               isPart});
        }
      EXPECT_GT(statements.size(), known)
          << path << ": cannot find the text of " << tokens[i] << "(..., "
          << llvm::join(last, " ") << ")";
    }
  return statements;
}

// The cases.

struct Row {
  std::string label, kind, code, op, rule, reading, side, verifier;
  std::map<std::string, std::string> values;
};

/// Splits at spaces, apart from those between single quotes.
Words wordsOf(StringRef text) {
  Words words;
  while (!(text = text.ltrim()).empty()) {
    char end = text.consume_front("'") ? '\'' : ' ';
    auto [word, rest] = text.split(end);
    words.emplace_back(word);
    text = rest;
  }
  return words;
}

using Values = std::map<std::string, std::string>;

/// Each way to give `names` one of the alternatives in "1 2 | 3 4".
std::vector<Values> alternativesOf(StringRef names, StringRef alternatives) {
  std::vector<Values> all;
  for (StringRef alternative : llvm::split(alternatives, '|')) {
    Words keys = wordsOf(names), words = wordsOf(alternative);
    if (keys.size() != words.size())
      throw std::runtime_error(
          ("'" + alternative + "' does not fit '" + names + "'").str());
    Values &values = all.emplace_back();
    for (auto [key, word] : llvm::zip_equal(keys, words))
      values[key] = word;
  }
  return all;
}

std::string substitute(StringRef text, const Values &values) {
  std::string result;
  for (size_t at; (at = text.find('$')) != StringRef::npos;) {
    StringRef name = text.substr(at + 1).take_while(llvm::isUpper);
    auto found = values.find(name.str());
    result += text.take_front(at);
    result += found == values.end() ? "$" + name.str()
                                    : substitute(found->second, values);
    text = text.substr(at + 1 + name.size());
  }
  return result + text.str();
}

/// Adds the rows of one case. `row` holds what its earlier lines have set.
void addRows(ArrayRef<std::pair<std::string, StringRef>> lines, Row row,
             std::vector<Row> &rows) {
  while (!lines.empty()) {
    const auto &[place, line] = lines.consume_front();
    auto [head, tail] = line.split(':');
    auto [key, names] = head.split(' ');
    auto with = [&](const Values &values) {
      Row copy = row;
      for (const auto &[name, value] : values) {
        copy.values[name] = value;
        copy.label += " " + name + "=" + value;
      }
      return copy;
    };
    if (key == "for") {
      for (const Values &values : alternativesOf(names, tail))
        addRows(lines, with(values), rows);
      return;
    }
    if (key == "let") {
      row.values = with(alternativesOf(names, tail)[0]).values;
    } else if (key == "rule") {
      row.op = names;
      row.rule = tail.trim();
    } else if (key == "reading") {
      row.reading = tail.trim();
    } else if (key == "side") {
      row.side = tail.trim();
    } else if (key == "verifier") {
      row.verifier = tail.trim();
    } else {
      for (const Values &values : alternativesOf(names, tail)) {
        Row &added = rows.emplace_back(with(values));
        added.kind = key;
        added.label = place + ": " + added.kind + added.label;
        for (std::string *text : {&added.code, &added.op, &added.rule,
                                  &added.reading, &added.verifier})
          *text = substitute(*text, added.values);
      }
    }
  }
}

std::vector<Row> readRows(const std::string &path) {
  std::string text = contentsOf(path) + "\n";
  std::vector<Row> rows;
  std::vector<std::pair<std::string, StringRef>> lines;
  Row row;
  size_t number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    if (line.empty())
      addRows(std::exchange(lines, {}), std::exchange(row, {}), rows);
    else if (line.consume_front("//! "))
      lines.emplace_back(fs::path(path).filename().string() + ":" +
                             std::to_string(number),
                         line);
    else
      row.code += line.str() + "\n";
  }
  return rows;
}

// Running a row.

uint64_t bitsOf(Sort sort, StringRef text) {
  if (sort.isFloat())
    return fromDouble(sort, std::stod(text.str()));
  int64_t value = 0;
  if (text == "min" || text == "max")
    value = text == "min" ? sort.minSigned() : sort.maxSigned();
  else if (text.getAsInteger(0, value))
    throw std::runtime_error("not an integer: " + text.str());
  return value & sort.mask();
}

/// A value such as "<2x3>1,2,3", where either part may be left out.
struct Literal {
  explicit Literal(StringRef text) {
    if (text.consume_front("<")) {
      text.split('>').first.split(sizes.emplace(), 'x', -1, false);
      text = text.split('>').second;
    }
    (text.empty() || text == "poison" ? "0" : text).split(elements, ',');
  }
  StringRef at(size_t i) const {
    return elements[std::min(i, elements.size() - 1)];
  }

  std::optional<SmallVector<StringRef>> sizes;
  SmallVector<StringRef> elements;
};

void assign(Inputs &inputs, const Tensor &argument, const Literal &literal) {
  Sort i64 = Sort::integer(64);
  if (literal.sizes && literal.sizes->size() != argument.rank())
    throw std::runtime_error("a value has the wrong rank");
  size_t count = literal.elements.size();
  for (size_t d = argument.rank(); d-- > 0;)
    if (Term size = argument.shape[d]; !size.isConst())
      inputs[size.payload()].fill.bits =
          !argument.data  ? bitsOf(i64, literal.at(d))
          : literal.sizes ? bitsOf(i64, (*literal.sizes)[d])
                          : std::exchange(count, 1);
  if (Term data = argument.data) {
    Input &input = inputs[(data.is(Op::Symbol) ? data : data[0]).payload()];
    for (auto [i, element] : llvm::enumerate(literal.elements))
      input.elements[i] = input.fill.bits = bitsOf(argument.element(), element);
  }
}

std::string describe(const Rule &rule) {
  return rule.op->getName().getStringRef().str() + ": " + rule.text;
}

bool mentions(const Workspace &workspace, Term term, StringRef rule,
              TermSet &seen) {
  if (term.is(Op::Require))
    return describe(workspace.ruleOf(term.payload())) == rule;
  return seen.insert(term).second &&
         llvm::any_of(term.operands(), [&](Term operand) {
           return mentions(workspace, operand, rule, seen);
         });
}

/// How the first check that is not passed fails. `suspect` is the rule to name
/// for an unspecified status, which has no number, if the check includes it.
std::string runChecks(const Workspace &workspace, const Program &program,
                      const Inputs &inputs, const std::string &suspect) {
  Evaluator evaluator(inputs, uint64_t(1) << 34);
  for (Term check : program.checks) {
    Datum status = evaluator.scalar(check);
    if (TermSet seen; status.has(Datum::Unspecified))
      return "leaves open " + (mentions(workspace, check, suspect, seen)
                                   ? suspect
                                   : "another rule");
    if (status.bits)
      return "breaks " + describe(workspace.ruleOf(status.bits));
  }
  return "passes";
}

std::string outcomeOf(Sources &sources, const Row &row) {
  Parsed parsed = sources.tryParse(sources.add(row.label, row.code));
  if (!parsed.module) {
    const std::string &message = parsed.diagnostics.at(0).message;
    return !row.verifier.empty() && StringRef(message).contains(row.verifier)
               ? "is rejected"
               : "is invalid: " + message;
  }
  auto function = parsed.module.lookupSymbol<func::FuncOp>("case");
  if (!function || !StringRef(row.code).contains(row.op))
    return "lacks @case or " + row.op;

  std::vector<Literal> literals;
  SmallVector<unsigned> ranks;
  SmallVector<bool> observed;
  // MLIR does not keep the names of arguments.
  StringRef header = StringRef(row.code).split("@case(").second;
  Values unused = row.values;
  for (BlockArgument argument : function.getArguments()) {
    header = header.split('%').second;
    std::string name = header.split(':').first.str();
    StringRef text = unused.erase(name) ? StringRef(row.values.at(name)) : "";
    const Literal &literal = literals.emplace_back(text);
    if (auto type = dyn_cast<ShapedType>(argument.getType());
        type && !type.hasRank())
      ranks.push_back(literal.sizes ? literal.sizes->size() : 1);
    observed.push_back(isa<BaseMemRefType>(argument.getType()));
    if (text == "poison") {
      OpBuilder builder(function.getBody());
      argument.replaceAllUsesWith(ub::PoisonOp::create(
          builder, argument.getLoc(), argument.getType(), nullptr));
    }
  }
  for (const auto &[name, value] : unused)
    if (!llvm::isUpper(name[0]))
      return "has no argument %" + name;

  Words reading = wordsOf(row.reading.empty() ? "1.0" : row.reading);
  auto parsedReading =
      Reading::parse(reading[0], ArrayRef(reading).drop_front());
  if (!parsedReading)
    return llvm::toString(parsedReading.takeError());
  Workspace workspace(allOps(), *parsedReading);
  workspace.isCompared = true;
  func::FuncOp before = function;
  parsed.module.walk([&](func::FuncOp other) {
    if (other.getName() == "before")
      before = other;
  });
  std::vector<Tensor> arguments = addArguments(workspace, before, ranks);
  Program program =
      translate(workspace, before, Side::Before, arguments, observed);
  if (row.side == "after")
    program = translate(workspace, function, Side::After, arguments, observed);

  Inputs inputs(workspace.symbols.size());
  for (auto [argument, literal] : llvm::zip_equal(arguments, literals))
    assign(inputs, argument, literal);
  if (!fitShapes(workspace, inputs))
    return "has too large an argument";
  return runChecks(workspace, program, inputs, row.op + ": " + row.rule);
}

/// How the outcome of `row`, with a full stop added, must start.
std::string expectationOf(const Row &row) {
  if (row.kind == "inside" || row.kind == "lax")
    return "passes";
  if (row.kind == "outside" || row.kind == "strict")
    return "breaks " + row.op + ": " + row.rule + ".";
  if (row.kind == "unspecified")
    return "leaves open " + row.op + ": " + row.rule + ".";
  if (row.kind == "preempted")
    return "breaks " + row.op + ": ";
  return row.kind == "rejected" ? "is rejected" : "a known kind of row";
}

Words caseFiles() { return filesIn("test/definedness/cases", {".mlir"}); }

class Boundaries : public testing::TestWithParam<std::string> {};

TEST_P(Boundaries, LieWhereTheSourcePutsThem) {
  Sources sources;
  sources.context.loadDialect<ub::UBDialect>();
  std::vector<Row> rows = readRows(GetParam());
  EXPECT_FALSE(rows.empty());
  for (const Row &row : rows) {
    std::string outcome;
    try {
      outcome = outcomeOf(sources, row);
    } catch (const Unsupported &error) {
      outcome = "is unsupported: " + error.reason;
    } catch (const std::exception &error) {
      outcome = std::string("throws: ") + error.what();
    }
    if (!(outcome + ".").starts_with(expectationOf(row)) ||
        (row.kind == "preempted" && outcome.ends_with(row.rule)))
      ADD_FAILURE() << row.label << "\n  it " << outcome
                    << "\n  expected: " << expectationOf(row);
  }
}

INSTANTIATE_TEST_SUITE_P(Definedness, Boundaries,
                         testing::ValuesIn(caseFiles()), [](const auto &info) {
                           return fs::path(info.param).stem().string();
                         });

TEST(Definedness, RulesAndCasesMatch) {
  std::map<std::string, std::set<std::string>> kindsOf;
  for (const std::string &path : caseFiles())
    for (const Row &row : readRows(path))
      kindsOf[row.rule].insert(row.kind);
  std::vector<Statement> statements = findStatements();
  for (const auto &entry : kindsOf)
    EXPECT_TRUE(llvm::any_of(statements,
                             [&](const Statement &statement) {
                               return statement.matches(entry.first);
                             }))
        << "no such rule: " << entry.first;
  for (const Statement &statement : statements)
    EXPECT_TRUE(llvm::any_of(
        kindsOf,
        [&](const auto &entry) {
          const auto &[rule, kinds] = entry;
          return statement.matches(rule) && kinds.contains("inside") &&
                 (kinds.contains("outside") || kinds.contains("rejected") ||
                  kinds.contains("unspecified") || kinds.contains("preempted"));
        }))
        << statement.file << ": needs a row on each side: " << statement.text;
}

} // namespace
} // namespace tosatv

#include "test/fuzz/prover/Formula.h"

#include <fmt/format.h>

namespace fuzz {
namespace {

using enum Formula::Kind;

class FormulaWriter {
public:
  explicit FormulaWriter(bool isInteger)
      : isInteger(isInteger), type(isInteger ? "i8" : "f32") {}

  std::string function(const Formula &formula) {
    std::string result = write(formula);
    // In a region, the arm that is not chosen need not be defined.
    return fmt::format(
        "func.func @f(%t: tensor<?x2x{0}>, %a: {0}, %b: {0}, %m: index) -> {0} "
        "{{\n"
        "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n"
        "%n = tensor.dim %t, %c0 : tensor<?x2x{0}>\n"
        "%one = tensor.generate {{\n^bb0(%i: index):\n{1}tensor.yield {2} : "
        "{0}\n"
        "}} : tensor<1x{0}>\n%r = tensor.extract %one[%c0] : "
        "tensor<1x{0}>\nreturn %r : {0}\n}}\n",
        type, text, result);
  }

private:
  std::string name() { return "%v" + std::to_string(numNames++); }
  std::string line(const std::string &op) {
    std::string result = name();
    text += result + " = " + op + "\n";
    return result;
  }
  std::string op(const std::string &op, const std::string &x,
                 const std::string &y = "") {
    return line(op + " " + x + (y.empty() ? "" : ", " + y) + " : " + type);
  }
  std::string ring(const std::string &stem, const std::string &x,
                   const std::string &y) {
    return op("arith." + stem + (isInteger ? "i" : "f"), x, y);
  }
  std::string writeLoop(const Formula &formula);
  std::string write(const Formula &formula);

  bool isInteger;
  std::string type, text;
  std::map<int64_t, std::string> rows;
  int numNames = 0;
};

} // namespace

std::string FormulaWriter::writeLoop(const Formula &formula) {
  std::string init = write(formula.kind == Greatest ? formula.parts[0]
                                                    : Formula{Constant}),
              loop = name(), row = name(), old = name(), most = name(), next,
              nextMost = most;
  text += fmt::format("{0}:2 = scf.for {1} = %c0 to %n step %c1 iter_args({2} "
                      "= {4}, {3} = {4}) -> ({5}, {5}) {{\n",
                      loop, row, old, most, init, type);
  std::string outer = std::exchange(rows[formula.loop], row),
              term = write(formula.parts.back());
  if (formula.kind == Online) {
    std::string score = write(formula.parts[0]);
    nextMost = op("arith.maximumf", most, score);
    old = ring("mul", old, op("math.exp", ring("sub", most, nextMost)));
    term = ring("mul", term, op("math.exp", ring("sub", score, nextMost)));
  }
  next = formula.kind == Greatest ? op("arith.maximumf", old, term)
                                  : ring("add", old, term);
  rows[formula.loop] = outer;
  text +=
      fmt::format("scf.yield {0}, {1} : {2}, {2}\n}}\n", next, nextMost, type);
  return formula.kind == Online
             ? ring("mul", loop + "#0", op("math.exp", loop + "#1"))
             : loop + "#0";
}

std::string FormulaWriter::write(const Formula &formula) {
  if (formula.kind == Sum || formula.kind == Greatest || formula.kind == Online)
    return writeLoop(formula);
  std::vector<std::string> x;
  x.reserve(formula.parts.size());
  for (const Formula &part : formula.parts)
    x.push_back(write(part));
  auto choose = [&](const std::string &condition) {
    return op("arith.select " + line(condition) + ",", x[x.size() - 2],
              x.back());
  };
  switch (formula.kind) {
  case Constant:
    return op("arith.constant",
              isInteger ? std::to_string(formula.number)
                        : fmt::format("{:.1f}",
                                      static_cast<double>(formula.number) / 2));
  case Argument:
    return formula.number == 0 ? "%a" : "%b";
  case Element:
    return line(fmt::format("tensor.extract %t[{}, %c{}] : tensor<?x2x{}>",
                            rows[formula.loop], formula.number, type));
  case Count:
    return isInteger ? line("arith.index_cast %n : index to i8")
                     : line("arith.sitofp " +
                            line("arith.index_cast %n : index to i64") +
                            " : i64 to f32");
  case Add:
  case Sub:
  case Mul:
    return ring(formula.kind == Add   ? "add"
                : formula.kind == Sub ? "sub"
                                      : "mul",
                x[0], x[1]);
  case Masked:
    return choose("arith.cmpi slt, " + rows[formula.loop] + ", %m : index");
  case Choose:
    return choose("arith.cmpf olt, " + x[0] + ", " + x[1] + " : f32");
  default:
    constexpr std::array names{"arith.divf", "arith.maximumf", "arith.minimumf",
                               "math.absf",  "math.exp",       "math.log",
                               "math.sqrt",  "math.tanh"};
    return op(names[formula.kind - Div], x[0], x.size() > 1 ? x[1] : "");
  }
}

std::string functionOf(const Formula &formula, bool isInteger) {
  return FormulaWriter(isInteger).function(formula);
}

} // namespace fuzz

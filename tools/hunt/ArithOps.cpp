// Makes the ops of the arith dialect.

#include "tools/hunt/OpMakers.h"

#include <fmt/format.h>

using llvm::StringRef;

namespace tosatv::hunt {

static std::string overflowFlags(Draft &d) {
  return d.pickFrom(
      {"", "", "", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"});
}

/// `x` and another operand, in either order.
static std::string pairWith(Draft &d, const Value &x) {
  Value other = d.operandLike(x);
  return d.oneIn(3) ? other.name + ", " + x.name : x.name + ", " + other.name;
}

static Made binary(Draft &d, StringRef op, const Value &x) {
  std::string operands = pairWith(d, x);
  if (llvm::is_contained({"addi", "subi", "muli", "shli"}, op))
    operands += overflowFlags(d);
  return d.write(fmt::format("arith.{} {} : {}", op.str(), operands, x.type),
                 x);
}

static Made negate(Draft &d, StringRef, const Value &x) {
  return d.write("arith.negf " + x.typed(), x);
}

static std::string comparison(Draft &d, const Value &x) {
  std::string predicate =
      x.element.isFloat()
          ? d.pickFrom({"f o", "f u"}) +
                std::string(d.pickFrom({"eq", "ne", "lt", "le", "gt", "ge"}))
          : d.pickFrom({"i eq", "i ne", "i slt", "i sle", "i sgt", "i sge",
                        "i ult", "i ule", "i ugt", "i uge"});
  return fmt::format("arith.cmp{}, {} : {}", predicate, pairWith(d, x), x.type);
}

static Made compare(Draft &d, StringRef, const Value &x) {
  return d.write(comparison(d, x), Draft::withElement(x, i1));
}

static Made select(Draft &d, StringRef, const Value &x) {
  bool isCondition = x.element == i1 && !d.oneIn(3);
  Value flags = Draft::withElement(x, i1),
        condition = isCondition  ? x
                    : d.oneIn(2) ? d.operandLike(flags)
                                 : d.write(comparison(d, x), flags),
        first = isCondition
                    ? d.operandLike(Draft::withElement(x, d.anyScalar()))
                    : x;
  return d.write(fmt::format("arith.select {}, {} : {}, {}", condition.name,
                             pairWith(d, first), condition.type, first.type),
                 first);
}

std::string anyConversion(Draft &d, Scalar from, Scalar to) {
  std::string sign = d.pickFrom({"s", "u"});
  if (from == index || to == index)
    return from.isFloat() || to.isFloat() || from == to ? ""
           : sign == "s"                                ? "arith.index_cast"
                                                        : "arith.index_castui";
  if (from.isFloat() != to.isFloat())
    return from.bits == to.bits && d.oneIn(4) ? "arith.bitcast"
           : from.isFloat()                   ? "arith.fpto" + sign + "i"
                                              : "arith." + sign + "itofp";
  if (from.bits == to.bits)
    return from == to ? "" : "arith.bitcast";
  if (from.isFloat())
    return from.bits < to.bits ? "arith.extf" : "arith.truncf";
  return from.bits < to.bits ? "arith.ext" + sign + "i" : "arith.trunci";
}

static Made convert(Draft &d, StringRef op, const Value &x) {
  constexpr int numTries = 20;
  for (int i = 0; i < numTries; ++i)
    if (Scalar to = d.anyScalar();
        anyConversion(d, x.element, to) == "arith." + op.str()) {
      Value result = Draft::withElement(x, to);
      return d.write(fmt::format("arith.{} {}{} : {} to {}", op.str(), x.name,
                                 op == "trunci" ? overflowFlags(d) : "", x.type,
                                 result.type),
                     result);
    }
  return {};
}

std::string anyCombiner(Draft &d, Scalar element, bool isAny) {
  std::string name =
      element.isFloat() ? (isAny && d.oneIn(2)
                               ? d.pickFrom({"subf", "subf", "divf"})
                               : d.pickFrom({"addf", "addf", "mulf", "maximumf",
                                             "minimumf", "maxnumf"}))
                        : (isAny && d.oneIn(3)
                               ? d.pickFrom({"subi", "subi", "divsi", "divui"})
                               : d.pickFrom({"addi", "addi", "muli", "maxsi",
                                             "minsi", "maxui", "ori", "andi"}));
  return "arith." + name;
}

llvm::ArrayRef<OpMaker> arithMakers() {
  constexpr unsigned bits = bools | integers;
  constexpr llvm::StringLiteral
      narrowers = "arith.trunci arith.cmpi arith.index_cast arith.extsi "
                  "arith.andi arith.sitofp",
      wideners = "arith.extsi arith.extui arith.index_cast",
      sums = "arith.addi arith.subi arith.cmpi",
      fromFloats =
          "arith.cmpf arith.extf arith.truncf arith.fptosi arith.fptoui";
  static constexpr OpMaker makers[] = {
      {"arith.addf", floats, binary, "arith.subf"},
      {"arith.addi", bits, binary, sums},
      {"arith.andi", bits, binary, "arith.ori arith.xori"},
      {"arith.bitcast", numbers, convert},
      {"arith.ceildivsi", bits, binary},
      {"arith.ceildivui", bits, binary},
      {"arith.cmpf", floats, compare, "arith.select arith.xori"},
      {"arith.cmpi", bits, compare,
       "arith.select arith.xori arith.extui arith.extsi"},
      {"arith.divf", floats, binary, "arith.mulf"},
      {"arith.divsi", bits, binary, "arith.muli"},
      {"arith.divui", bits, binary, "arith.muli"},
      {"arith.extf", floats, convert, fromFloats},
      {"arith.extsi", bits, convert, narrowers},
      {"arith.extui", bits, convert, narrowers},
      {"arith.floordivsi", bits, binary},
      {"arith.fptosi", floats, convert, "arith.sitofp"},
      {"arith.fptoui", floats, convert, "arith.uitofp"},
      {"arith.index_cast", bits, convert, wideners},
      {"arith.index_castui", bits, convert, wideners},
      {"arith.maximumf", floats, binary, "arith.minimumf"},
      {"arith.maxnumf", floats, binary, "arith.minnumf"},
      {"arith.maxsi", bits, binary, "arith.minsi arith.cmpi"},
      {"arith.maxui", bits, binary, "arith.minui arith.cmpi"},
      {"arith.minimumf", floats, binary, "arith.maximumf"},
      {"arith.minnumf", floats, binary, "arith.maxnumf"},
      {"arith.minsi", bits, binary, "arith.maxsi arith.cmpi"},
      {"arith.minui", bits, binary, "arith.maxui arith.cmpi"},
      {"arith.mulf", floats, binary, "arith.divf arith.addf"},
      {"arith.muli", bits, binary,
       "arith.divsi arith.divui arith.addi arith.shrui"},
      {"arith.negf", floats, negate, "arith.mulf arith.divf"},
      {"arith.ori", bits, binary, "arith.andi arith.xori"},
      {"arith.remf", floats, binary},
      {"arith.remsi", bits, binary, "arith.cmpi"},
      {"arith.remui", bits, binary, "arith.cmpi"},
      {"arith.select", signless, select},
      {"arith.shli", bits, binary, "arith.shrsi arith.shrui"},
      {"arith.shrsi", bits, binary, "arith.trunci arith.shli"},
      {"arith.shrui", bits, binary, "arith.trunci arith.shli"},
      {"arith.sitofp", bits, convert, fromFloats},
      {"arith.subf", floats, binary, "arith.addf"},
      {"arith.subi", bits, binary, sums},
      {"arith.truncf", floats, convert, fromFloats},
      {"arith.trunci", integers, convert, wideners},
      {"arith.uitofp", bits, convert, fromFloats},
      {"arith.xori", bits, binary, "arith.select"}};
  return makers;
}

} // namespace tosatv::hunt

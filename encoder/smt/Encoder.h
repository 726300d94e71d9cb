// Terms as Z3 expressions. An index is an integer, a condition is a Boolean,
// and everything else is a bit vector, floats too.
#pragma once

#include "encoder/smt/Solver.h"

#include <map>
#include <z3++.h>

namespace tosatv {

class Encoder {
public:
  /// `roots` are all the terms that will be encoded.
  Encoder(z3::context &z3, Precision precision, ArrayRef<Term> roots);

  z3::expr operator()(Term term);
  /// The ranges of the leaves encoded so far.
  const z3::expr_vector &axioms() const { return constraints; }
  void readModel(const z3::model &values, Model &model);

  /// Whether an encoding looks at the operands of a term.
  static bool looksInside(Term term);

private:
  // Encoder.cpp
  z3::expr encode(Term term);
  z3::expr encodeLeaf(Term term);
  z3::expr encodeRead(Term term);
  z3::expr encodeNonlinear(Term term);
  z3::expr encodeIndex(Term term);
  z3::expr encodeInteger(Term term);
  z3::sort sortOf(Sort sort);
  z3::expr number(Sort sort, uint64_t bits);
  z3::expr bitsOf(Term term);
  z3::expr fromBits(const z3::expr &bits);
  /// An unknown function, one for each operator and sort, on `args`.
  z3::expr unknown(Term term, const z3::expr_vector &args);
  z3::expr unknown(Term term);

  // Floats.cpp
  z3::expr encodeFloat(Term term);
  z3::expr encodeArithmetic(Term term);
  z3::expr encodeFma(Term term);
  z3::expr encodeConversion(Term term);
  z3::expr encodeToInteger(Term term);
  z3::expr encodeMath(Term term);
  z3::expr isNaN(Sort sort, const z3::expr &bits);
  z3::expr isZero(Sort sort, const z3::expr &bits);
  z3::expr orderKey(Sort sort, const z3::expr &bits);
  z3::expr withOneNaN(Term term);
  z3::expr toFloat(Term term);
  z3::sort floatSort(Sort sort);
  z3::expr fromFloat(Sort sort, const z3::expr &value);
  z3::expr
  convert(const z3::expr &value, const z3::sort &to,
          llvm::RoundingMode mode = llvm::RoundingMode::NearestTiesToEven);
  z3::expr roundToOdd(function_ref<Z3_ast(const z3::expr &)> operation);
  z3::expr narrow(Sort sort, const z3::expr &value, llvm::RoundingMode mode);
  z3::expr lookUp(Sort sort, const z3::expr &value, llvm::RoundingMode mode);
  z3::expr roundingMode(llvm::RoundingMode mode);
  z3::expr tabulate(Term operand, function_ref<z3::expr(uint64_t)> value);

  z3::context &z3;
  Precision precision;
  std::map<unsigned, z3::expr> encoded;
  z3::expr_vector constraints;
  /// The factors and the value of the first nonlinear products.
  std::vector<std::array<z3::expr, 3>> products;
  Terms leaves;
  std::vector<Term> unknowns;
  /// Tensors with reads that may or may not be of one element.
  TermSet aliased;
};

} // namespace tosatv

// Formulas with sums, for the algebra. Each is the function
//
//   @f(%t: tensor<?x2xf32>, %a: f32, %b: f32, %m: index) -> f32
//
// in which every loop runs over the rows of %t.
#pragma once

#include "test/fuzz/prover/Judge.h"

namespace fuzz {

struct Formula {
  enum Kind : uint8_t {
    Constant, ///< `number` halves; or, as an integer, `number`.
    Argument, ///< %a or %b, by `number`.
    Element,  ///< Column `number` of the row of loop `loop`.
    Count,    ///< The number of rows.
    Add,
    Sub,
    Mul,
    Sum,
    Masked, ///< The first part in the rows below %m, and else the second.
    // Integers have none of the rest.
    Div,
    Max,
    Min,
    Abs,
    Exp,
    Log,
    Sqrt,
    Tanh,
    Choose,   ///< `first < second ? third : fourth`.
    Greatest, ///< Of the second part in each row, and the first.
    Online,   ///< The sum of `exp(first) * second`, rescaled as it goes.
  };

  Kind kind;
  std::vector<Formula> parts = {};
  int64_t number = 0;
  /// The name of the loop that it is, or whose row it takes.
  int64_t loop = 0;
};

std::string functionOf(const Formula &formula, bool isInteger);

/// A random formula, and the same after some identities. Some of those hold
/// only for some signs, and some are wrong.
std::pair<Formula, Formula> makeFormulas(Random &random, bool isInteger);

/// Checks a verdict under arithmetic=real, in `long double`.
Judgement judgeOverReals(const Formula &before, const Formula &after,
                         const tosatv::FunctionResult &result, Random &random);

} // namespace fuzz

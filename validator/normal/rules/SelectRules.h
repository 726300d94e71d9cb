// Rules for selects.
#pragma once

#include "validator/normal/RuleFamily.h"

namespace tosatv {

struct Select;

class SelectRules : RuleFamily {
public:
  using RuleFamily::RuleFamily;

  Term simplify(const Select &choice);
  /// A strict operator with a select for an operand.
  Term lift(Op op, Sort sort, ArrayRef<Term> operands, uint64_t payload);

private:
  using SelectRule = Term (SelectRules::*)(const Select &);
  Term firstOf(const Select &choice, std::initializer_list<SelectRule> rules);

  // For any sort.
  Term decide(const Select &choice);
  Term asLogic(const Select &choice);
  Term dropNegation(const Select &choice);
  Term turnBound(const Select &choice);
  Term settleStart(const Select &choice);
  Term dropRepeated(const Select &choice);
  Term mergeNested(const Select &choice);
  Term dropBroadcast(const Select &choice);
  // For integers and indices.
  Term unwrap(const Select &choice);
  bool comparesLikeArms(Op op, const Select &choice);
  Term asExtreme(const Select &choice);
  Term asClamp(const Select &choice);
  Term dropEquality(const Select &choice);
  // For floats.
  Term hoistOperand(const Select &choice);

  Term given(Term known, Term term);
};

} // namespace tosatv

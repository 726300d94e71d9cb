#include "test/support/Rules.h"

#include <set>

namespace tosatv {

static std::set<Rewrite> &testedRules() {
  static std::set<Rewrite> rules;
  return rules;
}

bool Rules::declareTested(Rewrite rule) noexcept {
  return testedRules().insert(rule).second;
}

/// Rules about flags and error bounds need ops, and are in test/lit/rounding.
TEST(RuleList, EachRuleHasATest) {
  for (const RewriteInfo &rule : allRewrites())
    if (rule.kind != RewriteInfo::Bound && !rule.name.starts_with("Permit"))
      EXPECT_TRUE(testedRules().contains(rule.rule)) << rule.name.data();
}

void Rules::crediting(function_ref<void()> work) {
  size_t start = normal.journal.steps.size();
  work();
  for (const ProofStep &step : llvm::drop_begin(normal.journal.steps, start))
    llvm::append_range(credited, step.rules);
}

void Rules::TearDown() {
  const char *name =
      testing::UnitTest::GetInstance()->current_test_info()->name();
  for (const RewriteInfo &rule : allRewrites())
    if (rule.name == name)
      EXPECT_TRUE(llvm::is_contained(credited, rule.rule)) << "it never fired";
  EXPECT_TRUE(passesAudit());
}

static testing::ScopedTrace traceAt(const std::source_location &place,
                                    Term term) {
  return {place.file_name(), static_cast<int>(place.line()), toString(term)};
}

void Rules::check(Term from, Term to, Place place) {
  auto trace = traceAt(place, from);
  Term form;
  crediting([&] { form = normalize(from).value; });
  EXPECT_EQ(toString(form), toString(normalize(to).value));
  EXPECT_TRUE(isValid(same(from, toPlain(form))));
}

void Rules::checkAll(const Tensor &from, const Tensor &to, Place place) {
  auto trace = traceAt(place, from.data);
  Term form;
  crediting([&] { form = normalize(from.data).value; });
  EXPECT_EQ(toString(form), toString(normalize(to.data).value));
  EXPECT_TRUE(alwaysAgreesWithNormalForm(from));
}

void Rules::checkApart(Term from, Term to, Place place) {
  auto trace = traceAt(place, from);
  EXPECT_FALSE(isValid(same(from, to)));
  EXPECT_FALSE(normalize(from).value == normalize(to).value);
}

void Rules::checkRange(Term term, int64_t low, int64_t high, Place place) {
  auto trace = traceAt(place, term);
  Interval range;
  crediting([&] { range = normal.range(normalize(term).value); });
  EXPECT_EQ(static_cast<int64_t>(range.low), low);
  EXPECT_EQ(static_cast<int64_t>(range.high), high);
  if (llvm::any_of(postOrder(term),
                   [](Term part) { return isBinder(part.op()); }))
    EXPECT_TRUE(alwaysAgreesWithNormalForm({term, {}}));
  else
    EXPECT_TRUE(isValid(tosatv::between(term, low, high)));
}

Term Rules::statusOf(function_ref<void()> body) {
  Term status = plain.ok();
  for (Term next : b.collectChecks(body))
    status = apply(Op::Both, status, next);
  return status;
}

} // namespace tosatv

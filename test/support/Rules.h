// A test for each rule of Rewrites.def, as `RULE(Name) { ... }`.
//
// Such a test fails unless the rule fires in a case that is then checked, by Z3
// or on every input. Another test fails if some rule has none.
#pragma once

#include "test/support/Harness.h"

#include <source_location>

namespace tosatv {

class Rules : public testing::Test, public Harness {
public:
  static bool declareTested(Rewrite rule) noexcept;

protected:
  using Place = const std::source_location &;

  /// Both terms have one normal form, and by Z3 it equals the first.
  void check(Term from, Term to, Place place = std::source_location::current());
  /// The same, by running each input.
  void checkAll(const Tensor &from, const Tensor &to,
                Place place = std::source_location::current());
  void checkAll(Term from, Term to,
                Place place = std::source_location::current()) {
    checkAll(Tensor{from, {}}, Tensor{to, {}}, place);
  }
  /// A rewrite that is wrong must not happen.
  void checkApart(Term from, Term to,
                  Place place = std::source_location::current());
  /// The range is as given and, by Z3 or on each input, holds.
  void checkRange(Term term, int64_t low, int64_t high,
                  Place place = std::source_location::current());

  /// Counts the rules that `work` uses as checked. The caller checks its
  /// result.
  void crediting(function_ref<void()> work);
  void credit(Rewrite rule) { credited.push_back(rule); }
  void TearDown() override;

  /// The status of the checks that `body` makes.
  Term statusOf(function_ref<void()> body);
  void require(Term condition) {
    b.check(plain.build(Op::Require, Sort::status(), condition, 1));
  }
  /// A step whose order matters.
  static Term mix(Term acc, Term x) { return (acc * acc + acc * 2) ^ x; }

  Term yes = b.boolean(true), no = b.boolean(false);

private:
  std::vector<Rewrite> credited;
};

} // namespace tosatv

#define RULE(name)                                                             \
  [[maybe_unused]] const bool isTested##name =                                 \
      Rules::declareTested(Rewrite::name);                                     \
  TEST_F(Rules, name)

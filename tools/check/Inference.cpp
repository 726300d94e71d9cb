// The log of actions has each attempt of a pattern, but not its outcome. The
// patterns of an op are tried in a fixed order until one fires, so only the
// last attempt of a visit can have. It has if the order goes on, or if the op
// was then rewritten. An op that was rewritten with no attempt was folded.
//
// Say `reshape(reshape(x))` becomes one `reshape`, at the place of the outer
// op. The inner one is gone too, but so is its only user. It has merely died,
// and no pattern gets the credit.

#include "tools/check/Inference.h"

#include "tools/check/Outline.h"

#include <map>

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv {
namespace {

/// An op, by its location and its name.
using Site = std::pair<StringRef, StringRef>;

/// What became of the ops of one function.
class Fates {
public:
  Fates(StringRef before, StringRef after);

  bool isGone(Site site) const { return !survivors.contains(site); }
  /// Whether it was replaced, and did not just lose its users.
  bool wasRewritten(Site site) const { return rewritten.contains(site); }

  std::vector<PrintedOp> ops;

private:
  std::set<Site> survivors, rewritten;
};

} // namespace

Fates::Fates(StringRef before, StringRef after) : ops(opsIn(before)) {
  std::set<StringRef> places, needed, constants;
  for (const PrintedOp &op : opsIn(after)) {
    survivors.insert({op.location, op.name});
    // A constant may have been kept for any of its copies.
    if (!op.operands.empty())
      places.insert(op.location);
  }
  for (const PrintedOp &op : ops)
    if (!isGone({op.location, op.name}))
      needed.insert(op.operands.begin(), op.operands.end());
  for (const PrintedOp &op : ops) {
    Site site{op.location, op.name};
    bool isConstant = llvm::all_of(op.operands, [&](StringRef operand) {
      return constants.contains(operand);
    });
    if (isConstant && (op.operands.empty() || isGone(site)))
      constants.insert(op.result);
    if (isGone(site) && !op.operands.empty() &&
        (isConstant || places.contains(op.location) ||
         needed.contains(op.result)))
      rewritten.insert(site);
  }
}

static bool isSameVisit(const Action &a, const Action &b) {
  return !a.isPass && !b.isPass && a.op == b.op && a.location == b.location &&
         a.name != b.name && a.text == b.text;
}

std::vector<Firing> inferFirings(StringRef before, StringRef after,
                                 ArrayRef<Action> actions) {
  std::set<std::pair<StringRef, StringRef>> haveSuccessors;
  std::map<Site, std::vector<const Action *>> lastAttempts;
  for (auto [i, action] : llvm::enumerate(actions))
    if (i + 1 < actions.size() && isSameVisit(action, actions[i + 1]))
      haveSuccessors.insert({action.op, action.name});
    else if (!action.isPass)
      lastAttempts[{action.location, action.op}].push_back(&action);
  bool isGreedy = llvm::any_of(
      actions, [](const Action &action) { return action.isGreedy; });

  std::vector<Firing> firings;
  Outline inputs(before), outputs(after);
  for (const std::string &name : inputs.entries()) {
    const Outline::Function *output = outputs.find(name);
    Fates fates(inputs.find(name)->text, output ? output->text : "");
    for (const PrintedOp &op : fates.ops) {
      Site site{op.location, op.name};
      const std::vector<const Action *> &attempts = lastAttempts[site];
      if (attempts.empty() && isGreedy && fates.wasRewritten(site))
        firings.push_back({name, nameOfFolder(op.name)});
      for (const Action *attempt : attempts)
        if (haveSuccessors.contains({op.name, attempt->name}) ||
            (attempt == attempts.back() &&
             (isGreedy ? fates.wasRewritten(site) : fates.isGone(site))))
          firings.push_back({name, nameOfPattern(attempt->name, op.name)});
    }
  }
  return firings;
}

} // namespace tosatv

#include "tools/hunt/Generator.h"

#include "validator/support/Errors.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::ArrayRef;
using llvm::StringRef;

namespace tosatv::hunt {

static StringRef shortNameOf(const OpMaker &maker) {
  StringRef name = maker.name;
  name.consume_front("tosa.");
  return name;
}

Generator::Generator(ArrayRef<std::string> aims) : hasAims(!aims.empty()) {
  using enum Family;
  for (auto [makers, family] : {std::pair(tosaMakers(), Tosa),
                                {shapeMakers(), Tosa},
                                {linalgMakers(), Structured},
                                {tensorMakers(), Structured},
                                {arithMakers(), Structured},
                                {arithMakers(), Scalars},
                                {affineMakers(), Scalars}})
    for (const OpMaker &maker : makers)
      choices.push_back({&maker, family});
  for (StringRef aim : aims) {
    bool isKnown = false;
    llvm::SetVector<StringRef> names;
    for (Choice &choice : choices) {
      StringRef name = choice.maker->name;
      names.insert(shortNameOf(*choice.maker));
      if (aim == name || aim == shortNameOf(*choice.maker) ||
          aim == name.split('.').first)
        isKnown = choice.isAim = true;
    }
    if (!isKnown)
      throw UserError("--ops cannot make '" + aim + "'; it can make " +
                      llvm::join(names, ", "));
  }
}

bool Generator::isOnTarget(StringRef text) const {
  return !hasAims || llvm::any_of(choices, [&](const Choice &choice) {
    return choice.isAim &&
           text.contains(("\"" + choice.maker->name + "\"").str());
  });
}

void Generator::learn(const Sample &sample, double interest) {
  // The ops of a long chain share the credit, and the doubt.
  double share = 1 / static_cast<double>(sample.chain.size());
  for (size_t place : sample.chain) {
    choices[place].tries += share;
    choices[place].interest += share * interest;
  }
}

size_t
Generator::choose(Random &random,
                  llvm::function_ref<bool(const Choice &)> isAllowed) const {
  // A generic op has as many forms as the rest of its dialect together, and
  // arith has a family of its own.
  auto weightOf = [&](const Choice &choice) {
    constexpr double scale = 1000, least = 0.02;
    double variety = choice.maker->make == linalgGeneric ? 12
                     : choice.family == Family::Structured &&
                             choice.maker->name.starts_with("arith.")
                         ? 0.15
                     : choice.maker->name.starts_with("tensor.") ? 2
                                                                 : 1,
           promise = (choice.interest + 0.5) / (choice.tries + 1);
    return isAllowed(choice) ? static_cast<int64_t>(scale * variety *
                                                    (least + promise * promise))
                             : 0;
  };
  int64_t total = 0;
  for (const Choice &choice : choices)
    total += weightOf(choice);
  int64_t lot = random.pick(total);
  return llvm::find_if(choices,
                       [&](const Choice &choice) {
                         return (lot -= weightOf(choice)) < 0;
                       }) -
         choices.begin();
}

size_t Generator::chooseAfter(Random &random, const Choice &last) const {
  // Many rewrites are about an op that is applied twice, or undone.
  enum Kind : uint8_t { Same, Partner, Aim, Any };
  Kind kind = random.pickFrom({Same, Partner, Partner, Aim, Any});
  auto fits = [&](const Choice &choice) {
    return choice.family == last.family &&
           (kind == Same ? choice.maker == last.maker
            : kind == Partner
                ? llvm::is_contained(llvm::split(last.maker->partners, ' '),
                                     choice.maker->name)
                : kind == Any || choice.isAim);
  };
  if (llvm::none_of(choices, fits))
    kind = Any;
  return choose(random, fits);
}

/// Nothing if an op does not fit.
std::optional<std::string> Generator::build(ArrayRef<size_t> chain,
                                            uint64_t seed) const {
  constexpr int64_t maxElements = 256, maxRank = 6;
  Draft draft(choices[chain.front()].family, seed);
  Scalar element = draft.anyScalar();
  draft.hasDynamicSizes = draft.oneIn(3);
  Shape shape(draft.family == Family::Scalars ? 0
              : draft.family == Family::Tosa
                  ? draft.pickFrom({1, 2, 4, 3, 0, 1, 2, 4, 4, 5})
                  : draft.pickFrom({0, 1, 1, 2, 2, 2, 2, 3, 3, 4}));
  for (int64_t &size : shape)
    size = draft.pickFrom({1, 2, 3, 1, 2, 4});
  Made value = draft.oneIn(draft.family == Family::Tosa ? 3 : 6)
                   ? draft.anyConstant(element, shape)
                   : draft.argument(element, shape);
  for (size_t place : chain) {
    const OpMaker &maker = *choices[place].maker;
    // Linalg's named ops compute on no indices.
    if (!(maker.kinds & value->element.kind) ||
        (value->element == index && maker.name.starts_with("linalg.")))
      return std::nullopt;
    value = maker.make(draft, maker.name.split('.').second, *value);
    if (!value || value->rank() > maxRank ||
        llvm::product_of(value->shape) > maxElements ||
        llvm::any_of(value->shape, [](int64_t size) { return size < 1; }))
      return std::nullopt;
  }
  return draft.finish(*value);
}

Sample Generator::generate(Random &random) const {
  // The ops are chosen first, or those that take few inputs would be rare.
  constexpr int attemptsForEachChain = 40;
  while (true) {
    std::vector chain{choose(random, [&](const Choice &choice) {
      return choice.isAim || !hasAims;
    })};
    Family family = choices[chain[0]].family;
    for (int64_t more = random.pickFrom({0, 0, 1, 1, 1, 2, 3}); more > 0;
         --more)
      if (random.oneIn(hasAims ? 2 : 6))
        chain.insert(chain.begin(), choose(random, [&](const Choice &choice) {
                       return choice.family == family;
                     }));
      else
        chain.push_back(chooseAfter(random, choices[chain.back()]));
    for (int attempt = 0; attempt < attemptsForEachChain; ++attempt)
      if (std::optional<std::string> text = build(chain, random.bits()))
        return {*text, chain};
  }
}

} // namespace tosatv::hunt

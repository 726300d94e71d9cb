#include "tools/rule/Judge.h"

#include "tools/rule/Sampler.h"
#include "validator/decide/Batch.h"
#include "validator/pair/Pair.h"

namespace tosatv::rule {

Judge::Judge(const RuleFile &file, mlir::MLIRContext &context,
             ValidationOptions options, WorkerLimits limits)
    : instances(instancesOf(file, context)), options(std::move(options)),
      limits(limits) {
  // A worker could not say where a mistake is, so each instance is translated
  // here.
  for (const Instance &instance : instances) {
    if (!admits(instance, file.guard) || !instance.objection.empty())
      continue;
    RuleVariables variables(instance, file.guard);
    variables.isStrict = true;
    try {
      Pair pair(instance.functions->source, instance.functions->source,
                this->options.reading, {}, std::nullopt, &variables);
    } catch (const Unsupported &) {
      continue;
    }
  }
}

std::optional<bool> Judge::valueOf(const Instance &instance,
                                   const Clause &clause) const {
  auto [entry, isNew] = values.try_emplace({&instance, clause.text});
  try {
    if (Context terms; isNew)
      entry->second = Meaning(instance, terms).decide(clause.tree);
  } catch (const RuleError &) {
    // Translation meets the mistake again, if the other clauses admit the
    // instance.
    return std::nullopt;
  }
  return entry->second;
}

bool Judge::admits(const Instance &instance, const Guard &guard) const {
  return instance.isValid && llvm::none_of(guard, [&](const Clause &clause) {
           return valueOf(instance, clause) == false;
         });
}

Guard Judge::symbolicPartOf(const Guard &guard) const {
  Guard part;
  llvm::copy_if(guard, std::back_inserter(part), [&](const Clause &clause) {
    return llvm::any_of(instances, [&](const Instance &instance) {
      return instance.isValid && !valueOf(instance, clause);
    });
  });
  return part;
}

Judge::Key Judge::keyOf(const Instance &instance, const Guard &guard) const {
  Key key{&instance, {}};
  for (const Clause &clause : guard)
    if (!valueOf(instance, clause))
      key.second.insert(clause.text);
  return key;
}

/// A proof under some clauses holds under more.
const FunctionResult *Judge::recall(const Key &key) const {
  for (auto entry = known.lower_bound({key.first, {}});
       entry != known.end() && entry->first.first == key.first; ++entry)
    if (entry->first == key ||
        (entry->second.verdict == Verdict::Proved &&
         std::ranges::includes(key.second, entry->first.second)))
      return &entry->second;
  return nullptr;
}

/// Random inputs seldom satisfy a guard, so an open result gets a search within
/// it.
FunctionResult Judge::orSampled(FunctionResult result, const Instance &instance,
                                const Guard &guard) const {
  if (result.verdict != Verdict::Unknown && result.verdict != Verdict::Bounded)
    return result;
  Sampler sampler(instance, guard, options.reading);
  std::optional<Inputs> wrong = sampler.findWrong(sampler.inputsOf(
      probe(instance, guard).counterexample.value_or(Counterexample())));
  return wrong ? *sampler.describe(*wrong) : result;
}

Rulings Judge::decide(const Guard &guard, Until until) {
  ValidationOptions brief = options;
  brief.triages = false;
  brief.severeEnough = Severity::ZeroSign;
  std::vector<const Instance *> admitted;
  for (const Instance &instance : instances)
    if (admits(instance, guard))
      admitted.push_back(&instance);

  Rulings rulings;
  // The blocks do not depend on `-j`, so that the answer does not either.
  size_t blockSize = until == Until::End ? admitted.size() : 2;
  for (ArrayRef<const Instance *> rest = admitted; !rest.empty();
       blockSize *= 2) {
    ArrayRef<const Instance *> block = rest.take_front(blockSize);
    rest = rest.drop_front(block.size());
    std::deque<RuleVariables> variables;
    std::vector<FunctionPair> pairs;
    std::vector<Key> keys;
    for (const Instance *instance : block) {
      Key key = keyOf(*instance, guard);
      if (recall(key))
        continue;
      if (!instance->objection.empty()) {
        known[key].verdict = Verdict::Unsupported;
        known[key].reason = instance->objection;
        continue;
      }
      pairs.push_back(variables.emplace_back(*instance, guard).functions());
      keys.push_back(std::move(key));
    }
    for (auto [key, result] :
         llvm::zip_equal(keys, validateAll(pairs, brief, limits)))
      known[key] = orSampled(std::move(result), *key.first, guard);
    for (const Instance *instance : block) {
      Ruling &last =
          rulings.emplace_back(instance, recall(keyOf(*instance, guard)));
      if (until == Until::Wrong ? last.isWrong()
                                : until == Until::NotRight && !last.isRight())
        return rulings;
    }
  }
  return rulings;
}

FunctionResult Judge::probe(const Instance &instance,
                            const Guard &guard) const {
  try {
    Sampler sampler(instance, guard, options.reading, {}, /*isProbe=*/true);
    if (std::optional<Inputs> admitted =
            sampler.findWrong(sampler.inputsOf({})))
      return *sampler.describe(*admitted);
  } catch (const Unsupported &) {
    return {};
  }
  RuleVariables variables(instance, guard);
  variables.isProbe = true;
  ValidationOptions brief = options;
  brief.triages = false;
  brief.severeEnough = Severity::ZeroSign;
  return validateAll(variables.functions(), brief, limits).front();
}

FunctionResult Judge::decideInFull(const Instance &instance,
                                   const Guard &guard) const {
  RuleVariables variables(instance, guard);
  ValidationOptions worst = options;
  worst.triages = false;
  return validateAll(variables.functions(), worst, limits).front();
}

} // namespace tosatv::rule

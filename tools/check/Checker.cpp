#include "tools/check/Checker.h"

#include "tools/check/Comparison.h"
#include "tools/check/Outline.h"
#include "validator/input/Parse.h"
#include "validator/upgrade/Upgrade.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv {

WorkerLimits supervising(WorkerLimits limits) {
  constexpr double forever = 1e9;
  return {forever, 2 * limits.bytes + (uint64_t(4) << 30), limits.jobs};
}

Checker::Checker(const SharedOptions &options,
                 const OptimizerOptions &optimizer)
    : validation(options.validation()), limits(options.limits()),
      optimizer(optimizer.program, optimizer.arguments, limits),
      function(StringRef(options.function).ltrim('@')) {
  // Or else each worker would load them again.
  for (StringRef dialect : {"func", "tosa", "linalg", "scf"})
    sources.context.getOrLoadDialect(dialect);
}

Parsed Checker::read(StringRef name, StringRef text) {
  return sources.tryParse(sources.add(name, text));
}

static PassOutput failureFor(const Checker &checker,
                             ArrayRef<Note> diagnostics) {
  std::string text;
  llvm::raw_string_ostream out(text);
  checker.sources.printErrors(out, diagnostics);
  return {PassOutput::Failed, StringRef(text).rtrim().str()};
}

/// Keeps from `mlir-opt` what would crash or mislead it. Another release may
/// read its own bytecode.
static bool refuse(const Checker &checker, Unit &unit) {
  Chunk source = unit.source;
  std::optional<Note> refusal = findRefusal(source.file, source.text);
  if (!refusal || (!checker.optimizer.isBuiltIn() &&
                   isBytecode({source.text, source.file})))
    return false;
  if (refusal->line > 0)
    refusal->line += static_cast<int64_t>(source.linesBefore);
  unit.before = failureFor(checker, *refusal);
  return true;
}

/// The built-in `mlir-opt` gets older syntax as `Sources` upgrades it.
static void upgrade(Checker &checker, Unit &unit) {
  // The first byte of the answer says whether the rest is an error.
  auto job = [&](size_t) {
    Parsed parsed = checker.sources.tryParse(unit.source);
    if (!parsed.module)
      return "!" + failureFor(checker, parsed.diagnostics).text;
    std::string text;
    if (describeUpgrade(parsed.module))
      llvm::raw_string_ostream(text) << parsed.module;
    return text.empty() ? text : " " + text;
  };
  runInWorkers(1, checker.limits, job, [&](size_t, const WorkerOutcome &done) {
    if (done.kind != WorkerOutcome::Finished || done.text.empty())
      return;
    std::string text = done.text.substr(1);
    if (done.text[0] == '!') {
      unit.before = {PassOutput::Failed, text};
      return;
    }
    unit.input =
        checker.sources.add(unit.source.file.str() + " (upgraded)", text);
    unit.before = checker.optimizer.run(unit.input, {});
  });
}

/// For each unit, the error if `mlir-opt` has dropped some of its source, or
/// else nothing. One worker reads them all.
static std::vector<std::string> findLosses(Checker &checker,
                                           ArrayRef<Unit *> units) {
  auto job = [&](size_t) {
    llvm::json::Array errors;
    for (const Unit *unit : units) {
      std::optional<Note> loss;
      if (unit->before.isOk())
        loss = findLoss(checker.sources.context, unit->source.file,
                        unit->source.text.str());
      // Another `mlir-opt` may know the attribute, and then it prints it.
      if (loss && !checker.optimizer.isBuiltIn() &&
          !checker.read("<printed>", unit->before.text).module)
        loss.reset();
      if (loss)
        loss->line += static_cast<int64_t>(unit->source.linesBefore);
      errors.push_back(loss ? validText(failureFor(checker, *loss).text) : "");
    }
    std::string text;
    llvm::raw_string_ostream(text) << llvm::json::Value(std::move(errors));
    return text;
  };
  std::vector<std::string> errors(units.size());
  if (units.empty() || checker.optimizer.isOlder())
    return errors;
  runInWorkers(
      1, supervising(checker.limits), job,
      [&](size_t, const WorkerOutcome &done) {
        if (auto parsed = llvm::expectedToOptional(
                llvm::json::parse<std::vector<std::string>>(done.text)))
          errors = std::move(*parsed);
        else
          errors.assign(units.size(), "cannot read it: " + done.text);
      });
  return errors;
}

static void runPasses(Checker &checker, MutableArrayRef<Unit> units,
                      const Passes &passes) {
  std::vector<Unit *> ready;
  for (Unit &unit : units)
    if (!refuse(checker, unit))
      ready.push_back(&unit);
  auto fill = [&](const Optimizer &optimizer, const Passes &flags,
                  PassOutput Unit::*field) {
    auto inputs =
        llvm::map_to_vector(ready, [](Unit *unit) { return unit->input; });
    for (auto [unit, output] :
         llvm::zip_equal(ready, optimizer.runAll(inputs, flags)))
      unit->*field = std::move(output);
  };
  fill(checker.optimizer, {}, &Unit::before);
  std::vector<std::string> losses = findLosses(checker, ready);
  for (auto [unit, loss] : llvm::zip_equal(ready, losses)) {
    if (!loss.empty())
      unit->before = {PassOutput::Failed, loss};
    if (checker.optimizer.isBuiltIn() && !unit->before.isOk())
      upgrade(checker, *unit);
  }
  llvm::erase_if(ready, [](Unit *unit) { return !unit->before.isOk(); });
  fill(checker.optimizer, passes, &Unit::after);
  if (checker.base)
    fill(*checker.base, passes, &Unit::base);
}

/// Runs the passes. An input that fails is tried a function at a time.
static std::vector<Unit> unitsOf(Checker &checker, const Job &job) {
  std::vector<Unit> wholes, units;
  for (Chunk input : job.inputs)
    wholes.emplace_back(input, checker.function);
  runPasses(checker, wholes, job.passes);

  auto isOk = [](const Unit &unit) { return unit.after.isOk(); };
  for (Unit &whole : wholes) {
    Outline outline(whole.source.text);
    std::vector<std::string> names = outline.entries();
    std::vector<Unit> parts;
    if (!isOk(whole) && names.size() > 1)
      for (const std::string &name : names)
        if (checker.function.empty() || name == checker.function) {
          Chunk part = whole.source;
          part.text = checker.sources.add("", outline.isolate(name)).text;
          parts.emplace_back(part, name);
        }
    runPasses(checker, parts, job.passes);
    if (names.size() == 1 && !isOk(whole) && whole.function.empty())
      whole.function = names.front();
    // A failure that no one function has is still a failure.
    if (llvm::all_of(parts, isOk) &&
        (parts.empty() || checker.function.empty()))
      units.push_back(std::move(whole));
    llvm::append_range(units, parts);
  }
  return units;
}

/// Runs each job in a worker. One that dies leaves a finding at `placeOf`.
static std::vector<Finding>
collect(size_t count, const WorkerLimits &limits,
        function_ref<std::vector<Finding>(size_t)> job,
        function_ref<Finding(size_t)> placeOf) {
  std::vector<std::vector<Finding>> groups(count);
  auto serialized = [&](size_t i) {
    std::string text;
    llvm::raw_string_ostream(text) << llvm::json::Value(job(i));
    return text;
  };
  runInWorkers(count, supervising(limits), serialized,
               [&](size_t i, const WorkerOutcome &outcome) {
                 auto parsed =
                     llvm::json::parse<std::vector<Finding>>(outcome.text);
                 if (parsed) {
                   groups[i] = std::move(*parsed);
                   return;
                 }
                 llvm::consumeError(parsed.takeError());
                 Finding &finding = groups[i].emplace_back(placeOf(i));
                 finding.result.crashed = true;
                 finding.result.reason = outcome.text;
                 finding.details = "unknown: " + outcome.text + "\n";
               });
  std::vector<Finding> findings;
  for (std::vector<Finding> &group : groups)
    llvm::move(group, std::back_inserter(findings));
  return findings;
}

std::vector<Finding> Checker::check(ArrayRef<Job> jobs) {
  std::vector<Job> batches;
  for (const Job &job : jobs)
    for (size_t i = 0; i < job.inputs.size(); i += batchSize)
      batches.push_back(
          {ArrayRef(job.inputs).drop_front(i).take_front(batchSize).vec(),
           job.passes});

  auto checkBatch = [&](size_t number) {
    const Job &batch = batches[number];
    std::vector<Unit> units = unitsOf(*this, batch);
    WorkerLimits share = limits;
    share.jobs = std::max<size_t>(limits.jobs / batches.size(), 1);
    limits.jobs = std::max<size_t>(share.jobs / units.size(), 1);
    return collect(
        units.size(), share,
        [&](size_t i) {
          if (isCancelled())
            return std::vector<Finding>();
          if (!validation.dumpPrefix.empty())
            validation.dumpPrefix += fmt::format("{}-{}-", number, i);
          return compare(*this, units[i], batch.passes);
        },
        [&](size_t i) { return findingAt(units[i], batch.passes); });
  };
  return collect(batches.size(), limits, checkBatch, [&](size_t i) {
    return findingAt({batches[i].inputs.front(), ""}, batches[i].passes);
  });
}

} // namespace tosatv

#include "tools/check/Checker.h"

#include "tools/check/Comparison.h"
#include "tools/check/Outline.h"
#include "validator/input/Parse.h"
#include "validator/upgrade/Upgrade.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <fmt/format.h>
#include <unistd.h>

using namespace mlir;

namespace tosatv {

WorkerLimits supervising(WorkerLimits limits) {
  constexpr double forever = 1e9;
  return {forever, 2 * limits.bytes + (uint64_t(4) << 30), limits.jobs};
}

static Optimizer optimizerFor(StringRef program, const CheckOptions &options) {
  WorkerLimits limits = options.limits;
  limits.seconds = std::max(limits.seconds, options.minPassSeconds);
  return {program, options.arguments, limits};
}

Checker::Checker(const CheckOptions &options)
    : validation(options.validation), limits(options.limits),
      optimizer(optimizerFor(options.program, options)),
      function(options.function), executes(options.executes) {
  if (!options.baseProgram.empty())
    base = optimizerFor(options.baseProgram, options);
  sources.limitParsing(limits.seconds);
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

static PassOutput overrunOf(const Checker &checker, const Unit &unit) {
  return {PassOutput::Failed,
          fmt::format("{}:{}: {}", unit.source.file.str(),
                      unit.source.linesBefore + 1,
                      checker.sources.describeOverrun()),
          PassOutput::Limit::Time};
}

/// For a source that `mlir-opt` refused. Our parser says why, or upgrades older
/// syntax for the built-in one.
static void reread(Checker &checker, Unit &unit) {
  // The first byte of the answer says whether the rest is an error.
  auto job = [&](size_t) {
    Parsed parsed = checker.sources.tryParse(unit.source);
    if (!parsed.module)
      return "!" + (checker.optimizer.isBuiltIn() || unit.before.text.empty()
                        ? failureFor(checker, parsed.diagnostics)
                        : unit.before)
                       .text;
    std::string text;
    std::optional<std::string> upgrade = describeUpgrade(parsed.module);
    if (upgrade && !checker.optimizer.isBuiltIn())
      return fmt::format("!{}\nits syntax is another release's; `tosa-tv "
                         "upgrade {}` writes it for MLIR 22",
                         unit.before.text, unit.source.file.str());
    if (upgrade)
      llvm::raw_string_ostream(text) << parsed.module;
    return text.empty() ? text : " " + text;
  };
  runInWorkers(1, supervising(checker.limits), job,
               [&](size_t, const WorkerOutcome &done) {
                 if (done.exitStatus == Sources::overrunStatus)
                   unit.before = overrunOf(checker, unit);
                 if (done.kind != WorkerOutcome::Finished || done.text.empty())
                   return;
                 std::string text = done.text.substr(1);
                 if (done.text[0] == '!') {
                   unit.before = {PassOutput::Failed, text};
                   return;
                 }
                 unit.input = checker.sources.add(
                     unit.source.file.str() + " (upgraded)", text);
                 unit.before = checker.optimizer.run(unit.input, {});
               });
}

/// Parses each source before `mlir-opt` does. It fails with the error if
/// `mlir-opt` would drop some of it, or with a limit if it takes too long. One
/// worker reads them all, unless that dies.
static std::vector<PassOutput> screen(Checker &checker,
                                      ArrayRef<Unit *> units) {
  auto job = [&](size_t) {
    llvm::json::Array errors;
    for (const Unit *unit : units) {
      Watchdog watchdog = checker.sources.watch(unit->source.file);
      std::optional<Note> loss = findLoss(
          checker.sources.context, unit->source.file, unit->source.text.str());
      if (loss)
        loss->line += static_cast<int64_t>(unit->source.linesBefore);
      errors.push_back(loss ? validText(failureFor(checker, *loss).text) : "");
    }
    std::string text;
    llvm::raw_string_ostream(text) << llvm::json::Value(std::move(errors));
    return text;
  };
  WorkerOutcome done;
  runInWorkers(
      !units.empty(), supervising(checker.limits), job,
      [&](size_t, WorkerOutcome outcome) { done = std::move(outcome); });
  std::vector<PassOutput> verdicts;
  if (auto errors = llvm::expectedToOptional(
          llvm::json::parse<std::vector<std::string>>(done.text))) {
    for (const std::string &error : *errors)
      verdicts.push_back(
          {error.empty() ? PassOutput::Ok : PassOutput::Failed, error});
  } else if (units.size() != 1) {
    for (Unit *unit : units)
      verdicts.push_back(screen(checker, unit).front());
  } else if (done.exitStatus == Sources::overrunStatus) {
    verdicts.push_back(overrunOf(checker, *units.front()));
  } else {
    verdicts.push_back({PassOutput::Failed, "cannot read it: " + done.text});
  }
  return verdicts;
}

/// Whether `mlir-opt` kept what our MLIR drops. An older one has attributes of
/// its own, and a newer one shows that it knows one by printing it.
static bool losesNothing(Checker &checker, const Unit &unit) {
  if (checker.optimizer.isBuiltIn() || checker.optimizer.isOlder())
    return checker.optimizer.isOlder();
  bool isForeign = false;
  runInWorkers(
      1, supervising(checker.limits),
      [&](size_t) -> std::string {
        return checker.read("<printed>", unit.before.text).module ? ""
                                                                  : "foreign";
      },
      [&](size_t, const WorkerOutcome &done) {
        isForeign = done.kind == WorkerOutcome::Finished && !done.text.empty();
      });
  return isForeign;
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
         llvm::zip_equal(ready, checker.watches && field == &Unit::after
                                    ? optimizer.watchAll(inputs, flags)
                                    : optimizer.runAll(inputs, flags)))
      unit->*field = std::move(output);
  };
  llvm::DenseMap<Unit *, PassOutput> losses;
  for (auto [unit, verdict] : llvm::zip_equal(ready, screen(checker, ready)))
    (verdict.limit == PassOutput::Limit::None ? losses[unit] : unit->before) =
        std::move(verdict);
  llvm::erase_if(ready, [&](Unit *unit) { return !losses.contains(unit); });
  fill(checker.optimizer, {}, &Unit::before);
  for (Unit *unit : ready) {
    PassOutput &before = unit->before;
    if (before.isOk() && !losses[unit].isOk() && !losesNothing(checker, *unit))
      before = losses[unit];
    if (!before.isOk() && before.limit == PassOutput::Limit::None)
      reread(checker, *unit);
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
    wholes.emplace_back(input, checker.function, wholes.size());
  runPasses(checker, wholes, job.passes);

  auto isOk = [](const Unit &unit) { return unit.after.isOk(); };
  for (Unit &whole : wholes) {
    Outline outline(whole.source.text);
    std::vector<std::string> names = outline.entries();
    std::vector<Unit> parts;
    // A text that is too much for the parser is not parsed over and over.
    if (!isOk(whole) && names.size() > 1 &&
        whole.before.limit == PassOutput::Limit::None)
      for (const std::string &name : names)
        if (checker.function.empty() || name == checker.function) {
          Chunk part = whole.source;
          part.text = checker.sources.add("", outline.isolate(name)).text;
          parts.emplace_back(part, name, whole.number);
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

/// For each job, its findings once it has been done.
using Answers = std::vector<std::optional<std::vector<Finding>>>;
using FindingJob = function_ref<std::vector<Finding>(size_t)>;

static std::string serialize(const std::vector<Finding> &findings) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::json::Value(findings);
  return text;
}

static std::optional<std::vector<Finding>> deserialize(StringRef text) {
  return llvm::expectedToOptional(
      llvm::json::parse<std::vector<Finding>>(text));
}

/// Does the jobs in one worker, since a fork costs more than a small proof. A
/// job that kills it or takes long gets no answer, and a new worker goes on.
static Answers answerInRows(size_t count, const WorkerLimits &limits,
                            FindingJob job) {
  constexpr unsigned maxSeconds = 2;
  Answers answers;
  auto rest = [&](size_t) {
    std::signal(SIGALRM, SIG_DFL);
    for (size_t i = answers.size(); i < count; ++i) {
      alarm(maxSeconds);
      sendToParent(serialize(job(i)));
    }
    return std::string();
  };
  WorkerLimits own = supervising(limits);
  own.bytes = limits.bytes;
  while (answers.size() < count && limits.seconds >= maxSeconds)
    runInWorkers(1, own, rest, [&](size_t, const WorkerOutcome &outcome) {
      // The other messages are interim results.
      for (StringRef message : outcome.messages)
        if (message.starts_with("["))
          answers.push_back(deserialize(message));
      if (outcome.kind != WorkerOutcome::Finished)
        answers.emplace_back();
    });
  answers.resize(count);
  return answers;
}

/// Runs each job that has no answer in a worker. One that dies leaves a finding
/// at `placeOf`.
static std::vector<Finding> collect(const Sources &sources, Answers answers,
                                    const WorkerLimits &limits, FindingJob job,
                                    function_ref<Finding(size_t)> placeOf) {
  std::vector<size_t> open;
  for (auto [i, answer] : llvm::enumerate(answers))
    if (!answer)
      open.push_back(i);
  runInWorkers(
      open.size(), supervising(limits),
      [&](size_t i) { return serialize(job(open[i])); },
      [&](size_t i, const WorkerOutcome &outcome) {
        auto &answer = answers[open[i]] = deserialize(outcome.text);
        if (answer)
          return;
        Finding &finding = answer.emplace().emplace_back(placeOf(open[i]));
        FunctionResult &result = finding.result;
        result.crashed = outcome.exitStatus != Sources::overrunStatus;
        result.reason =
            result.crashed ? outcome.text : sources.describeOverrun();
        finding.details = "unknown: " + result.reason + "\n";
      });
  std::vector<Finding> findings;
  for (auto &answer : answers)
    if (answer)
      llvm::move(*answer, std::back_inserter(findings));
  return findings;
}

std::vector<Finding> Checker::check(ArrayRef<Job> jobs) {
  struct Batch : Job {
    size_t job, first;

    std::vector<Finding> place(std::vector<Finding> findings) const {
      for (Finding &finding : findings) {
        finding.job = static_cast<int64_t>(job);
        finding.input += static_cast<int64_t>(first);
      }
      return findings;
    }
  };
  std::vector<Batch> batches;
  for (auto [number, job] : llvm::enumerate(jobs))
    for (size_t i = 0; i < job.inputs.size(); i += batchSize)
      batches.push_back(
          {{ArrayRef(job.inputs).drop_front(i).take_front(batchSize).vec(),
            job.passes},
           number,
           i});

  auto checkBatch = [&](size_t number) {
    const Batch &batch = batches[number];
    std::vector<Unit> units = unitsOf(*this, batch);
    WorkerLimits share = limits;
    share.jobs = std::max<size_t>(limits.jobs / batches.size(), 1);
    limits.jobs = std::max<size_t>(share.jobs / units.size(), 1);
    auto compareUnit = [&](size_t i) {
      if (isCancelled() && units[i].after.limit != PassOutput::Limit::Time)
        return std::vector<Finding>();
      if (!validation.dumpPrefix.empty())
        validation.dumpPrefix += fmt::format("{}-{}-", number, i);
      return compare(*this, units[i], batch.passes);
    };
    Answers answers = isOptimistic && validation.dumpPrefix.empty()
                          ? answerInRows(units.size(), limits, compareUnit)
                          : Answers(units.size());
    isOptimistic = false;
    return batch.place(
        collect(sources, std::move(answers), share, compareUnit,
                [&](size_t i) { return findingAt(units[i], batch.passes); }));
  };
  std::vector<Finding> findings = collect(
      sources, Answers(batches.size()), limits, checkBatch, [&](size_t i) {
        const Batch &batch = batches[i];
        return batch.place(
            {findingAt({batch.inputs.front(), "", 0}, batch.passes)})[0];
      });
  for (Finding &finding : findings)
    finding.flags = jobs[finding.job].passes;
  return findings;
}

} // namespace tosatv

// Validates random pairs, and checks each verdict by execution. See README.md.

#include "test/fuzz/prover/Formula.h"
#include "test/fuzz/prover/Pairs.h"
#include "validator/decide/Batch.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

#include <fmt/format.h>
#include <fstream>
#include <malloc.h>

using namespace fuzz;
using namespace mlir;
namespace cl = llvm::cl;

namespace {

struct Options {
  cl::OptionCategory category{"Options"};
  cl::cat own{category};
  cl::opt<uint64_t> seed{"seed", cl::desc("Picks the pairs"), cl::init(1), own};
  cl::opt<uint64_t> pairs{"pairs", cl::desc("How many pairs to check"),
                          cl::init(2000), own};
  cl::opt<uint64_t> first{"first", cl::desc("The number of the first pair"),
                          own};
  cl::opt<unsigned> jobs{
      "j", cl::desc("How many pairs to work on at once"), cl::Prefix,
      cl::init(llvm::hardware_concurrency().compute_thread_count()), own};
  cl::opt<double> timeout{"timeout", cl::desc("Seconds for each validation"),
                          cl::init(0.2), own};
  cl::opt<std::string> out{"out", cl::desc("The folder for failing pairs"),
                           cl::init("fuzz-failures"), own};
  cl::opt<bool> keep{"keep", cl::desc("Write every pair to that folder"), own};
  cl::opt<unsigned> atLeast{
      "at-least",
      cl::desc("Fail with fewer checked proofs, or refutations, than this"),
      own};
  cl::opt<bool> formulas{
      "formulas", cl::desc("Check the algebra, on formulas with sums"), own};
  cl::opt<bool> claimsProofs{
      "claim-proofs",
      cl::desc("Call each pair proved, to see what the oracle catches"), own};
};

} // namespace

constexpr llvm::StringLiteral failedKind = "FAILED";

static tosatv::FunctionResult validate(ModuleOp before, ModuleOp after,
                                       const tosatv::ValidationOptions &how) {
  tosatv::FunctionPair pair = tosatv::selectFunctions(before, after, "f").at(0);
  tosatv::FunctionResult result;
  tosatv::runInWorkers(
      1, {.seconds = how.seconds},
      [&](size_t) { return tosatv::serialize(tosatv::validate(pair, how)); },
      [&](size_t, const tosatv::WorkerOutcome &outcome) {
        result = tosatv::resultOf(outcome, pair.name);
      });
  return result;
}

static std::string commandFor(const Options &options, uint64_t number) {
  return fmt::format(
      "./dev fuzz --seed {} --first {} --pairs 1 --timeout 10{}{}",
      options.seed.getValue(), number, options.formulas ? " --formulas" : "",
      options.claimsProofs ? " --claim-proofs" : "");
}

/// Gives what the pair counts as, and on further lines what to print.
static std::string checkPair(MLIRContext &context, const Options &options,
                             uint64_t number) {
  Random random(Random(Random(options.seed).next() + number).next());
  bool isReal = options.formulas && random.percent(80);
  std::pair<Formula, Formula> formulas;
  std::optional<PairText> pair;
  if (options.formulas) {
    formulas = makeFormulas(random, !isReal);
    pair = {functionOf(formulas.first, !isReal),
            functionOf(formulas.second, !isReal),
            isReal ? "identities, for --reading arithmetic=real"
                   : "identities"};
  } else {
    pair = makePair(context, random);
  }
  if (!pair)
    return "skipped (one of MLIR's passes crashed)";
  auto before = parseSourceString<ModuleOp>(pair->before, &context),
       after = parseSourceString<ModuleOp>(pair->after, &context);
  if (!before || !after)
    return "skipped (MLIR cannot read what it printed)";

  tosatv::ValidationOptions how;
  how.seconds = options.timeout;
  how.triages = false;
  if (isReal)
    how.reading.pin(tosatv::Knob::RealArithmetic, true);
  tosatv::FunctionResult result;
  if (options.claimsProofs)
    result.verdict = tosatv::Verdict::Proved;
  else
    result = validate(*before, *after, how);
  Judgement judgement =
      isReal ? judgeOverReals(formulas.first, formulas.second, result, random)
             : judge(before->lookupSymbol<func::FuncOp>("f"),
                     after->lookupSymbol<func::FuncOp>("f"), result, how.unroll,
                     random);

  std::string verdict = nameOf(result.verdict).str(),
              folder = fmt::format("{}/{}-{}", options.out.getValue(),
                                   options.seed.getValue(), number),
              report = fmt::format(
                  "verdict: {} ({})\nfault: {}\nmade by: {}\nrepeat: {}\n",
                  verdict, result.reason,
                  judgement.fault.empty() ? "none" : judgement.fault,
                  pair->recipe, commandFor(options, number));
  if (options.keep || !judgement.fault.empty()) {
    if (llvm::sys::fs::create_directories(folder))
      throw std::runtime_error("cannot create " + folder + "\n" + report);
    std::ofstream(folder + "/before.mlir") << pair->before;
    std::ofstream(folder + "/after.mlir") << pair->after;
    std::ofstream(folder + "/report.txt") << report;
  }
  if (!judgement.fault.empty())
    return fmt::format("{}\n{}files: {}\n", failedKind.data(), report, folder);
  if (result.vacuous)
    verdict += ", vacuous";
  if (!judgement.isChecked && !judgement.obstacle.empty())
    verdict += ", unchecked (" + judgement.obstacle + ")";
  return verdict;
}

static bool run(const Options &options) {
  std::unique_ptr<MLIRContext> context = makeContext();
  std::map<std::string, uint64_t> counts;
  auto job = [&](size_t i) {
    try {
      return checkPair(*context, options, options.first + i);
    } catch (const std::exception &error) {
      return fmt::format("{}\n{}\n", failedKind.data(), error.what());
    }
  };
  auto finish = [&](size_t i, tosatv::WorkerOutcome outcome) {
    uint64_t number = options.first + i;
    if (outcome.kind == tosatv::WorkerOutcome::Crashed)
      outcome.text = fmt::format("{}\nin the fuzzer itself, {}\nrepeat: {}\n",
                                 failedKind.data(), outcome.text,
                                 commandFor(options, number));
    else if (outcome.kind != tosatv::WorkerOutcome::Finished)
      outcome.text = "skipped (" + outcome.text + ")";
    auto [kind, details] = StringRef(outcome.text).split('\n');
    ++counts[kind.str()];
    if (!details.empty())
      llvm::outs() << "pair " << number << " " << outcome.text << "\n";
  };
  tosatv::runInWorkers(options.pairs,
                       {.seconds = options.timeout + 30,
                        .jobs = std::max<unsigned>(options.jobs, 1)},
                       job, finish);

  for (const auto &[kind, count] : counts)
    llvm::outs() << fmt::format("{:7} {}\n", count, kind);
  bool hasEnough =
      std::min(counts["proved"], counts["refuted"]) >= options.atLeast;
  if (!hasEnough)
    llvm::outs() << "too few pairs were proved, or too few refuted\n";
  return hasEnough && !counts.contains(failedKind.str());
}

int main(int argc, char **argv) {
  // A thread's own heap would grow a page at a time.
  mallopt(M_ARENA_MAX, 1);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(
      argc, argv, "Checks the verdicts on random pairs by execution.\n");
  bool passed = false;
  tosatv::runOnDeepStack([&] { passed = run(options); });
  return passed ? 0 : 1;
}

// Times tosa-tv on folders of pairs, beside the compiler and a peer.

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <chrono>
#include <fmt/format.h>

namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace {

struct Measurement {
  int exitCode = 0;
  double seconds = 0, cpuSeconds = 0, mebibytes = 0;
};

/// What a pair's optional case.json says.
struct Case {
  std::vector<std::string> flags;
  std::string pipeline;
};

} // namespace

/// The quickest of several runs. A slow one is not repeated.
static Measurement measure(const std::vector<std::string> &command,
                           unsigned runs, unsigned limit) {
  constexpr double slowSeconds = 2;
  std::vector<StringRef> arguments(command.begin(), command.end());
  Measurement best;
  for (unsigned run = 0; run < runs && best.seconds < slowSeconds; ++run) {
    std::optional<llvm::sys::ProcessStatistics> usage;
    auto start = std::chrono::steady_clock::now();
    Measurement now;
    now.exitCode =
        llvm::sys::ExecuteAndWait(command[0], arguments, std::nullopt,
                                  {StringRef(), StringRef(), StringRef()},
                                  limit, 0, nullptr, nullptr, &usage);
    now.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
            .count();
    now.cpuSeconds =
        usage ? std::chrono::duration<double>(usage->TotalTime).count()
              : now.seconds;
    now.mebibytes = usage ? static_cast<double>(usage->PeakMemory) / 1024 : 0;
    if (run == 0 || now.seconds < best.seconds)
      best = now;
  }
  return best;
}

static Case readCase(const std::string &folder) {
  Case result;
  auto file = llvm::MemoryBuffer::getFile(folder + "/case.json");
  std::optional<llvm::json::Value> value =
      file ? llvm::expectedToOptional(llvm::json::parse((*file)->getBuffer()))
           : std::nullopt;
  const llvm::json::Object *object = value ? value->getAsObject() : nullptr;
  if (!object)
    return result;
  if (const llvm::json::Array *flags = object->getArray("flags"))
    for (const llvm::json::Value &flag : *flags)
      result.flags.push_back(flag.getAsString().value_or("").str());
  result.pipeline = object->getString("origin")
                        .value_or("")
                        .split("--pass-pipeline='")
                        .second.split('\'')
                        .first.str();
  return result;
}

static std::vector<std::string>
findPairs(const std::vector<std::string> &roots) {
  std::vector<std::string> folders;
  for (const std::string &root : roots) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(root, error), end;
         !error && entry != end; entry.increment(error))
      if (llvm::sys::path::filename(entry->path()) == "before.mlir")
        folders.push_back(llvm::sys::path::parent_path(entry->path()).str());
  }
  llvm::sort(folders);
  return folders;
}

static std::string describe(const Measurement &run,
                            const std::string &verdict) {
  return fmt::format(" | {:12} {:6.3f} s {:6.3f} cpu {:5.0f} MiB",
                     run.exitCode < 0 ? "killed" : verdict, run.seconds,
                     run.cpuSeconds, run.mebibytes);
}

int main(int argc, char **argv) {
  cl::OptionCategory own("Options");
  cl::list<std::string> roots(cl::Positional, cl::OneOrMore,
                              cl::desc("FOLDER..."), cl::cat(own));
  cl::opt<std::string> peer(
      "peer", cl::desc("Another validator, run as PEER before.mlir after.mlir"),
      cl::cat(own));
  cl::opt<std::string> opt(
      "opt", cl::desc("An mlir-opt, to time the pipeline that case.json names"),
      cl::cat(own));
  cl::opt<unsigned> runs("runs", cl::desc("Runs of each command (default 5)"),
                         cl::init(5), cl::cat(own));
  cl::opt<unsigned> limit("limit", cl::desc("Seconds for one run (default 40)"),
                          cl::init(40), cl::cat(own));
  cl::HideUnrelatedOptions(own);
  cl::ParseCommandLineOptions(
      argc, argv,
      "Times tosa-tv on each folder that holds before.mlir and after.mlir\n");

  std::string tool =
      llvm::sys::path::parent_path(fs::getMainExecutable(argv[0], nullptr))
          .str() +
      "/tosa-tv";
  for (cl::opt<std::string> *program : {&peer, &opt}) {
    if (program->empty())
      continue;
    auto path = llvm::sys::findProgramByName(*program);
    if (!path || !fs::can_execute(*path)) {
      llvm::errs() << "cannot run '" << *program << "'\n";
      return 2;
    }
    *program = *path;
  }
  std::vector<std::string> folders = findPairs(roots);
  if (folders.empty()) {
    llvm::errs() << "no folder holds a before.mlir\n";
    return 2;
  }

  // Over all pairs, and over those on which the peer needs more than a second.
  std::array<double, 2> ours{}, theirs{};
  for (const std::string &folder : folders) {
    Case info = readCase(folder);
    std::string before = folder + "/before.mlir",
                after = folder + "/after.mlir";
    std::vector<std::string> command{tool, before, after};
    llvm::append_range(command, info.flags);
    Measurement run = measure(command, runs, limit);
    constexpr std::array verdicts{"proved", "refuted", "error", "inconclusive"};
    std::string line =
        fmt::format("{:44}", llvm::sys::path::filename(folder).str()) +
        describe(run, verdicts[run.exitCode & 3]);
    ours[0] += run.cpuSeconds;
    if (!opt.empty() && !info.pipeline.empty()) {
      double seconds =
          measure({opt, before, "--pass-pipeline=" + info.pipeline}, runs,
                  limit)
              .seconds;
      line += fmt::format(" | mlir-opt {:6.3f} s, ratio {:.1f}", seconds,
                          run.seconds / seconds);
    }
    if (!peer.empty()) {
      Measurement other = measure({peer, before, after}, runs, limit);
      line += describe(other, fmt::format("peer exit {}", other.exitCode));
      theirs[0] += other.cpuSeconds;
      ours[1] += other.cpuSeconds > 1 ? run.cpuSeconds : 0;
      theirs[1] += other.cpuSeconds > 1 ? other.cpuSeconds : 0;
    }
    (llvm::outs() << line << "\n").flush();
  }
  llvm::outs() << fmt::format("{} pairs: {:.1f} CPU seconds\n", folders.size(),
                              ours[0]);
  if (!peer.empty())
    llvm::outs() << fmt::format("peer: {:.1f} CPU seconds; where it needs over "
                                "1 s, {:.1f} against {:.1f}\n",
                                theirs[0], theirs[1], ours[1]);
}

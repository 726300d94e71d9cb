#include "tosa-tv/Validator.h"

#include "validator/decide/Batch.h"
#include "validator/support/Errors.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"

namespace tosatv::api {

static_assert(verdictNames.size() == size_t(Verdict::Unsupported) + 1 &&
                  size_t(Verdict::Refuted) == size_t(tosatv::Verdict::Refuted),
              "the public verdicts must mirror the validator's");

static ValidationOptions convert(const Options &options) {
  ValidationOptions converted;
  converted.reading =
      valueOrThrow(Reading::parse(options.spec, options.readings));
  constexpr double maxSeconds = 1e6;
  if (!(options.timeoutSeconds > 0 && options.timeoutSeconds <= maxSeconds))
    throw UserError("the timeout must be above 0 and at most 1000000 seconds");
  if (options.memoryLimitBytes == 0 || options.memoryLimitBytes >> 60 != 0)
    throw UserError("the memory limit must be above 0 and below 2^60 bytes");
  converted.seconds = options.timeoutSeconds;
  return converted;
}

static std::vector<FunctionReport> validateOrThrow(mlir::ModuleOp before,
                                                   mlir::ModuleOp after,
                                                   const Options &options) {
  ValidationOptions validation = convert(options);
  if (!before || !after || before.getContext() != after.getContext())
    throw UserError("it takes two modules that share a context");
  if (failed(mlir::verify(before)))
    throw UserError("`before` does not verify");
  if (failed(mlir::verify(after)))
    throw UserError("`after` does not verify");
  // What is around a module must not hide its functions on one side alone.
  mlir::OwningOpRef<mlir::ModuleOp> detached;
  if (after->getParentOp() && !before->getParentOp())
    after = *(detached = after.clone());
  std::vector<FunctionPair> functions = selectFunctions(before, after, "");
  if (functions.empty())
    throw UserError(
        "nothing to compare: `before` has no function that a caller could use");

  std::vector<FunctionReport> reports;
  for (const FunctionResult &result :
       validateAll(functions, validation,
                   {options.timeoutSeconds, options.memoryLimitBytes, 1}))
    reports.push_back({result.name, static_cast<Verdict>(result.verdict),
                       result.reason,
                       llvm::formatv("{0}", toJSON(result)).str()});
  return reports;
}

llvm::Expected<std::vector<FunctionReport>>
validate(mlir::ModuleOp before, mlir::ModuleOp after, const Options &options) {
  // The caller may have been built without exceptions, as LLVM is.
  std::vector<FunctionReport> reports;
  std::optional<std::string> problem;
  runOnDeepStack([&] {
    try {
      reports = validateOrThrow(before, after, options);
    } catch (const UserError &error) {
      problem = error.message;
    }
  });
  if (problem)
    return llvm::createStringError(*problem);
  return reports;
}

} // namespace tosatv::api

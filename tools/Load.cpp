#include "tools/Load.h"

#include "tools/Batch.h"
#include "tools/Errors.h"

namespace tosatv {

std::vector<FunctionPair> loadFunctions(Sources &sources,
                                        const SharedOptions &options,
                                        llvm::StringRef before,
                                        llvm::StringRef after) {
  auto modulesOf = [&](llvm::StringRef path) {
    Chunk file = sources.read(path);
    return llvm::map_to_vector(
        options.split ? Sources::split(file) : std::vector{file},
        [&](Chunk chunk) { return sources.parse(chunk); });
  };
  auto first = modulesOf(before),
       second = after == before ? first : modulesOf(after);
  if (first.size() != second.size())
    throw UserError("'" + before + "' and '" + after +
                    "' have different numbers of chunks");
  std::vector<FunctionPair> functions;
  std::vector<std::string> names;
  for (auto [source, target] : llvm::zip_equal(first, second)) {
    llvm::append_range(functions,
                       selectFunctions(source, target, options.function));
    for (const FunctionPair &pair : pairFunctions(source, target))
      names.push_back(pair.name);
  }
  if (functions.empty() && !names.empty() && !options.function.empty())
    throw UserError("'" + before + "' has no function '" + options.function +
                    "'; it has " + llvm::join(names, ", "));
  if (functions.empty())
    throw UserError("'" + before + "' has no function that a caller could use");
  return functions;
}

} // namespace tosatv

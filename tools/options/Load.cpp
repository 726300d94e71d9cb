#include "tools/options/Load.h"

#include "validator/decide/Batch.h"
#include "validator/upgrade/Lexer.h"
#include "validator/upgrade/Upgrade.h"

using llvm::StringRef;

namespace tosatv {

UserError noFunction(llvm::StringRef path, llvm::StringRef wanted,
                     llvm::ArrayRef<std::string> names) {
  if (wanted.empty() || names.empty())
    return UserError("nothing to compare: '" + path +
                     "' has no function that a caller could use");
  return UserError("'" + path + "' has no function '" + wanted + "'; it has " +
                   llvm::join(names, ", "));
}

/// Whether `text` may have the symbol, in any form.
static bool mentions(StringRef text, StringRef symbol) {
  for (Lexer lexer(text); !lexer.peek().empty();)
    if (lexer.next().ltrim('@').trim('"') == symbol)
      return true;
  return false;
}

std::vector<bool> chunksWith(StringRef function, llvm::ArrayRef<Chunk> chunks) {
  StringRef symbol =
      function.substr(function.rfind(':') + 1).ltrim('@').trim('"');
  std::vector<bool> wanted;
  for (Chunk chunk : chunks)
    wanted.push_back(chunks.size() > 1 && !symbol.empty() &&
                     mentions(chunk.text, symbol));
  // If none does, all are read, to say what they have.
  return llvm::is_contained(wanted, true) ? wanted
                                          : std::vector(chunks.size(), true);
}

Loaded loadFunctions(Sources &sources, const SharedOptions &options,
                     llvm::StringRef before,
                     std::optional<llvm::StringRef> after) {
  sources.limitParsing(options.limits().seconds);
  std::vector<Chunk> first = sources.readChunks(before, options.split),
                     second = after ? sources.readChunks(*after, options.split)
                                    : first;
  if (after && first.size() != second.size())
    throw UserError("'" + before + "' has " + llvm::Twine(first.size()) +
                    " chunks, but '" + *after + "' has " +
                    llvm::Twine(second.size()));

  std::vector<bool> wanted = chunksWith(options.function, first);
  Loaded loaded;
  std::vector<std::string> names;
  for (auto [one, other, isWanted] : llvm::zip_equal(first, second, wanted)) {
    if (!isWanted)
      continue;
    try {
      mlir::ModuleOp source = sources.parse(one),
                     target = after ? sources.parse(other) : source;
      Watchdog watchdog = sources.watch(one.file);
      if (std::optional<Note> error = shareAge(source, target)) {
        sources.printErrors(llvm::errs(), *error);
        throw ReportedError();
      }
      llvm::append_range(loaded.functions,
                         selectFunctions(source, target, options.function));
      for (const FunctionPair &pair : pairFunctions(source, target))
        names.push_back(pair.name);
    } catch (const ReportedError &) {
      loaded.code = Exit::Error;
    }
  }
  if (!loaded.functions.empty())
    return loaded;
  if (loaded.code == Exit::Error)
    throw ReportedError();
  throw noFunction(before, options.function, names);
}

} // namespace tosatv

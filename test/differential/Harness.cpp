// Runs inside mlir-runner, and calls compiled functions on the inputs that
// standard input lists.

#include "test/differential/Array.h"

#include <cstring>
#include <iostream>
#include <sstream>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace tosatv::differential;

/// Takes the address of each argument, and then where to put the results.
using PackedFunction = void (*)(void **);

/// The fields of a memref descriptor, or the one word of a scalar.
static void appendArgument(std::vector<uint64_t> &words, const Array &array,
                           std::vector<char> &storage) {
  if (array.isScalar) {
    words.push_back(array.elements[0]);
    return;
  }
  storage.resize(array.elements.size() * array.bytes + 1);
  for (size_t i = 0; i < array.elements.size(); ++i)
    std::memcpy(&storage[i * array.bytes], &array.elements[i], array.bytes);
  auto address = reinterpret_cast<uint64_t>(storage.data());
  words.insert(words.end(), {address, address, 0});
  words.insert(words.end(), array.shape.begin(), array.shape.end());
  std::vector<uint64_t> strides(array.shape.size(), 1);
  for (size_t d = strides.size(); d-- > 1;)
    strides[d - 1] = strides[d] * array.shape[d];
  words.insert(words.end(), strides.begin(), strides.end());
}

/// Fills `array` from the field at or after `offset` of a returned struct.
static void takeResult(Array &array, const char *fields, size_t &offset) {
  auto take = [&]<typename T>(T value, size_t bytes) {
    offset = (offset + bytes - 1) / bytes * bytes;
    std::memcpy(static_cast<void *>(&value), fields + offset, bytes);
    offset += bytes;
    return value;
  };
  if (array.isScalar) {
    array.elements = {take(uint64_t(), array.bytes)};
    return;
  }
  take(uint64_t(), 8);
  const char *data = take(fields, 8);
  int64_t start = take(int64_t(), 8), count = 1;
  std::vector<int64_t> strides(array.shape.size());
  for (int64_t &size : array.shape)
    count *= size = take(int64_t(), 8);
  for (int64_t &stride : strides)
    stride = take(int64_t(), 8);
  array.elements.assign(count, 0);
  for (int64_t i = 0; i < count; ++i) {
    int64_t position = start, rest = i;
    for (size_t d = strides.size(); d-- > 0; rest /= array.shape[d])
      position += rest % array.shape[d] * strides[d];
    std::memcpy(&array.elements[i], data + position * array.bytes, array.bytes);
  }
}

static Arrays call(PackedFunction function, const Arrays &arguments,
                   Arrays results) {
  std::vector<uint64_t> words, fields;
  std::vector<std::vector<char>> storage(arguments.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    appendArgument(words, arguments[i], storage[i]);
  for (const Array &result : results)
    fields.resize(fields.size() + 3 + 2 * result.shape.size());
  std::vector<void *> addresses;
  for (uint64_t &word : words)
    addresses.push_back(&word);
  addresses.push_back(fields.data());
  function(addresses.data());
  size_t offset = 0;
  for (Array &result : results)
    takeResult(result, reinterpret_cast<const char *>(fields.data()), offset);
  return results;
}

/// Reads a line with the layout of the results and the arguments of each run.
/// Prints a line for each run until one crashes, and then an empty line.
extern "C" void serveRuns(PackedFunction function) {
  std::ios::sync_with_stdio(false);
  Arrays layout;
  std::vector<Arrays> runs;
  std::cin >> layout >> runs;
  if (pid_t child = fork()) {
    waitpid(child, nullptr, 0);
    std::cout << '\n' << std::flush;
    return;
  }
  // A mutant may crash or never end.
  rlimit seconds{2, 2}, noCore{0, 0};
  setrlimit(RLIMIT_CPU, &seconds);
  setrlimit(RLIMIT_CORE, &noCore);
  for (int number : {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP})
    signal(number, SIG_DFL);
  for (const Arrays &arguments : runs) {
    std::ostringstream line;
    line << call(function, arguments, layout) << '\n';
    std::cout << line.str() << std::flush;
  }
  _exit(0);
}

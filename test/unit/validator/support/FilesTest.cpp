#include "validator/support/Files.h"
#include "validator/support/Errors.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <gtest/gtest.h>
#include <sys/resource.h>

using namespace tosatv;
namespace fs = llvm::sys::fs;

TEST(Files, AWriteThatFailsMidwayLeavesTheOldFileAndNothingElse) {
  llvm::SmallString<128> folder;
  ASSERT_FALSE(fs::createUniqueDirectory("tosa-tv-test", folder));
  std::string path = (folder + "/baseline").str();
  writeFile(path, "old");

  // A limit on the size of files stands in for a full disk.
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  rlimit tight{100, usual.rlim_max};
  auto *handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(writeFile(path, std::string(1000, 'x')), UserError);
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ((*llvm::MemoryBuffer::getFile(path))->getBuffer(), "old");
  EXPECT_FALSE(fs::remove(path));
  EXPECT_FALSE(fs::remove(folder)) << "the folder is not empty";
}

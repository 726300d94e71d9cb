#include "validator/execute/Npy.h"

#include "semantics/eval/Shapes.h"
#include "semantics/term/Arithmetic.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace tosatv;
using namespace std::string_literals;

namespace {

struct Npy : testing::Test {
  static std::string file(const std::string &header, const std::string &data) {
    return "\x93NUMPY\x01\0"s + static_cast<char>(header.size()) + '\0' +
           header + data;
  }
  /// The array as text, or the error.
  static std::string show(llvm::Expected<Array> array) {
    return array ? array->text() : llvm::toString(array.takeError());
  }
  std::string read(StringRef bytes) { return show(readNpy(bytes, &context)); }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  mlir::Builder b{&context};
};

} // namespace

TEST_F(Npy, WritesTheDocumentedLayout) {
  std::string header =
      "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  EXPECT_EQ(writeNpy({b.getI16Type(), {2}, {1, 0xFFFE}}),
            file(header + "\n", "\x01\0\xFE\xFF"s));
}

TEST_F(Npy, ReadsBigEndianColumnMajorData) {
  EXPECT_EQ(read(file("{\"shape\":(2,3),'fortran_order':True,'descr':'>u2'}",
                      "\0\1\0\4\0\2\0\5\0\3\1\0"s)),
            "tensor<2x3xui16> = [[1, 2, 3], [4, 5, 256]]");
}

TEST_F(Npy, KeepsEveryTypeThroughAFile) {
  for (Type type : std::initializer_list<Type>{
           b.getI1Type(), b.getI4Type(), b.getIntegerType(8, false),
           b.getIntegerType(48), b.getIndexType(), b.getF16Type(),
           b.getBF16Type(), b.getType<Float8E4M3FNType>(), b.getF64Type()}) {
    Array array = Array::generate(type, {4, 5}, scramble);
    Array stored = llvm::cantFail(readNpy(writeNpy(array), &context));
    EXPECT_EQ(show(convertNpy(stored, type)), array.text());
  }
}

TEST_F(Npy, RefusesAValueThatTheTypeLacks) {
  EXPECT_EQ(show(convertNpy({b.getI8Type(), {}, {8}}, b.getI4Type())),
            "it holds 8, which is not a value of i4");
}

TEST_F(Npy, RefusesAShapeWhoseSizeOverflows) {
  EXPECT_TRUE(StringRef(read(file("{'descr':'<f4','fortran_order':False,"
                                  "'shape':(4294967296,4294967296)}",
                                  "")))
                  .starts_with("it is cut off"));
}

TEST_F(Npy, RefusesEveryTruncation) {
  std::string bytes =
      writeNpy(Array::generate(b.getF32Type(), {2, 3}, scramble));
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_TRUE(StringRef(read(bytes.substr(0, size))).starts_with("it is "))
        << size;
}

TEST_F(Npy, ReadsMutatedBytesConsistentlyOrNotAtAll) {
  const std::string original =
      writeNpy(Array::generate(b.getI16Type(), {2, 3}, scramble));
  constexpr StringLiteral syntax = "0123456789(),:'{}<>-iufb ";
  unsigned accepted = 0, refused = 0;
  for (uint64_t seed = 0; seed < 20000; ++seed) {
    std::string bytes = original;
    for (uint64_t n = 0; n <= seed % 3; ++n) {
      uint64_t noise = scramble(seed * 3 + n);
      bytes[noise % bytes.size()] = seed % 2 != 0
                                        ? syntax[(noise >> 32) % syntax.size()]
                                        : static_cast<char>(noise >> 32);
    }
    if (llvm::Expected<Array> array = readNpy(bytes, &context)) {
      ++accepted;
      ASSERT_EQ(array->bits.size(), countOf(array->shape));
      ASSERT_EQ(read(writeNpy(*array)), array->text());
    } else {
      ++refused;
      ASSERT_NE(llvm::toString(array.takeError()), "");
    }
  }
  EXPECT_GT(accepted, 0U);
  EXPECT_GT(refused, 0U);
}

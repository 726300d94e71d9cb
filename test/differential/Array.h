// Concrete values, and the text in which they go to and from compiled code.
#pragma once

#include <cstdint>
#include <istream>
#include <ostream>
#include <vector>

namespace tosatv::differential {

/// A tensor in row-major order, or a scalar.
struct Array {
  bool isScalar = false;
  /// Of an element in memory.
  size_t bytes = 0;
  std::vector<int64_t> shape;
  std::vector<uint64_t> elements;
};
using Arrays = std::vector<Array>;

template <typename T>
std::ostream &operator<<(std::ostream &out, const std::vector<T> &list) {
  out << list.size();
  for (const T &item : list)
    out << ' ' << item;
  return out;
}

template <typename T>
std::istream &operator>>(std::istream &in, std::vector<T> &list) {
  size_t size = 0;
  in >> size;
  list.resize(size);
  for (T &item : list)
    in >> item;
  return in;
}

inline std::ostream &operator<<(std::ostream &out, const Array &array) {
  return out << array.isScalar << ' ' << array.bytes << ' ' << array.shape
             << ' ' << array.elements;
}

inline std::istream &operator>>(std::istream &in, Array &array) {
  return in >> array.isScalar >> array.bytes >> array.shape >> array.elements;
}

} // namespace tosatv::differential

// A tensor that single stores have changed, in all of its versions.
//
// A loop that stores one element in each iteration would otherwise build a
// chain of maps, and each read would walk it. Here version v is the base with
// the first v stores. A store to the latest version adds one more, and leaves
// the earlier versions as they were.
#pragma once

#include "semantics/eval/Rows.h"

namespace tosatv {

class Stores;

/// What a tensor term evaluates to.
struct TensorValue {
  TensorValue(Rows *rows = nullptr) : rows(rows) {}
  TensorValue(Stores *stores, uint64_t version)
      : stores(stores), version(version) {}

  /// As `Rows::read`.
  const Lanes &read(ArrayRef<const Lanes *> index, Lanes &scratch) const;

  Rows *rows = nullptr;
  Stores *stores = nullptr;
  uint64_t version = 0;
};

class Stores {
public:
  /// Each size is positive.
  Stores(TensorValue base, ArrayRef<int64_t> shape);

  /// Whether a store to `version`, as a tensor of `sizes`, can be added here.
  bool continues(uint64_t version, ArrayRef<int64_t> sizes) const {
    return version == latest && sizes == ArrayRef(shape);
  }
  /// Gives the new version. A store out of bounds changes nothing.
  TensorValue store(ArrayRef<const Lanes *> index, Datum value);
  void read(uint64_t version, ArrayRef<const Lanes *> index,
            Lanes &result) const;

private:
  std::optional<uint64_t> positionOf(ArrayRef<const Lanes *> index,
                                     size_t lane) const;

  struct Change {
    uint64_t version;
    Datum value;
  };

  TensorValue base;
  SmallVector<int64_t> shape;
  uint64_t latest = 0;
  /// By row-major position, and then by version.
  llvm::DenseMap<uint64_t, SmallVector<Change, 1>> changes;
};

} // namespace tosatv

// linalg.pack and linalg.unpack.

#include "semantics/translate/OpTable.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace tosatv {
namespace {

/// How the dimensions of a plain tensor are cut into tiles.
struct Tiling {
  template <typename OpType>
  Tiling(Translator &b, OpType op, Indices plain, Indices packed)
      : tiled(op.getInnerDimsPos()), outerOrder(op.getOuterDimsPerm()),
        tileOf(plain.size(), b.index(1)) {
    if (outerOrder.empty())
      outerOrder = llvm::to_vector(llvm::seq<int64_t>(plain.size()));
    Terms tiles = b.indicesOf(op.getMixedTiles());
    for (auto [d, tile] : llvm::zip_equal(tiled, tiles)) {
      b.require(tile > 0, "a tile size must be positive");
      tileOf[d] = tile;
    }
    Shape fewest, enough(packed);
    for (auto [d, count] : llvm::zip(outerOrder, enough)) {
      fewest.push_back(ceilDiv(plain[d], tileOf[d]));
      if (llvm::is_contained(tiled, d))
        count = max(count, fewest.back());
      else
        count = fewest.back();
    }
    fewest.append(tiles);
    llvm::copy(tiles, enough.end() - tiles.size());
    // The definition lets an unpack drop whole tiles, but the verifier does
    // not.
    Term mayHaveSpare =
        std::is_same_v<OpType, linalg::UnPackOp>
            ? b.unknown("an unpack may have spare tiles", b.boolean(true))
            : b.boolean(false);
    b.require(
        select(allEqual(b.context, packed, fewest), b.boolean(true),
               select(allEqual(b.context, packed, enough), mayHaveSpare,
                      b.boolean(false))),
        "the packed shape must be the fewest tiles that cover the plain one");
  }

  SmallVector<int64_t> tiled, outerOrder;
  /// By plain dimension.
  Terms tileOf;
};

} // namespace

static Tensor pack(Translator &b, linalg::PackOp op) {
  Tensor source = b[op.getSource()], dest = b[op.getDest()];
  Tiling tiling(b, op, source.shape, dest.shape);
  if (!op.getPaddingValue())
    for (int64_t d : tiling.tiled)
      b.require(eq(source.shape[d] % tiling.tileOf[d], 0),
                "without padding, a tile must divide its dimension");
  return b.tensor(dest.shape, [&](Indices i) {
    Terms index(source.rank());
    for (int64_t d : tiling.outerOrder)
      index[d] = i.consume_front() * tiling.tileOf[d];
    for (int64_t d : tiling.tiled)
      index[d] = index[d] + i.consume_front();
    if (!op.getPaddingValue())
      return source(index);
    return select(inBounds(b.context, index, source.shape), source(index),
                  b[op.getPaddingValue()].data);
  });
}

static Tensor unpack(Translator &b, linalg::UnPackOp op) {
  Tensor source = b[op.getSource()], dest = b[op.getDest()];
  Tiling tiling(b, op, dest.shape, source.shape);
  return b.tensor(dest.shape, [&](Indices i) {
    Terms index;
    for (int64_t d : tiling.outerOrder)
      index.push_back(i[d] / tiling.tileOf[d]);
    for (int64_t d : tiling.tiled)
      index.push_back(i[d] % tiling.tileOf[d]);
    return source(index);
  });
}

void addLinalgPackOps(OpTable &ops) {
  ops.add("linalg dialect", pack);
  ops.add("linalg dialect", unpack);

  ops.reads<linalg::PackOp, linalg::UnPackOp>(
      {"inner_dims_pos", "outer_dims_perm", "static_inner_tiles"});
}

} // namespace tosatv

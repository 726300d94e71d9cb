// The innermost dimension of a fold such as
//
//   fold(k < 64, s from 0: s + x[i, k] * w[j, k])      with a lane for each j
//
// is run in one go. The factor that the lanes share is computed with a lane for
// each k. The other is computed as usual, but kept as a matrix for the next i.
// Each lane still takes its steps in order, and rounds each product and sum.

#include "semantics/eval/Machine.h"

#include <bit>

namespace tosatv {

/// A run that is not swept starts its matrices anew beyond this.
constexpr uint64_t maxMatrixElements = 16'000'000;
/// How many steps of one lane cost a unit of work.
constexpr uint64_t productsPerWork = 16;

template <typename Number>
using BitsOf = std::conditional_t<sizeof(Number) == 4, uint32_t, uint64_t>;

template <typename Number>
static Number numberIn(const Lanes &lanes, size_t lane) {
  return std::bit_cast<Number>(
      static_cast<BitsOf<Number>>(lanes.bits[lanes.isUniform() ? 0 : lane]));
}

/// Takes the columns from `column` on, as long as `Width` of them are left,
/// which then stay in registers.
template <size_t Width, typename Number>
[[gnu::always_inline]] static inline void
addColumns(const Number *scales, size_t count, const Number *rows, Number *sums,
           size_t width, size_t &column) {
  using Block [[gnu::vector_size(Width * sizeof(Number))]] = Number;
  for (; column + Width <= width; column += Width) {
    Block sum, row;
    std::memcpy(&sum, sums + column, sizeof(Block));
    for (size_t i = 0; i < count; ++i) {
      std::memcpy(&row, rows + i * width + column, sizeof(Block));
      sum += scales[i] * row;
    }
    std::memcpy(sums + column, &sum, sizeof(Block));
  }
}

template <typename Number>
[[gnu::always_inline]] static inline void
addRowsAs(const void *scales, size_t count, const void *rows, void *sums,
          size_t width) {
  size_t column = 0;
  auto *x = static_cast<const Number *>(scales),
       *y = static_cast<const Number *>(rows);
  auto *out = static_cast<Number *>(sums);
  addColumns<64>(x, count, y, out, width, column);
  addColumns<32>(x, count, y, out, width, column);
  addColumns<8>(x, count, y, out, width, column);
  addColumns<1>(x, count, y, out, width, column);
}

/// It is no template, since one cannot have clones.
#ifdef __x86_64__
[[gnu::target_clones("avx2", "default")]]
#endif
static void addRows(bool isFloat, bool isWide, const void *scales, size_t count,
                    const void *rows, void *sums, size_t width) {
  if (isFloat && isWide)
    addRowsAs<double>(scales, count, rows, sums, width);
  else if (isFloat)
    addRowsAs<float>(scales, count, rows, sums, width);
  else if (isWide)
    addRowsAs<uint64_t>(scales, count, rows, sums, width);
  else
    addRowsAs<uint32_t>(scales, count, rows, sums, width);
}

bool Matrix::fits(Sort sort) {
  return sort == Sort::f32() || sort == Sort::f64() ||
         (!sort.isFloat() && !sort.isIndex());
}

Matrix::Matrix(Sort sort, size_t numRows, size_t numColumns)
    : sort(sort), numColumns(numColumns) {
  size_t size = numRows * numColumns;
  if (sort == Sort::f32())
    elements = std::vector<float>(size);
  else if (sort == Sort::f64())
    elements = std::vector<double>(size);
  else if (sort.width <= 32)
    elements = std::vector<uint32_t>(size);
  else
    elements = std::vector<uint64_t>(size);
}

bool Matrix::setRow(size_t row, const Lanes &lanes) {
  std::visit(
      [&]<typename Number>(std::vector<Number> &all) {
        for (size_t i = 0; i < numColumns; ++i)
          all[row * numColumns + i] = numberIn<Number>(lanes, i);
      },
      elements);
  if (lanes.flags.empty())
    return true;
  flags.resize(numColumns);
  for (auto [i, own] : llvm::enumerate(flags))
    own |= lanes[i].flags;
  return !hasOpenBits(lanes);
}

void Matrix::addScaled(const Lanes &scales, size_t first, size_t count,
                       Lanes &sums) const {
  if (sums.size() != numColumns) {
    sums.bits.assign(numColumns, uint64_t(sums.bits[0]));
    if (!sums.flags.empty())
      sums.flags.assign(numColumns, uint8_t(sums.flags[0]));
  }
  sums.isRun = false;
  std::visit(
      [&]<typename Number>(const std::vector<Number> &all) {
        std::array<Number, 1 << rowLengthLog2> factors, totals;
        for (size_t i = 0; i < count; ++i)
          factors[i] = numberIn<Number>(scales, i);
        for (size_t i = 0; i < numColumns; ++i)
          totals[i] = numberIn<Number>(sums, i);
        addRows(sort.isFloat(), sort.width > 32, factors.data(), count,
                &all[first * numColumns], totals.data(), numColumns);
        for (uint64_t i = 0, mask = sort.mask(); i < numColumns; ++i)
          sums.bits[i] = std::bit_cast<BitsOf<Number>>(totals[i]) & mask;
      },
      elements);
  uint8_t shared = unionOfFlags(scales);
  if (!shared && flags.empty())
    return;
  sums.flags.resize(numColumns);
  for (auto [i, own] : llvm::enumerate(sums.flags))
    own |= shared | (flags.empty() ? 0 : flags[i]);
}

/// Gives the last index of the loop these values, and forgets what uses it.
static void setLastIndex(Frame &frame, const FactorSlots &factor, int64_t first,
                         size_t count) {
  frame.values[frame.kernel->binder->indices.size() - 1].lanes.assignRun(first,
                                                                         count);
  for (unsigned slot : factor.parts)
    frame.known[slot] = nullptr;
}

/// Null if it has a flag that stands in the way.
const Matrix *Evaluator::Machine::matrixOf(Frame &frame,
                                           const FactorSlots &factor,
                                           int64_t count) {
  SmallVector<uint64_t, 12> key{reinterpret_cast<uintptr_t>(&factor),
                                static_cast<uint64_t>(count)};
  size_t width = 1;
  for (unsigned slot : factor.leaves) {
    const Slot &leaf = get(frame, slot);
    if (frame.kernel->instructions[slot].term.sort().isTensor()) {
      key.append({reinterpret_cast<uintptr_t>(leaf.tensor.rows),
                  reinterpret_cast<uintptr_t>(leaf.tensor.stores),
                  leaf.tensor.version});
      continue;
    }
    const Lanes &lanes = leaf.view();
    width = std::max(width, lanes.size());
    key.append({lanes.size(), lanes.isRun, lanes.flags.size()});
    llvm::append_range(
        key, ArrayRef(lanes.bits).take_front(lanes.isRun ? 1 : lanes.size()));
    llvm::append_range(key, lanes.flags);
  }
  if (auto known = matrices.find(key); known != matrices.end())
    return known->second ? &*known->second : nullptr;

  if (static_cast<uint64_t>(count) > maxMatrixElements / width)
    return nullptr;
  if (numMatrixElements > maxMatrixElements) {
    matrices.clear();
    numMatrixElements = 0;
  }
  charge(tensorCost + count * width / 2);
  std::optional<Matrix> matrix(
      std::in_place, frame.kernel->instructions[factor.root].term.sort(), count,
      width);
  for (int64_t i = 0; i < count && matrix; ++i) {
    setLastIndex(frame, factor, i, 1);
    if (!matrix->setRow(i, get(frame, factor.root).view()))
      matrix.reset();
  }
  setLastIndex(frame, factor, 0, 1);
  numMatrixElements += count * width + tensorCost;
  std::optional<Matrix> &kept = matrices[key] = std::move(matrix);
  return kept ? &*kept : nullptr;
}

/// Runs the `count` steps of the last dimension, if they are a sum of products.
/// If not, it leaves the frame at the first of them.
bool Evaluator::Machine::addProducts(Frame &frame, int64_t count) {
  const Kernel &kernel = *frame.kernel;
  int last = static_cast<int>(kernel.binder->indices.size()) - 1;
  unsigned step = kernel.roots[0];
  for (const Instruction *branch = &kernel.instructions[step];
       branch->term.is(Op::Select) && !branch->capture;
       branch = &kernel.instructions[step]) {
    const Lanes *test = kernel.instructions[branch->operands[0]].level < last
                            ? &get(frame, branch->operands[0]).view()
                            : nullptr;
    if (!test || !test->isUniform() || !test->flags.empty())
      return false;
    step = branch->operands[test->bits[0] ? 1 : 2];
  }
  auto found = kernel.products.find(step);
  if (found == kernel.products.end())
    return false;
  auto isShared = [&](const FactorSlots &factor) {
    return llvm::all_of(factor.leaves, [&](unsigned slot) {
      return kernel.instructions[slot].term.sort().isTensor() ||
             get(frame, slot).view().isUniform();
    });
  };
  const FactorSlots *shared = &found->second[0], *own = &found->second[1];
  if (!isShared(*shared))
    std::swap(shared, own);
  Lanes &sums = frame.values[last + 1].lanes;
  if (!isShared(*shared) || isShared(*own) || hasOpenBits(sums))
    return false;

  // Either factor may read a tensor whose own loops add matrices, or free them.
  constexpr int64_t length = 1 << rowLengthLog2;
  SmallVector<Lanes, 2> scales;
  for (int64_t first = 0; first < count; first += length) {
    setLastIndex(frame, *shared, first, std::min(length, count - first));
    scales.push_back(get(frame, shared->root).view());
  }
  setLastIndex(frame, *shared, 0, 1);
  const Matrix *matrix = llvm::any_of(scales, hasOpenBits)
                             ? nullptr
                             : matrixOf(frame, *own, count);
  if (!matrix)
    return false;
  for (auto [number, part] : llvm::enumerate(scales)) {
    int64_t first = static_cast<int64_t>(number) * length;
    matrix->addScaled(part, first, std::min(length, count - first), sums);
  }
  charge(4 * operatorCost + count * matrix->width() / productsPerWork);
  return true;
}

} // namespace tosatv

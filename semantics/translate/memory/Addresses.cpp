// Finds the window that an offset and strides describe.
//
// The exact window goes through addresses, and so through divisions that proofs
// handle badly. Most such memrefs are really slices or reshapes, so that form
// is guessed too. In a buffer of 37x18, the offset 18 * i + j and the strides
// [18, 1] suggest the slice at (i, j). The guess *fits* if it has that offset
// and those strides, and stays within each dimension.
//
// The invariant is that the guess is used only where it fits. A replay selects
// on that. A proof may take the guess outright for `after`, which must then be
// shown to fit.

#include "semantics/translate/memory/Addresses.h"

#include "semantics/translate/memory/Products.h"

using namespace mlir;

namespace tosatv {

using Monomial = SumOfProducts::Monomial;
/// Whether there is an index, and which.
using Found = std::pair<Term, Terms>;

static Found merge(Term condition, Found then, const Found &otherwise) {
  then.first = merge(condition, then.first, otherwise.first);
  for (auto [i, other] : llvm::zip_equal(then.second, otherwise.second))
    i = merge(condition, i, other);
  return then;
}

namespace {

/// The addresses of a shape under a layout.
class Lattice {
public:
  Lattice(Builder &b, Shape shape, Layout layout)
      : b(b), shape(std::move(shape)), layout(std::move(layout)) {
    for (auto [d, size] : llvm::enumerate(this->shape))
      if (!size.isValue(1))
        order.push_back(d);
    const Terms &strides = this->layout.strides;
    if (llvm::all_of(order, [&](size_t d) { return strides[d].isConst(); }))
      llvm::sort(order, [&](size_t x, size_t y) {
        return std::pair(strides[y].value(), x) <
               std::pair(strides[x].value(), y);
      });
  }

  /// Whether each stride steps over all that the smaller ones reach.
  Term isOrdered() const {
    if (order.size() == 1)
      return orElse(ne(layout.strides[order[0]], 0), shape[order[0]] <= 1);
    Term holds = b.boolean(true), extent = b.index(1);
    for (size_t d : llvm::reverse(order)) {
      holds = andAlso(holds, layout.strides[d] >= extent);
      extent = extent + (shape[d] - 1) * layout.strides[d];
    }
    return holds;
  }

  /// The index at `address`, if `isOrdered` holds.
  Found divide(Term address) const {
    Term rest = address - layout.offset;
    Terms index(shape.size(), b.index(0));
    for (size_t d : order) {
      index[d] = rest / layout.strides[d];
      rest = rest % layout.strides[d];
    }
    return {eq(rest, 0) & inBounds(b.context, index, shape), index};
  }

  /// The last index at `address`.
  Found find(Term address) const {
    if (layout.strides == Layout::rowMajor(b.context, shape).strides) {
      Term position = address - layout.offset;
      return {inBounds(position, product(b.context, shape)),
              unflatten(position, shape)};
    }
    if (isOrdered().isTrue())
      return divide(address);
    auto addressOf = [&](Indices i) { return Terms{layout.addressOf(i)}; };
    return merge(isOrdered(), divide(address),
                 searchSource(b, shape, addressOf, address));
  }

  /// Whether each address is from 0 to below `count`, unless there is none.
  Term staysBelow(Term count) const {
    Term low = layout.offset, high = low;
    for (size_t d : order) {
      Term stride = layout.strides[d], span = (shape[d] - 1) * stride;
      low = low + select(stride < 0, span, b.index(0));
      high = high + select(stride < 0, b.index(0), span);
    }
    return andAlso(low >= 0, high < count);
  }

  Builder &b;
  Shape shape;
  Layout layout;

private:
  /// The dimensions that count, from the widest stride down.
  SmallVector<size_t> order;
};

/// Neighbouring dimensions of a buffer that a guess takes as one.
struct Axis {
  SmallVector<size_t> dimensions;
  Shape shape;
  /// Of its last dimension.
  Term stride;
  Monomial unit;

  /// What the memref has along it: an offset, and some of its dimensions.
  SumOfProducts offset = {};
  SmallVector<std::pair<size_t, SumOfProducts>> steps = {};
};

/// A guess that a memref is a slice of some reshape of a buffer.
class Guess {
public:
  static std::optional<Guess> of(Translator &b, const Lattice &buffer,
                                 const Lattice &memref);

  Term fits() const;
  Terms toBuffer(Indices index) const;
  Found fromBuffer(Indices element) const;

private:
  Guess(Lattice buffer, Lattice memref)
      : buffer(std::move(buffer)), memref(std::move(memref)) {}

  Axis *widestDivisorOf(const Monomial &monomial);
  bool distribute();
  bool seemsToOverflow(const Axis &axis, const TermMap &bounds) const;
  Lattice along(const Axis &axis) const;

  Lattice buffer, memref;
  SmallVector<Axis, 4> axes;
};

} // namespace

Axis *Guess::widestDivisorOf(const Monomial &monomial) {
  Axis *best = nullptr;
  for (Axis &axis : axes)
    if (monomial.dividedBy(axis.unit) &&
        (!best || (axis.unit != best->unit && axis.unit.dividedBy(best->unit))))
      best = &axis;
  return best;
}

/// Shares the memref's offset and strides out among the axes, if they divide.
bool Guess::distribute() {
  for (Axis &axis : axes) {
    axis.offset = {};
    axis.steps.clear();
  }
  auto give = [&](const Monomial &monomial, auto accept) {
    Axis *axis = widestDivisorOf(monomial);
    if (axis)
      accept(*axis, monomial.dividedBy(axis->unit).value_or(Monomial()));
    return axis != nullptr;
  };
  for (size_t d = 0; d < memref.shape.size(); ++d) {
    std::optional<Monomial> stride =
        SumOfProducts::of(memref.layout.strides[d]).asMonomial();
    auto step = [&](Axis &axis, const Monomial &quotient) {
      axis.steps.push_back({d, {{quotient}}});
    };
    if (!memref.shape[d].isValue(1) && !(stride && give(*stride, step)))
      return false;
  }
  for (Monomial monomial :
       SumOfProducts::of(memref.layout.offset - buffer.layout.offset)
           .monomials) {
    // A constant is a sum over all the axes.
    for (Axis &axis : axes)
      if (monomial.factors.empty() && axis.unit.factors.empty() &&
          axis.unit.coefficient > 0) {
        axis.offset.add({{}, monomial.coefficient / axis.unit.coefficient});
        monomial.coefficient %= axis.unit.coefficient;
      }
    auto shift = [](Axis &axis, const Monomial &by) { axis.offset.add(by); };
    if (monomial.coefficient != 0 && !give(monomial, shift))
      return false;
  }
  return true;
}

bool Guess::seemsToOverflow(const Axis &axis, const TermMap &bounds) const {
  Context &context = buffer.b.context;
  Term size = product(context, axis.shape), last = axis.offset.toTerm(context);
  std::optional<Monomial> length = SumOfProducts::of(size).asMonomial();
  for (const auto &[d, step] : axis.steps) {
    Term stride = step.toTerm(context);
    if (memref.shape[d].isConst())
      last = last + (memref.shape[d] - 1) * stride;
    std::optional<Monomial> span =
        SumOfProducts::of(memref.shape[d] * stride).asMonomial();
    if (!size.isConst() && span && length && span != length &&
        span->dividedBy(*length))
      return true;
  }
  return size.isConst() &&
         SumOfProducts::of(last).greatest(bounds) >= size.value();
}

std::optional<Guess> Guess::of(Translator &b, const Lattice &buffer,
                               const Lattice &memref) {
  Guess guess(buffer, memref);
  auto &axes = guess.axes;
  for (auto [d, size, stride] :
       llvm::enumerate(buffer.shape, buffer.layout.strides)) {
    std::optional<Monomial> unit = SumOfProducts::of(stride).asMonomial();
    if (size.isValue(1))
      continue;
    if (!unit)
      return std::nullopt;
    axes.push_back({{d}, {size}, stride, *unit});
  }
  for (size_t a = axes.size(); a-- > 1;) {
    if (!guess.distribute())
      return std::nullopt;
    Axis &outer = axes[a - 1], &inner = axes[a];
    // Whether the two are contiguous is part of whether the guess fits.
    if (!guess.seemsToOverflow(inner, b.loopBounds))
      continue;
    outer.dimensions.append(inner.dimensions);
    outer.shape.append(inner.shape);
    outer.stride = inner.stride;
    outer.unit = inner.unit;
    axes.erase(&inner);
  }
  return guess.distribute() ? std::optional(guess) : std::nullopt;
}

Lattice Guess::along(const Axis &axis) const {
  Context &context = buffer.b.context;
  Shape shape(memref.shape.size(), context.index(1));
  Layout layout{axis.offset.toTerm(context),
                Terms(shape.size(), context.index(0))};
  for (const auto &[d, step] : axis.steps) {
    shape[d] = memref.shape[d];
    layout.strides[d] = step.toTerm(context);
  }
  return {buffer.b, shape, layout};
}

Term Guess::fits() const {
  Context &context = buffer.b.context;
  Terms guessed, given;
  Term offset = buffer.layout.offset, holds = context.boolean(true);
  for (const Axis &axis : axes) {
    Lattice slice = along(axis);
    holds =
        andAlso(holds, andAlso(slice.isOrdered(),
                               slice.staysBelow(product(context, axis.shape))));
    offset = offset + slice.layout.offset * axis.stride;
    for (size_t d : llvm::make_first_range(axis.steps)) {
      guessed.push_back(slice.layout.strides[d] * axis.stride);
      given.push_back(memref.layout.strides[d]);
    }
    // The dimensions of an axis must be contiguous.
    for (auto [place, d] : llvm::enumerate(axis.dimensions)) {
      guessed.push_back(
          product(context, ArrayRef(axis.shape).drop_front(place + 1)) *
          axis.stride);
      given.push_back(buffer.layout.strides[d]);
    }
  }
  guessed.push_back(offset);
  given.push_back(memref.layout.offset);
  return andAlso(holds, allEqual(context, guessed, given));
}

Terms Guess::toBuffer(Indices index) const {
  Terms element(buffer.shape.size(), buffer.b.index(0));
  for (const Axis &axis : axes) {
    Lattice slice = along(axis);
    Term position = slice.layout.offset;
    for (size_t d : llvm::make_first_range(axis.steps))
      position = position + index[d] * slice.layout.strides[d];
    for (auto [d, i] :
         llvm::zip_equal(axis.dimensions, unflatten(position, axis.shape)))
      element[d] = i;
  }
  return element;
}

Found Guess::fromBuffer(Indices element) const {
  Builder &b = buffer.b;
  Found found{b.boolean(true), Terms(memref.shape.size(), b.index(0))};
  for (const Axis &axis : axes) {
    Terms own = llvm::map_to_vector<6>(axis.dimensions,
                                       [&](size_t d) { return element[d]; });
    auto [covered, index] =
        along(axis).divide(flatten(b.context, own, axis.shape));
    found.first = found.first & covered;
    for (size_t d : llvm::make_first_range(axis.steps))
      found.second[d] = index[d];
  }
  return found;
}

/// `memref` counts from `base`, and each of its elements takes `width` of the
/// buffer's.
static IndexMap exactWindow(const Lattice &buffer, const Lattice &memref,
                            Term base, int64_t width) {
  auto firstOf = [=](Indices i) {
    return base + memref.layout.addressOf(i) * width;
  };
  IndexMap window;
  window.toSource = [=](Indices i) { return buffer.find(firstOf(i)).second; };
  window.fromSource = [=](Indices element) {
    return memref.find((buffer.layout.addressOf(element) - base) / width);
  };
  window.isInside = [=](Indices i) {
    Term first = buffer.find(firstOf(i)).first;
    return width == 1 ? first
                      : first & buffer.find(firstOf(i) + (width - 1)).first;
  };
  if (!memref.isOrdered().isTrue() &&
      memref.layout.strides !=
          Layout::rowMajor(buffer.b.context, memref.shape).strides)
    window.mayRepeat = ~memref.isOrdered();
  return window;
}

static IndexMap windowAt(Translator &b, const Target &target,
                         const Shape &shape, Layout layout,
                         Term takesShortcut) {
  const Buffer &own = b.memory[target.buffer];
  if (!own.isStrided)
    b.unsupported("an address in a buffer that has no strides");
  Lattice buffer(b, own.shape(), own.layout);
  if (target.element != own.element()) {
    if (own.layout.strides != Layout::rowMajor(b.context, own.shape()).strides)
      b.unsupported("a view of bytes that may not be contiguous");
    return exactWindow(buffer, {b, shape, layout}, target.base,
                       bytesOf(target.element));
  }

  layout.offset = target.base + layout.offset;
  Lattice memref(b, shape, layout);
  IndexMap exact = exactWindow(buffer, memref, b.index(0), 1);
  std::optional<Guess> found = Guess::of(b, buffer, memref);
  Term fits = found ? found->fits() : b.boolean(false);
  if (!found || fits.isFalse())
    return exact;

  Term takesGuess = merge(takesShortcut, b.boolean(true), fits);
  if (!takesShortcut.isFalse())
    b.when(takesShortcut & target.when, [&] {
      Term isEmpty = b.boolean(false);
      for (Term size : shape)
        isEmpty = isEmpty | eq(size, 0);
      b.require(isEmpty | fits, "an access must stay in its buffer");
    });
  IndexMap window;
  window.toSource = [=, guess = *found](Indices i) {
    Terms element = guess.toBuffer(i);
    if (!takesGuess.isTrue())
      for (auto [own, other] : llvm::zip_equal(element, exact.toSource(i)))
        own = select(takesGuess, own, other);
    return element;
  };
  window.fromSource = [=, guess = *found](Indices element) {
    Found guessed = guess.fromBuffer(element);
    return takesGuess.isTrue()
               ? guessed
               : merge(takesGuess, guessed, exact.fromSource(element));
  };
  if (takesGuess.isTrue())
    return window;
  window.isInside = [=](Indices i) {
    return select(takesGuess, like(takesGuess, 1), exact.isInside(i));
  };
  if (exact.mayRepeat)
    window.mayRepeat = select(takesGuess, b.boolean(false), exact.mayRepeat);
  return window;
}

static Object withWindows(Translator &b, View targets, Shape shape,
                          Layout layout, Term takesShortcut) {
  for (Target &target : targets)
    target.window = windowAt(b, target, shape, layout, takesShortcut);
  Object memref(std::move(shape));
  memref.layout = std::move(layout);
  memref.setTargets(std::move(targets));
  return memref;
}

Object viewAt(Translator &b, const Object &source, Shape shape, Layout layout) {
  return withWindows(b, *source.view, std::move(shape), std::move(layout),
                     b.boolean(false));
}

Object guessViewAt(Translator &b, const Object &source, Shape shape,
                   Layout layout) {
  return withWindows(b, *source.view, std::move(shape), std::move(layout),
                     b.takesShortcuts());
}

Object viewOfBytes(Translator &b, const Object &bytes, Term shift, Shape shape,
                   Sort element) {
  if (element.width != 8 * bytesOf(element))
    b.unsupported("an element that does not fill its bytes");
  View targets = *bytes.view;
  for (Target &target : targets) {
    target.element = element;
    target.base = target.base + shift;
  }
  Layout layout = Layout::rowMajor(b.context, shape);
  return withWindows(b, std::move(targets), std::move(shape), std::move(layout),
                     b.boolean(false));
}

} // namespace tosatv

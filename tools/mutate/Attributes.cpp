// Changes to enums, flags, constants, parameters and indexing maps.

#include "tools/mutate/Editor.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

#include <fmt/format.h>

using namespace mlir;

namespace tosatv::mutate {
namespace {

/// An attribute that an op has, or may have.
struct Slot {
  Operation *op = nullptr;
  StringAttr name;
  Attribute value;
};

} // namespace

static Slot anySlot(Editor &editor, function_ref<bool(const Slot &)> isSuch) {
  SmallVector<Slot> slots;
  for (Operation *op : editor.ops([](Operation *) { return true; }))
    for (StringAttr name : op->getName().getAttributeNames())
      if (Slot slot{op, name, op->getAttr(name)};
          name != "operandSegmentSizes" && isSuch(slot))
        slots.push_back(slot);
  return editor.random.anyOf(slots);
}

/// Without a `value`, it removes the attribute.
static std::string assign(Editor &editor, const Slot &slot, Attribute value) {
  if (value)
    slot.op->setAttr(slot.name, value);
  else
    slot.op->removeAttr(slot.name);
  editor.touch(slot.op);
  for (Operation *user : slot.op->getUsers())
    editor.touch(user);

  constexpr size_t maxShown = 40;
  std::string text = "absent";
  if (value) {
    llvm::raw_string_ostream out(text = "");
    value.print(out, /*elideType=*/true);
  }
  return fmt::format("{} of {} becomes {}{}", slot.name.str(),
                     slot.op->getName().getStringRef().str(),
                     text.substr(0, maxShown),
                     text.size() > maxShown ? "..." : "");
}

/// Another case of an enum, a flag turned over, or a list with one such change.
/// Null for anything else.
static Attribute otherCase(Attribute attribute, Random &random) {
  auto anyCase = [&](auto old) -> Attribute {
    constexpr int maxCases = 32;
    using Enum = decltype(old.getValue());
    SmallVector<Enum> cases;
    for (int number = 0; number < maxCases; ++number)
      if (auto value = static_cast<Enum>(number);
          value != old.getValue() && !stringifyEnum(value).empty())
        cases.push_back(value);
    return decltype(old)::get(old.getContext(),
                              cases[random.pick(std::ssize(cases))]);
  };
  return llvm::TypeSwitch<Attribute, Attribute>(attribute)
      .Case<tosa::NanPropagationModeAttr, tosa::ResizeModeAttr,
            tosa::RoundingModeAttr, linalg::BinaryFnAttr,
            linalg::ElementwiseKindAttr, linalg::IteratorTypeAttr,
            linalg::TypeFnAttr, linalg::UnaryFnAttr, vector::CombiningKindAttr,
            vector::IteratorTypeAttr>(anyCase)
      .Case([&](arith::IntegerOverflowFlagsAttr old) {
        using Flags = arith::IntegerOverflowFlags;
        return arith::IntegerOverflowFlagsAttr::get(
            old.getContext(),
            old.getValue() ^ random.pickFrom({Flags::nsw, Flags::nuw}));
      })
      .Case([](BoolAttr old) {
        return BoolAttr::get(old.getContext(), !old.getValue());
      })
      .Case([&](ArrayAttr old) -> Attribute {
        SmallVector<Attribute> entries(old.getValue());
        if (entries.empty())
          return nullptr;
        Attribute &entry = entries[random.pick(std::ssize(entries))];
        entry = otherCase(entry, random);
        return entry ? ArrayAttr::get(old.getContext(), entries) : nullptr;
      })
      .Default(Attribute());
}

std::string changeFlag(Editor &editor) {
  Random &random = editor.random;
  // An absent attribute may be a unit. If it is not, nothing changes.
  Slot slot = anySlot(editor, [&](const Slot &slot) {
    return !slot.value || isa<UnitAttr>(slot.value) ||
           slot.name == "predicate" || otherCase(slot.value, random);
  });
  if (!slot.op)
    return "";
  if (!slot.value || isa<UnitAttr>(slot.value))
    return assign(editor, slot,
                  slot.value ? nullptr : UnitAttr::get(slot.op->getContext()));
  constexpr int64_t maxPredicates = 16;
  if (auto number = dyn_cast<IntegerAttr>(slot.value);
      number && !isa<BoolAttr>(number))
    return assign(
        editor, slot,
        IntegerAttr::get(number.getType(), random.pick(maxPredicates)));
  return assign(editor, slot, otherCase(slot.value, random));
}

/// Whether it is a number that the op computes with, and no count or size.
static bool isData(const Slot &slot) {
  if (!isa_and_present<IntegerAttr, FloatAttr, DenseIntOrFPElementsAttr>(
          slot.value) ||
      slot.op->getNumResults() == 0)
    return false;
  Type element = getElementTypeOrSelf(cast<TypedAttr>(slot.value).getType());
  return element == getElementTypeOrSelf(slot.op->getResult(0)) &&
         slot.name != "axis";
}

std::string changeConstant(Editor &editor) {
  Slot slot = anySlot(editor, isData);
  TypedAttr value =
      slot.op ? editor.anyConstant(cast<TypedAttr>(slot.value).getType())
              : nullptr;
  return value ? assign(editor, slot, value) : "";
}

std::string makeSplat(Editor &editor) {
  Slot slot = anySlot(editor, [](const Slot &slot) {
    auto dense = dyn_cast_if_present<DenseIntOrFPElementsAttr>(slot.value);
    return dense && !dense.isSplat() && !dense.empty();
  });
  if (!slot.op)
    return "";
  auto dense = cast<DenseElementsAttr>(slot.value);
  Attribute element =
      dense.getValues<Attribute>()[editor.random.pick(dense.size())];
  return assign(editor, slot, DenseElementsAttr::get(dense.getType(), element));
}

/// The integers of a shape operand, an axis, a permutation and the like.
static Sizes parametersOf(const Slot &slot) {
  if (!slot.value)
    return {};
  return llvm::TypeSwitch<Attribute, Sizes>(slot.value)
      .Case<DenseI64ArrayAttr, DenseI32ArrayAttr>([](auto list) {
        return Sizes(list.asArrayRef().begin(), list.asArrayRef().end());
      })
      .Case([](IntegerAttr number) {
        return number.getType().isIndex() ||
                       number.getType().isSignlessInteger(64) ||
                       number.getType().isSignlessInteger(32)
                   ? Sizes{number.getInt()}
                   : Sizes();
      })
      .Case([](ArrayAttr list) {
        return llvm::all_of(list,
                            [](Attribute entry) {
                              return isa<IntegerAttr>(entry) &&
                                     cast<IntegerAttr>(entry)
                                         .getType()
                                         .isSignlessInteger(64);
                            })
                   ? extractFromIntegerArrayAttr<int64_t>(list)
                   : Sizes();
      })
      .Case([](DenseIntElementsAttr dense) {
        constexpr int64_t maxEntries = 16;
        Type element = dense.getElementType();
        return (element.isIndex() || element.isSignlessInteger(64)) &&
                       dense.size() <= maxEntries
                   ? Sizes(dense.getValues<int64_t>())
                   : Sizes();
      })
      .Default(Sizes());
}

static Attribute withParameters(Attribute old, ArrayRef<int64_t> numbers) {
  if (isa<DenseI64ArrayAttr>(old))
    return DenseI64ArrayAttr::get(old.getContext(), numbers);
  if (isa<DenseI32ArrayAttr>(old))
    return DenseI32ArrayAttr::get(
        old.getContext(), SmallVector<int32_t>(numbers.begin(), numbers.end()));
  if (isa<ArrayAttr>(old))
    return mlir::Builder(old.getContext()).getI64ArrayAttr(numbers);
  if (auto number = dyn_cast<IntegerAttr>(old))
    return IntegerAttr::get(number.getType(), static_cast<int32_t>(numbers[0]));
  return DenseIntElementsAttr::get(cast<DenseElementsAttr>(old).getType(),
                                   numbers);
}

std::string changeParameter(Editor &editor) {
  Random &random = editor.random;
  Slot slot = anySlot(
      editor, [](const Slot &slot) { return !parametersOf(slot).empty(); });
  if (!slot.op)
    return "";
  Sizes numbers = parametersOf(slot);
  int64_t &number = numbers[random.pick(std::ssize(numbers))], old = number;
  // Such an entry stands for an operand.
  if (ShapedType::isDynamic(old) || llvm::AbsoluteValue(old) > INT32_MAX)
    return "";
  // In a shape, -1 often stands for a size that the op works out.
  enum Edit : uint8_t { OpenAll, OpenOne, Swap, ChangeOne, ChangeEach };
  Edit edit =
      editor.inTurn({OpenAll, ChangeOne, OpenOne, Swap, OpenAll, ChangeEach});
  int64_t other =
      random.pickFrom<int64_t>({0, 1, 2, old + 1, old - 1, 2 * old});
  if (edit == OpenAll)
    llvm::fill(numbers, -1);
  else if (edit == Swap)
    std::swap(number, numbers[random.pick(std::ssize(numbers))]);
  else if (edit == ChangeEach)
    llvm::replace(numbers, old, other);
  else
    number = edit == OpenOne ? -1 : other;
  return assign(editor, slot, withParameters(slot.value, numbers));
}

std::string changeIndexingMap(Editor &editor) {
  Random &random = editor.random;
  Slot slot = anySlot(editor, [](const Slot &slot) {
    auto list = dyn_cast_if_present<ArrayAttr>(slot.value);
    return list && !list.empty() &&
           llvm::all_of(list, llvm::IsaPred<AffineMapAttr>);
  });
  if (!slot.op)
    return "";
  SmallVector<Attribute> maps(cast<ArrayAttr>(slot.value).getValue());
  int64_t number = random.pick(std::ssize(maps));
  AffineMap map = cast<AffineMapAttr>(maps[number]).getValue();
  if (map.getNumResults() == 0 || map.getNumDims() == 0 ||
      number >= slot.op->getNumOperands())
    return "";
  SmallVector<AffineExpr> results(map.getResults());
  int64_t first = random.pick(std::ssize(results)),
          second = random.pick(std::ssize(results));
  Value operand = slot.op->getOperand(number);
  Sizes sizes(sizesOf(operand).value_or(ArrayRef<int64_t>()));
  sizes.resize(results.size());
  if (first == second) {
    results[first] = getAffineConstantExpr(0, map.getContext());
    sizes[first] = 1;
  } else if (random.oneIn(3)) {
    results[first] = results[second];
    sizes[first] = sizes[second];
  } else {
    std::swap(results[first], results[second]);
    std::swap(sizes[first], sizes[second]);
  }
  if (sizesOf(operand) && editor.isLeaf(operand))
    editor.setSizes(operand, sizes);
  maps[number] = AffineMapAttr::get(AffineMap::get(
      map.getNumDims(), map.getNumSymbols(), results, map.getContext()));
  assign(editor, slot, ArrayAttr::get(map.getContext(), maps));
  return fmt::format("indexing map {} of {} changes", number,
                     slot.op->getName().getStringRef().str());
}

} // namespace tosatv::mutate

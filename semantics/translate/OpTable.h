// How ops are given their semantics.
#pragma once

#include "semantics/translate/Translator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace tosatv {

struct OpInfo {
  /// Where the op's meaning is specified.
  llvm::StringRef section;
  /// What the semantics do not cover, if anything.
  llvm::StringRef limit;
  /// Null for a terminator, whose parent gives it its meaning.
  std::function<Objects(Translator &, mlir::Operation *)> translate;
  /// Whether `translate` knows the elements that Types.h calls compound.
  bool takesCompounds = false;
  /// Each attribute that the semantics read, with nothing, and each that they
  /// waive, with the reason. An op that has any other is unsupported.
  llvm::SmallDenseMap<llvm::StringRef, llvm::StringRef> attributes;
};

/// MLIR lets any pass drop an attribute whose name has a dialect's prefix, and
/// passes mark ops with names that start with an underscore. Any other name may
/// be part of the op in a later release.
bool mayBearOnMeaning(llvm::StringRef attribute);

/// The operands of an elementwise op, at one index.
using Args = ArrayRef<Term>;

/// What the fast-math flags of the current op make of its `result`.
Term applyFastMath(Translator &b, mlir::arith::FastMathFlags flags,
                   Args operands, Term result);

class OpTable {
public:
  using Wrapper = std::function<Objects(Translator &, mlir::Operation *,
                                        const decltype(OpInfo::translate) &)>;

  const OpInfo *find(llvm::StringRef name) const;
  const llvm::StringMap<OpInfo> &all() const { return ops; }
  /// Throws `Unsupported` if an op in `function` has an attribute that may bear
  /// on its meaning, and that its semantics neither read nor waive.
  void checkAttributes(mlir::Operation *function) const;

  /// `semantics` takes a translator and one kind of op, and gives the op's
  /// result, its results, or nothing.
  template <typename Semantics>
  OpInfo &add(llvm::StringRef section, Semantics semantics) {
    using OpType = typename llvm::function_traits<Semantics>::template arg_t<1>;
    return addAll<OpType>(section, semantics);
  }
  /// Gives several kinds of op the same semantics.
  template <typename First, typename... Rest, typename Semantics>
  OpInfo &addAll(llvm::StringRef section, Semantics semantics) {
    (addAll<Rest>(section, semantics), ...);
    return add(First::getOperationName(), section,
               [semantics](Translator &b, mlir::Operation *op) {
                 return toObjects(
                     [&] { return semantics(b, mlir::cast<First>(op)); });
               });
  }
  template <typename... OpTypes> void addTerminators(llvm::StringRef section) {
    (add(OpTypes::getOperationName(), section, nullptr), ...);
  }
  OpInfo &add(llvm::StringRef name, llvm::StringRef section,
              decltype(OpInfo::translate) translate);

  /// Says that the semantics of these ops read the attributes.
  template <typename... OpTypes>
  void reads(std::initializer_list<llvm::StringRef> names) {
    for (llvm::StringRef name : names)
      waives<OpTypes...>(name, "");
  }
  /// Says why an attribute of these ops has no bearing on what they compute.
  template <typename... OpTypes>
  void waives(llvm::StringRef name, llvm::StringRef reason) {
    for (llvm::StringRef op : {llvm::StringRef(OpTypes::getOperationName())...})
      ops[op].attributes[name] = reason;
  }

  /// Adds a scalar op that also maps over tensors of one shape. `semantics`
  /// takes `Args`, or a translator, the op and `Args`.
  template <typename OpType, typename Semantics>
  OpInfo &addScalar(llvm::StringRef section, Semantics semantics) {
    if (llvm::is_contained(OpType::getAttributeNames(), "fastmath"))
      reads<OpType>({"fastmath"});
    return add(OpType::getOperationName(), section,
               [semantics](Translator &b, mlir::Operation *op) {
                 return mapScalarOp(b, op, [&](Args x) {
                   if constexpr (std::is_invocable_v<Semantics, Args>)
                     return Terms{semantics(x)};
                   else
                     return Terms{semantics(b, mlir::cast<OpType>(op), x)};
                 });
               });
  }

  /// Puts `wrapper` around the semantics that the ops of `dialect` have so far.
  void wrap(llvm::StringRef dialect, const Wrapper &wrapper);

  /// Gives ops other semantics where they name a compound element.
  template <typename... OpTypes, typename Semantics>
  void addForCompounds(Semantics semantics) {
    (wrapForCompounds<OpTypes>([semantics](Translator &b, mlir::Operation *op,
                                           const auto &) {
       return toObjects([&] { return semantics(b, mlir::cast<OpTypes>(op)); });
     }),
     ...);
  }
  /// The same, for semantics that build on the usual ones.
  template <typename... OpTypes> void wrapForCompounds(const Wrapper &wrapper) {
    (wrapForCompounds(OpTypes::getOperationName(), wrapper), ...);
  }
  /// Says that the usual semantics of these ops serve for such elements too.
  template <typename... OpTypes> void takesCompounds() {
    ((ops[OpTypes::getOperationName()].takesCompounds = true), ...);
  }

  /// By dialect: what each of its ops asks of each value that it takes or
  /// gives.
  llvm::StringMap<void (*)(Translator &, const Tensor &)> valueRules;

private:
  void wrapForCompounds(llvm::StringRef name, const Wrapper &wrapper);
  template <typename Call> static Objects toObjects(Call call) {
    if constexpr (std::is_void_v<decltype(call())>) {
      call();
      return {};
    } else {
      return Objects{call()};
    }
  }
  static Objects mapScalarOp(Translator &b, mlir::Operation *op,
                             function_ref<Terms(Args)> semantics);

  llvm::StringMap<OpInfo> ops;
};

} // namespace tosatv

// What a caller can tell about the buffers that it gets back.

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

Tensor Memory::handOver(const Object &result) {
  if (b.side == Side::After && !result.homes.empty())
    b.when(~b.isProof(), [&] { requireHolds(result); });
  if (!result.view)
    return result;
  for (Target target : result.targets()) {
    if (!target.isPoison.isFalse())
      b.requireSufficient(~andAlso(target.when, target.isPoison),
                          "a memref must not be poison");
    target.isPoison = b.boolean(false);
    requireUsable(target, target.when);
  }
  return contentsOf(result);
}

/// What decides which other buffer it really is.
static Term markOf(const Buffer &buffer) {
  return buffer.call ? buffer.call : buffer.contents.data;
}

namespace {

/// Questions about the buffers of results, and their answers.
class Questions {
public:
  explicit Questions(Translator &b) : b(b), buffers(b.memory) {}

  void add(const Twine &question, const Tensor &answer) {
    if (!answer.data.isFalse())
      answers.push_back({("whether " + question).str(), answer, Value(),
                         IntegerType::get(b.op()->getContext(), 1)});
  }

  /// For a drawback, which `after` may lose but not gain.
  void addFlaw(const Twine &question, Term holds) {
    add(question,
        {b.side == Side::After ? holds : poisonIf(holds, b.boolean(false)),
         {}});
  }

  /// Whether `memref` looks at a buffer for which `test` holds.
  Term anyTarget(const Object &memref, const Twine &question,
                 function_ref<bool(const Buffer &)> test) {
    auto ask = [&](const Object &subject) {
      return whichever(subject, [&](const Target &target) {
        const Buffer &buffer = buffers[target.buffer];
        Term holds = b.boolean(test(buffer));
        return buffer.mayAlias.empty()
                   ? holds
                   : holds | b.unknown(question + " as " + buffer.mayAlias,
                                       b.boolean(false), markOf(buffer));
      });
    };
    return either(ask(memref), ask(inOrigins(memref)));
  }

  /// Asks whether two memrefs have one buffer, and which elements they share.
  void compare(const Object &x, const Object &y, const Twine &xName,
               const Twine &yName) {
    std::string question = (xName + " shares a buffer with " + yName).str();
    Object oldX = inOrigins(x), oldY = inOrigins(y);
    auto share = [&](std::optional<Indices> i) {
      return either(meet(question, x, y, i), meet(question, oldX, oldY, i));
    };
    add(question, {share(std::nullopt), {}});
    auto mayAlias = [&](const Target &target) {
      return !buffers[target.buffer].mayAlias.empty();
    };
    auto isPart = [&](const Target &target) {
      return buffers[target.buffer].allocation != target.buffer;
    };
    if (!b.memory.mayOverlap(oldX, oldY) &&
        llvm::none_of(oldX.targets(), isPart) &&
        llvm::none_of(oldX.targets(), mayAlias) &&
        llvm::none_of(oldY.targets(), mayAlias))
      return;
    Shape both = x.shape;
    both.append(y.shape);
    add(xName + " shares an element with " + yName,
        b.tensor(both, [&](Indices i) { return share(i); }));
  }

  /// Asks whether the buffer of an argument is freed. A clone or a reallocation
  /// that keeps it must hand it back, or else free it.
  void askFate(unsigned number, ArrayRef<Object> results) {
    auto looksAt = [&](const Object &memref, unsigned buffer) {
      return whichever(memref, [&](const Target &target) {
        return b.boolean(target.buffer == buffer);
      });
    };
    auto isReturned = [&](unsigned buffer, bool keepsOrigins) {
      Term any = b.boolean(false);
      for (const Object &result : results)
        any = orElse(
            any, looksAt(keepsOrigins ? inOrigins(result) : result, buffer));
      return any;
    };
    Term isFreed = ~buffers[number].alive, isKept = isReturned(number, true),
         mayLeak = b.boolean(buffers[number].hasLostHeir);
    bool hasHeir = false;
    for (unsigned heir : buffers.allBuffers()) {
      Term inherits = buffers[heir].origin
                          ? looksAt(inOrigins(buffers.whole(heir)), number)
                          : b.boolean(false);
      hasHeir |= !inherits.isFalse();
      Term leaks = andAlso(andAlso(inherits, buffers[heir].alive),
                           ~isReturned(heir, false));
      // That is poison only for a buffer of a path that is not taken.
      if (!leaks.isFalse())
        mayLeak = orElse(mayLeak, andAlso(~isPoison(leaks), leaks));
    }
    auto unlessLeaked = [&](Term answer) {
      return merge(andAlso(isFreed, mayLeak), b.unknown(b.freshName(), answer),
                   answer);
    };
    std::string subject = "the buffer of " + buffers[number].name;
    add(subject + " is freed",
        {unlessLeaked(hasHeir ? either(isFreed, andAlso(isFreed, ~isKept))
                              : isFreed),
         {}});
    Term isLost = andAlso(~isFreed, ~isReturned(number, false));
    for (const Object &result : results)
      for (const Target &target : result.targets())
        if (b.side == Side::After && !buffers[target.buffer].mayAlias.empty())
          isLost = andAlso(isLost, b.doubt());
    // Only where `before` may do either does this add to the other questions.
    lastFlaws.emplace_back(subject + " is neither freed nor returned",
                           b.side == Side::After ? isLost
                                                 : ~andAlso(isFreed, isKept));
  }

  /// A callee that was given the buffer may have kept it. Only a proof asks,
  /// since it may just as well have not.
  void askKept(const Object &result, const std::string &name) {
    SmallVector<unsigned> escaped = buffers.escapedFrom(0);
    for (auto [place, number] : llvm::enumerate(escaped)) {
      if (!llvm::is_contained({Buffer::Heap, Buffer::Borrowed, Buffer::Lent},
                              buffers[number].kind))
        continue;
      std::string question = name + " is buffer " + std::to_string(place) +
                             " of those that calls were given";
      auto isKept = [&](const Object &memref) {
        return whichever(memref, [&](const Target &target) {
          return b.boolean(target.buffer == number);
        });
      };
      Terms layout = result.layout.strides;
      layout.push_back(result.layout.offset);
      Term holds = either(isKept(result), isKept(inOrigins(result)));
      if (!holds.isFalse())
        add(question, {holds & b.unknown(question, holds, layout), {}});
    }
  }

  /// The answer where a run may give either: `before` permits both, and a proof
  /// must cover both for `after`.
  Term either(Term usual, Term other) {
    if (usual == other)
      return usual;
    if (b.side == Side::Before)
      return poisonIf(ne(usual, other), usual);
    return select(eq(usual, other), usual, b.unknown(b.freshName(), usual));
  }

  std::vector<Output> answers;
  /// A report should name another question first.
  std::vector<std::pair<std::string, Term>> lastFlaws;

private:
  /// `memref`, if each clone and reallocation had kept the buffer that it got.
  Object inOrigins(Object memref) {
    View targets;
    for (const Target &target : memref.targets()) {
      const Buffer &buffer = buffers[target.buffer];
      if (!buffer.origin) {
        targets.push_back(target);
        continue;
      }
      Object origin = inOrigins(*buffer.origin);
      if (target.window)
        origin =
            buffers.view(origin, memref.shape, memref.layout, *target.window);
      for (Target inner : origin.targets()) {
        inner.when = andAlso(target.when, inner.when);
        targets.push_back(inner);
      }
    }
    memref.setTargets(std::move(targets));
    return memref;
  }

  /// `i` has an index of each. Without it, this asks about whole buffers.
  Term meet(const std::string &question, const Object &x, const Object &y,
            std::optional<Indices> i) {
    return whichever(x, [&](const Target &first) {
      return whichever(y, [&](const Target &second) {
        const Buffer &one = buffers[first.buffer],
                     &other = buffers[second.buffer];
        Terms here, there;
        if (i) {
          here = first.toBuffer(i->take_front(x.rank()));
          there = second.toBuffer(i->drop_front(x.rank()));
        }
        if (first.buffer == second.buffer && one.kind == Buffer::Constant)
          return b.boolean(false);
        // Elements that are made of bytes may share only some of those.
        if (first.buffer == second.buffer && i &&
            (first.element != one.element() || second.element != one.element()))
          return between(
              one.layout.addressOf(here) - one.layout.addressOf(there),
              1 - bytesOf(first.element), bytesOf(second.element) - 1);
        if (first.buffer == second.buffer)
          return allEqual(b.context, here, there);
        if (one.allocation == other.allocation)
          return b.boolean(!i);
        here.append(there);
        return mayMeet(question, one, other, here);
      });
    });
  }

  Term whichever(const Object &memref,
                 function_ref<Term(const Target &)> test) {
    Term holds = b.boolean(false);
    for (const Target &target : memref.targets())
      if (Term here = test(target); here != holds)
        holds = select(target.when, here, holds);
    return holds;
  }

  /// Whether two buffers of the model are really one, at these indices.
  Term mayMeet(std::string question, const Buffer &one, const Buffer &other,
               Terms operands) {
    auto tensorOf = [](const Buffer &buffer) {
      return buffer.kind == Buffer::Borrowed ? buffer.tenants.front().tensor
                                             : Value();
    };
    if (one.mayAlias.empty() && other.mayAlias.empty())
      return tensorOf(one) && tensorOf(one) == tensorOf(other)
                 ? b.unknown(question + " as one tensor", b.boolean(false),
                             operands)
                 : b.boolean(false);
    for (const Buffer *buffer : {&one, &other}) {
      question += " as " + buffer->name + "/" + buffer->mayAlias;
      if (!buffer->mayAlias.empty())
        operands.push_back(markOf(*buffer));
    }
    return b.unknown(question, b.boolean(false), operands);
  }

  Translator &b;
  Memory &buffers;
};

} // namespace

/// If so, the caller cannot free it.
static Term startsInside(Translator &b, const Object &memref) {
  Term isInside = b.boolean(false);
  for (const Target &target : memref.targets()) {
    const Buffer &buffer = b.memory[target.buffer];
    Term offset = memref.layout.offset,
         isMoved = ne(target.base + buffer.shift, 0);
    if (buffer.kind == Buffer::Heap && target.window &&
        offset != buffer.ownOffset)
      isMoved = orElse(isMoved, ne(offset, 0) & ne(offset, buffer.ownOffset));
    isInside = orElse(isInside, andAlso(target.when, isMoved));
  }
  return isInside;
}

static Term hasZeroStride(Translator &b, const Object &memref) {
  Term repeats = b.boolean(false);
  if (!b.memory.mayOverlapItself(memref).isFalse())
    for (auto [size, stride] :
         llvm::zip_equal(memref.shape, memref.layout.strides))
      repeats = orElse(repeats, andAlso(eq(stride, 0), size > 1));
  return repeats;
}

static Term reachesOutside(Translator &b, const Object &memref) {
  Term isOutside = b.boolean(false);
  for (const Target &target : memref.targets())
    if (target.window && target.window->isInside)
      isOutside = b.fold(memref.shape, isOutside, [&](Term sofar, Indices i) {
        return sofar | andAlso(target.when, ~target.window->isInside(i));
      });
  return isOutside;
}

std::vector<Output> Memory::describeAliases(ArrayRef<Object> results) {
  auto isMemRef = [&](size_t number) {
    return isa<BaseMemRefType>(b.workspace.before.getResultTypes()[number]) &&
           !llvm::is_contained(b.workspace.outResults, number);
  };
  Objects memrefs;
  for (auto [number, result] : llvm::enumerate(results))
    if (result.view && isMemRef(number))
      memrefs.push_back(result);

  Questions questions(b);
  SmallVector<std::pair<Object, StringRef>> named;
  for (auto [number, buffer] : llvm::enumerate(buffers)) {
    if (buffer.kind == Buffer::Caller)
      questions.askFate(number, memrefs);
    // The next call may overwrite a global.
    if (buffer.kind == Buffer::Global)
      requireNoTenant(buffer, b.boolean(true), /*isWrite=*/false);
    else if (buffer.kind != Buffer::Caller)
      continue;
    named.emplace_back(whole(number), buffer.name);
  }

  for (auto [number, result] : llvm::enumerate(results)) {
    if (!result.view || llvm::is_contained(b.workspace.outResults, number))
      continue;
    std::string name = "result " + std::to_string(number);
    auto isKind = [&](const Twine &question, Buffer::Kind kind) {
      return questions.anyTarget(result, question, [&](const Buffer &buffer) {
        return buffer.kind == kind;
      });
    };
    if (!isMemRef(number)) {
      std::string question = name + " lies in a mutable global";
      if (!globals.empty())
        questions.add(question, {isKind(question, Buffer::Global), {}});
      continue;
    }

    for (const auto &[memref, owner] : named)
      questions.compare(result, memref, name, owner);
    for (size_t other = 0; other < number; ++other)
      if (isMemRef(other))
        questions.compare(result, results[other], name,
                          "result " + Twine(other));
    questions.askKept(result, name);
    questions.addFlaw(name + " starts inside its buffer",
                      startsInside(b, result));
    questions.addFlaw(name + " reaches outside its buffer",
                      reachesOutside(b, result));
    // What `before` may do is no excuse, and what `after` may do no refutation.
    questions.addFlaw(name + " overlaps itself",
                      b.side == Side::Before
                          ? hasZeroStride(b, result)
                          : andAlso(mayOverlapItself(result), b.doubt()));
    std::string question = name + " is the buffer of a tensor argument";
    Term isLent = questions.anyTarget(result, question, [](const Buffer &at) {
      return at.kind == Buffer::Lent || at.mayBeArgument;
    });
    if (!isLent.isFalse())
      questions.add(question, {isLent & b.unknown(question, isLent), {}});
    // A constant may give way to a fresh buffer, but not the other way round.
    question = name + " is a constant";
    questions.addFlaw(question, isKind(question, Buffer::Constant));
  }
  for (const auto &[question, holds] : questions.lastFlaws)
    questions.addFlaw(question, holds);
  return std::move(questions.answers);
}

} // namespace tosatv

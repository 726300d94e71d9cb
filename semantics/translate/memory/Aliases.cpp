// Who else sees a buffer: the tensors that live in it, and the caller.
//
// A tensor is modelled as a copy of its buffer. That is right on each defined
// run, since a run is undefined if the buffer changes or is freed while the
// tensor is still to be read.

#include "semantics/translate/Translator.h"
#include "semantics/translate/memory/Tenancy.h"

using namespace mlir;

namespace tosatv {

constexpr StringLiteral keepsTensor =
    "a buffer must not change or be freed while its tensor is still to be read";

void Memory::addTenant(const Object &memref, Buffer::Tenant tenant) {
  for (const Target &target : *memref.view)
    buffers[target.buffer].tenants.push_back(tenant);
}

SmallVector<Operation *> Memory::addGate(const Object &memref) {
  SmallVector<Operation *> others;
  for (const Target &target : *memref.view) {
    llvm::erase(buffers[target.buffer].gates, b.op());
    llvm::append_range(others, buffers[target.buffer].gates);
    buffers[target.buffer].gates.push_back(b.op());
  }
  return others;
}

void Memory::requireNoTenant(const Buffer &buffer, Term when, bool isWrite) {
  if (isWrite && buffer.kind == Buffer::Borrowed && !buffer.mayAlias.empty())
    b.unsupported("a write to the buffer of a tensor that others may share");
  for (auto [tensor, link] : buffer.tenants) {
    if (tensor && mayBeReadAfter(tensor, b.op(), link))
      return b.requireSufficient(~when, keepsTensor);
    if (!tensor && isWrite)
      return b.requireSufficient(
          ~when, "neither a clone nor its source may be written");
  }
}

void Memory::requireHolds(const Object &memref, const Tensor &tensor) {
  Tensor now = contentsOf(memref);
  for (const Target &target : *memref.view) {
    const Buffer &buffer = buffers[target.buffer];
    if (!buffer.alive.isTrue())
      b.require(implies(target.when, buffer.alive), keepsTensor);
  }
  // A view has a new term each time, and is left to `requireNoTenant`.
  if (now.data == tensor.data || memref.view->size() != 1 ||
      memref.view->front().window)
    return;
  b.forAll(tensor.shape, [&](Indices i) {
    Term unchanged = same(now(i), tensor(i));
    b.require(select(isPoison(unchanged), b.boolean(true), unchanged),
              keepsTensor);
  });
}

Tensor Memory::handOver(const Object &result) {
  for (Target target : *result.view) {
    if (!target.isPoison.isFalse())
      b.requireSufficient(~(target.when & target.isPoison),
                          "a memref must not be poison");
    target.isPoison = b.boolean(false);
    requireUsable(target, target.when);
  }
  return contentsOf(result);
}

namespace {

/// Questions about the buffers of results, and their answers.
class Questions {
public:
  Questions(Translator &b, ArrayRef<Buffer> buffers) : b(b), buffers(buffers) {}

  void add(const Twine &question, const Tensor &answer) {
    if (!answer.data.isFalse())
      answers.push_back({("whether " + question).str(), answer, Value(),
                         IntegerType::get(b.op()->getContext(), 1)});
  }

  /// Whether `memref` looks at a buffer for which `test` holds.
  Term anyTarget(const Object &memref, const Twine &question,
                 function_ref<Term(const Target &)> test) {
    return whichever(memref, [&](const Target &target) {
      const Buffer &buffer = buffers[target.buffer];
      return buffer.mayAlias.empty()
                 ? test(target)
                 : test(target) | b.unknown(question + " as " + buffer.mayAlias,
                                            b.boolean(false),
                                            buffer.contents.data);
    });
  }

  /// Asks whether two memrefs have one buffer, and which elements they share.
  void compare(const Object &x, const Object &y, const Twine &xName,
               const Twine &yName) {
    std::string question = (xName + " shares a buffer with " + yName).str();
    // `i` has an index of each. Without it, this asks about whole buffers.
    auto share = [&](std::optional<Indices> i) {
      return whichever(x, [&](const Target &first) {
        return whichever(y, [&](const Target &second) {
          Terms here, there;
          if (i) {
            here = first.toBuffer(i->take_front(x.rank()));
            there = second.toBuffer(i->drop_front(x.rank()));
          }
          if (first.buffer == second.buffer)
            return buffers[first.buffer].kind == Buffer::Constant
                       ? b.boolean(false)
                       : allEqual(b.context, here, there);
          here.append(there);
          return mayMeet(question, buffers[first.buffer],
                         buffers[second.buffer], here);
        });
      });
    };
    add(question, {share(std::nullopt), {}});
    auto mayAlias = [&](const Target &target) {
      return !buffers[target.buffer].mayAlias.empty();
    };
    if (!Memory::mayOverlap(x, y) && llvm::none_of(*x.view, mayAlias) &&
        llvm::none_of(*y.view, mayAlias))
      return;
    Shape both = x.shape;
    both.append(y.shape);
    add(xName + " shares an element with " + yName,
        b.tensor(both, [&](Indices i) { return share(i); }));
  }

  std::vector<Output> answers;

private:
  Term whichever(const Object &memref,
                 function_ref<Term(const Target &)> test) {
    Term holds = b.boolean(false);
    for (const Target &target : *memref.view)
      if (Term here = test(target); here != holds)
        holds = select(target.when, here, holds);
    return holds;
  }

  /// Whether two buffers of the model are really one, at these indices.
  Term mayMeet(std::string question, const Buffer &one, const Buffer &other,
               Terms operands) {
    if (one.mayAlias.empty() && other.mayAlias.empty())
      return b.boolean(false);
    for (const Buffer *buffer : {&one, &other}) {
      question += " as " + buffer->name + "/" + buffer->mayAlias;
      if (!buffer->mayAlias.empty())
        operands.push_back(buffer->contents.data);
    }
    return b.unknown(question, b.boolean(false), operands);
  }

  Translator &b;
  ArrayRef<Buffer> buffers;
};

} // namespace

std::vector<Output> Memory::describeAliases(ArrayRef<Object> results) {
  Questions questions(b, buffers);
  SmallVector<std::pair<Object, StringRef>> named;
  for (auto [number, buffer] : llvm::enumerate(buffers)) {
    if (buffer.kind == Buffer::Caller)
      questions.add("the buffer of " + buffer.name + " is freed",
                    {~buffer.alive, {}});
    // The next call may overwrite a global.
    if (buffer.kind == Buffer::Global)
      requireNoTenant(buffer, b.boolean(true), /*isWrite=*/false);
    else if (buffer.kind != Buffer::Caller)
      continue;
    Object whole(buffer.contents.shape);
    whole.view = std::make_shared<View>(View{{b.boolean(true),
                                              static_cast<unsigned>(number),
                                              {},
                                              b.boolean(false)}});
    named.emplace_back(whole, buffer.name);
  }

  auto isMemRef = [&](size_t number) {
    return isa<BaseMemRefType>(b.workspace.signature.getResult(number));
  };
  for (auto [number, result] : llvm::enumerate(results)) {
    if (!result.view)
      continue;
    std::string name = "result " + std::to_string(number);
    auto isKind = [&](const Twine &question, Buffer::Kind kind) {
      return questions.anyTarget(result, question, [&](const Target &target) {
        return b.boolean(buffers[target.buffer].kind == kind);
      });
    };
    if (!isMemRef(number)) {
      std::string question = name + " lies in a mutable global";
      if (llvm::any_of(globals, [](const Global &known) {
            return known.id.isDeclared();
          }))
        questions.add(question, {isKind(question, Buffer::Global), {}});
      continue;
    }

    for (const auto &[memref, owner] : named)
      questions.compare(result, memref, name, owner);
    for (size_t other = 0; other < number; ++other)
      if (isMemRef(other))
        questions.compare(result, results[other], name,
                          "result " + Twine(other));
    std::string question = name + " is the buffer of a tensor argument";
    Term isLent = questions.anyTarget(result, question, [&](const Target &at) {
      return b.boolean(buffers[at.buffer].kind == Buffer::Lent ||
                       buffers[at.buffer].mayBeArgument);
    });
    if (!isLent.isFalse())
      questions.add(question, {isLent & b.unknown(question, isLent), {}});
    // A constant may give way to a fresh buffer, but not the other way round.
    question = name + " is a constant";
    Term isConstant = isKind(question, Buffer::Constant);
    questions.add(question, {b.side == Side::After
                                 ? isConstant
                                 : poisonIf(isConstant, b.boolean(false)),
                             {}});
  }
  return std::move(questions.answers);
}

} // namespace tosatv

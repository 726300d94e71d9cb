// Branches and loops over MLIR regions, with values and memory as their state.

#include "semantics/translate/Translator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

static Term merge(Term condition, Term a, Term b) {
  return a == b ? a : select(condition, a, b);
}

Objects Translator::branch(Term condition, function_ref<Objects()> then,
                           function_ref<Objects()> otherwise) {
  if (definite(condition, "a branch condition").isConst())
    return condition.isTrue() ? then() : otherwise();

  SmallVector<unsigned> buffers = memory.allBuffers();
  Terms entry = memory.save(buffers, /*withLifetimes=*/true);
  Objects results, others;
  when(condition, [&] { results = then(); });
  Terms state = memory.save(buffers, true);
  memory.restore(buffers, true, entry);
  when(~condition, [&] { others = otherwise(); });
  for (auto [part, other] : llvm::zip_equal(state, memory.save(buffers, true)))
    part = merge(condition, part, other);
  memory.restore(buffers, true, state);

  for (auto [result, other] : llvm::zip_equal(results, others)) {
    if (result.rank() != other.rank())
      unsupported("a rank that depends on a branch");
    for (auto [size, otherSize] : llvm::zip_equal(result.shape, other.shape))
      size = merge(condition, size, otherSize);
    if (result.data)
      result.data = merge(condition, result.data, other.data);
    if (result.view == other.view)
      continue;
    View view = *result.view;
    for (Target &target : view)
      target.when = condition & target.when;
    for (Target target : *other.view) {
      target.when = ~condition & target.when;
      view.push_back(target);
    }
    result.view = std::make_shared<View>(std::move(view));
  }
  return results;
}

/// Whether each map that `tensor` may be has these very sizes. `old` has them.
static bool showsSizes(Term tensor, Indices shape, Term old) {
  if (tensor.is(Op::Select))
    return showsSizes(tensor[1], shape, old) &&
           showsSizes(tensor[2], shape, old);
  if (tensor.is(Op::Result)) {
    Binder loop(tensor[0]);
    size_t number = tensor.payload();
    return showsSizes(loop.inits[number], shape, old) &&
           showsSizes(loop.steps[number], shape, loop.accumulators[number]);
  }
  return tensor.is(Op::Map) ? Indices(Binder(tensor).bounds) == shape
                            : tensor == old || tensor.is(Op::Splat);
}

/// Lays out what a loop carries as a list of terms.
class Translator::LoopState {
public:
  LoopState(Translator &b, ArrayRef<Object> inits, bool carriesSizes)
      : b(b), inits(inits), carriesSizes(carriesSizes),
        footprint(b.memory.footprintOf(b.op(), inits)),
        allBuffers(b.memory.allBuffers()) {}

  Terms pack(ArrayRef<Object> objects) {
    Terms terms = b.memory.save(footprint.buffers, footprint.mayFree);
    for (auto [object, init] : llvm::zip_equal(objects, inits)) {
      if (object.rank() != init.rank())
        b.unsupported("a rank that changes in a loop");
      viewsChange |= object.view != init.view;
      sizesChange |= object.shape != init.shape;
      if (carriesSizes)
        terms.append(object.shape);
      if (object.data)
        terms.push_back(object.data);
    }
    return terms;
  }

  Objects unpack(ArrayRef<Term> terms) {
    b.memory.forgetBuffersFrom(allBuffers.size());
    terms = terms.drop_front(
        b.memory.restore(footprint.buffers, footprint.mayFree, terms));
    Objects objects(inits);
    for (Object &object : objects) {
      if (carriesSizes)
        for (Term &size : object.shape)
          size = terms.consume_front();
      if (object.data)
        object.data = terms.consume_front();
    }
    return objects;
  }

  /// Runs one iteration from `terms`, and gives the next state.
  Terms step(ArrayRef<Term> terms,
             function_ref<Objects(ArrayRef<Object>)> body) {
    Objects objects = unpack(terms);
    Terms entry = b.memory.save(allBuffers, true);
    Terms carried = b.memory.save(footprint.buffers, footprint.mayFree);
    Objects olds = objects;
    objects = body(objects);
    // The normal form of a loop takes a tensor's sizes from its step. A cast or
    // a branch may hide them, with others that only a check makes equal.
    for (auto [object, old] : llvm::zip_equal(objects, olds))
      if (!carriesSizes && object.data && object.rank() > 0 &&
          !showsSizes(object.data, object.shape, old.data))
        object = b.tensor(object.shape, [&](Indices i) { return object(i); });
    b.memory.abandon(allBuffers.size());
    Terms next = pack(objects);
    b.memory.restore(footprint.buffers, footprint.mayFree, carried);
    if (b.memory.save(allBuffers, true) != entry)
      b.unsupported("a loop that changes a buffer which it does not name");
    return next;
  }

  bool sizesChange = false, viewsChange = false;

private:
  Translator &b;
  ArrayRef<Object> inits;
  bool carriesSizes;
  Memory::Footprint footprint;
  SmallVector<unsigned> allBuffers;
};

/// Gives nothing if the loop carries a memref from one buffer to another.
std::optional<Objects>
Translator::runLoop(ArrayRef<Object> inits,
                    function_ref<Terms(LoopState &)> build) {
  SmallVector<unsigned> buffers = memory.allBuffers();
  Terms entry = memory.save(buffers, true);
  // Most loops keep their sizes, and are far simpler when they do not carry
  // them.
  for (bool carriesSizes : {false, true}) {
    LoopState state(*this, inits, carriesSizes);
    Terms results;
    std::vector<Term> loopChecks =
        collectChecks([&] { results = build(state); });
    if (!state.viewsChange && (carriesSizes || !state.sizesChange)) {
      for (Term status : loopChecks)
        check(status);
      return state.unpack(results);
    }
    memory.forgetBuffersFrom(buffers.size());
    memory.restore(buffers, true, entry);
  }
  return std::nullopt;
}

Objects
Translator::loop(Indices bounds, ArrayRef<Object> inits,
                 function_ref<Objects(Indices, ArrayRef<Object>)> body) {
  std::optional<Objects> results = runLoop(inits, [&](LoopState &state) {
    return fold(bounds, state.pack(inits),
                [&](ArrayRef<Term> terms, Indices i) {
                  llvm::SaveAndRestore outer(iteration);
                  llvm::append_range(iteration, i);
                  return state.step(terms, [&](ArrayRef<Object> objects) {
                    return body(i, objects);
                  });
                });
  });
  if (results)
    return *results;

  constexpr int64_t maxUnrolled = 256;
  Term trips = index(1);
  for (Term bound : bounds)
    trips = trips * max(bound, 0);
  if (!trips.isConst() || trips.value() > maxUnrolled)
    unsupported("a long loop that carries a changing memref");
  Objects state(inits);
  for (int64_t trip = 0; trip < trips.value(); ++trip)
    state = body(unflatten(index(trip), bounds), state);
  return state;
}

Objects Translator::loopWhile(
    ArrayRef<Object> inits,
    function_ref<std::pair<Term, Objects>(ArrayRef<Object>)> body) {
  std::optional<Objects> results = runLoop(inits, [&](LoopState &state) {
    return iterate(state.pack(inits), [&](ArrayRef<Term> terms) {
      llvm::SaveAndRestore outer(iteration);
      llvm::append_range(iteration, terms);
      Term goesOn;
      Terms next = state.step(terms, [&](ArrayRef<Object> objects) {
        auto [condition, nextObjects] = body(objects);
        goesOn = condition;
        return nextObjects;
      });
      return std::pair(goesOn, next);
    });
  });
  if (!results)
    unsupported("a while loop that carries a changing memref");
  return *results;
}

} // namespace tosatv

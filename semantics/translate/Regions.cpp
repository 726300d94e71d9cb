// Branches and loops over MLIR regions, with values and memory as their state.

#include "semantics/translate/Translator.h"
#include "semantics/translate/memory/Carried.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace tosatv {

SmallVector<Block *> blocksOf(Operation *op) {
  SmallVector<Block *> blocks;
  for (Region &region : op->getRegions())
    llvm::append_range(blocks, llvm::make_pointer_range(region));
  return blocks;
}

Objects Translator::join(Term condition, Objects then,
                         ArrayRef<Object> otherwise) {
  for (auto [result, other] : llvm::zip_equal(then, otherwise)) {
    if (result.rank() != other.rank())
      unsupported("a rank that depends on a branch");
    result = merge(condition, result, other);
  }
  return then;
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
  return join(condition, results, others);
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

namespace {

/// What a loop is taken to change. Most change little, and are far simpler if
/// they carry no more. So a loop is translated again until its plan holds.
struct LoopPlan {
  bool operator==(const LoopPlan &) const = default;

  bool carriesSizes = false;
  /// The buffers that it changes, though it does not name them, or frees.
  std::set<unsigned> unnamed;
  /// The places of the memrefs that go from one view to another.
  std::set<size_t> moving;
  /// The earlier buffers that those may refer to.
  std::set<unsigned> reached;
  unsigned form = CarriedMemRefs::Apart;
};

/// Thrown when a loop does more than its plan says.
struct Replan : std::exception {
  explicit Replan(LoopPlan plan) : plan(std::move(plan)) {}

  LoopPlan plan;
};

} // namespace

/// Lays out what a loop carries as a list of terms.
class Translator::LoopState {
public:
  LoopState(Translator &b, ArrayRef<Block *> blocks, ArrayRef<Object> inits,
            const LoopPlan &plan)
      : needed(plan), b(b), inits(inits), plan(plan),
        numEarlier(b.memory.size()) {
    Objects steady;
    for (auto [place, init] : llvm::enumerate(inits))
      if (!plan.moving.contains(place))
        steady.push_back(init);
    footprint = b.memory.footprintOf(blocks, steady);
    footprint.buffers.insert_range(plan.unnamed);
    footprint.mayFree |= !plan.unnamed.empty() || !plan.moving.empty();
    carried.emplace(b, static_cast<CarriedMemRefs::Form>(plan.form),
                    movingOf(inits), llvm::to_vector(plan.reached), footprint);
    footprint.buffers.insert_range(carried->buffers());
    allBuffers = b.memory.allBuffers();
  }

  Terms pack(ArrayRef<Object> objects) {
    Terms terms;
    for (auto [place, object, init] : llvm::enumerate(objects, inits)) {
      if (object.rank() != init.rank())
        b.unsupported("a rank that changes in a loop");
      needed.carriesSizes |= object.shape != init.shape;
      if (object.view != init.view)
        needed.moving.insert(place);
      for (const Target &target :
           llvm::concat<const Target>(object.targets(), init.targets()))
        if (needed.moving.contains(place) && target.buffer < numEarlier)
          needed.reached.insert(target.buffer);
      if (plan.carriesSizes)
        terms.append(object.shape);
      if (object.data)
        terms.push_back(object.data);
    }
    terms.append(carried->pack(movingOf(objects)));
    if (!carried->fits && needed == plan)
      ++needed.form;
    if (needed != plan)
      throw Replan(needed);
    Terms state = save();
    state.append(terms);
    return state;
  }

  Objects unpack(ArrayRef<Term> terms) {
    b.memory.forgetBuffersFrom(allBuffers.size());
    terms = terms.drop_front(restore(terms));
    Objects objects(inits);
    for (Object &object : objects) {
      if (plan.carriesSizes)
        for (Term &size : object.shape)
          size = terms.consume_front();
      if (object.data)
        object.data = terms.consume_front();
      object.homes.clear();
    }
    changeMoving(objects,
                 [&](Objects &moving) { carried->unpack(moving, terms); });
    return objects;
  }

  /// Runs one iteration from `terms`, and gives the next state.
  Terms step(ArrayRef<Term> terms,
             function_ref<Objects(ArrayRef<Object>)> body) {
    Objects objects = unpack(terms), olds = objects;
    SmallVector<Terms> entry;
    for (unsigned number : allBuffers)
      entry.push_back(b.memory.save(number, /*withLifetimes=*/true));
    Operation *loop = b.op();
    objects = body(objects);
    b.at(loop);
    // The normal form of a loop takes a tensor's sizes from its step. A cast or
    // a branch may hide them, with others that only a check makes equal.
    for (auto [object, old] : llvm::zip_equal(objects, olds))
      if (!plan.carriesSizes && object.data && object.rank() > 0 &&
          !showsSizes(object.data, object.shape, old.data))
        object = b.tensor(object.shape, [&](Indices i) { return object(i); });
    b.outside.abandon(allBuffers.size());

    Terms next = save();
    restore(terms);
    for (unsigned number : allBuffers)
      if (b.memory.save(number, true) != entry[number])
        needed.unnamed.insert(number);
    restore(next);
    return pack(objects);
  }

  Objects leave(ArrayRef<Term> terms, Term trips) {
    Objects objects = unpack(terms);
    changeMoving(objects,
                 [&](Objects &moving) { carried->leave(moving, trips); });
    return objects;
  }

private:
  Terms save() {
    return b.memory.save(footprint.buffers.getArrayRef(), footprint.mayFree);
  }
  size_t restore(ArrayRef<Term> terms) {
    return b.memory.restore(footprint.buffers.getArrayRef(), footprint.mayFree,
                            terms);
  }
  Objects movingOf(ArrayRef<Object> objects) const {
    Objects moving;
    for (size_t place : plan.moving)
      moving.push_back(objects[place]);
    return moving;
  }
  void changeMoving(Objects &objects, function_ref<void(Objects &)> change) {
    Objects moving = movingOf(objects);
    change(moving);
    for (auto [place, memref] : llvm::zip_equal(plan.moving, moving))
      objects[place] = memref;
  }

  LoopPlan needed;
  Translator &b;
  ArrayRef<Object> inits;
  const LoopPlan &plan;
  size_t numEarlier;
  Memory::Footprint footprint;
  std::optional<CarriedMemRefs> carried;
  SmallVector<unsigned> allBuffers;
};

/// Gives nothing if its memrefs need more than `lastForm`.
std::optional<Objects>
Translator::runLoop(ArrayRef<Block *> blocks, ArrayRef<Object> inits,
                    Term trips, unsigned lastForm,
                    function_ref<Terms(LoopState &)> build) {
  SmallVector<unsigned> buffers = memory.allBuffers();
  Terms entry = memory.save(buffers, true);
  Operation *owner = current;
  for (LoopPlan plan; plan.form <= lastForm;) {
    try {
      LoopState state(*this, blocks, inits, plan);
      Terms results;
      for (Term status : collectChecks([&] { results = build(state); }))
        check(status);
      if (iteration.empty())
        program.loops.emplace_back(owner, results);
      return state.leave(results, trips);
    } catch (const Replan &replan) {
      plan = replan.plan;
    }
    memory.forgetBuffersFrom(buffers.size());
    memory.restore(buffers, true, entry);
  }
  return std::nullopt;
}

Objects
Translator::loop(Indices bounds, ArrayRef<Object> inits,
                 function_ref<Objects(Indices, ArrayRef<Object>)> body) {
  // Unrolling a short loop beats carrying the numbers of its buffers.
  constexpr int64_t maxUnrolled = 256;
  Term trips = index(1);
  for (Term bound : bounds)
    trips = trips * max(bound, 0);
  bool isShort = trips.isConst() && trips.value() <= maxUnrolled;
  auto iterate = [&](Indices i, ArrayRef<Object> objects) {
    llvm::SaveAndRestore outer(iteration);
    llvm::append_range(iteration, i);
    return body(i, objects);
  };
  std::optional<Objects> results = runLoop(
      blocksOf(current), inits, trips,
      isShort ? CarriedMemRefs::Apart : CarriedMemRefs::Addressed,
      [&](LoopState &state) {
        return fold(bounds, state.pack(inits),
                    [&](ArrayRef<Term> terms, Indices i) {
                      for (auto [variable, bound] : llvm::zip_equal(i, bounds))
                        loopBounds[variable] = bound;
                      return state.step(terms, [&](ArrayRef<Object> objects) {
                        return iterate(i, objects);
                      });
                    });
      });
  if (results)
    return *results;
  if (!isShort)
    unsupported("a long loop that carries this kind of memref");
  Objects state(inits);
  for (int64_t trip = 0; trip < trips.value(); ++trip)
    state = iterate(unflatten(index(trip), bounds), state);
  return state;
}

Objects Translator::parallelLoop(
    Indices bounds, ArrayRef<Object> inits,
    function_ref<Objects(Indices, ArrayRef<Object>)> body) {
  Operation *owner = current;
  outside.markParallel(owner, "a parallel loop begins");
  Objects results = loop(bounds, inits, [&](Indices i, ArrayRef<Object> state) {
    outside.markParallel(owner, "an iteration begins");
    return body(i, state);
  });
  outside.markParallel(owner, "a parallel loop ends");
  return results;
}

Objects Translator::loopWhile(
    ArrayRef<Block *> blocks, ArrayRef<Object> inits,
    function_ref<std::pair<Term, Objects>(ArrayRef<Object>)> body) {
  auto build = [&](LoopState &state) {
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
  };
  std::optional<Objects> results =
      runLoop(blocks, inits, {}, CarriedMemRefs::Addressed, build);
  if (!results)
    unsupported("a while loop that carries this kind of memref");
  return *results;
}

} // namespace tosatv

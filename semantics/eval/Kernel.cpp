#include "semantics/eval/Kernel.h"

#include "semantics/eval/Errors.h"
#include "semantics/eval/Products.h"

namespace tosatv {

unsigned KernelCompiler::compile(Kernel &kernel, Term term) {
  if (auto found = kernel.slots.find(term); found != kernel.slots.end())
    return found->second;

  Instruction instruction;
  instruction.term = term;
  for (auto [i, variable] : llvm::enumerate(kernel.variables))
    if (term.uses(variable))
      instruction.level = static_cast<int>(i);

  if (kernel.binder && instruction.level < 0) {
    instruction.capture = kernel.captures.size();
    kernel.captures.push_back(term);
  } else if (isBinder(term.op())) {
    compileBinder(kernel, instruction);
  } else if (term.is(Op::Result) &&
             term.payload() == Binder(term[0]).inits.size()) {
    instruction.operands.push_back(compileCheckedLoop(kernel, term[0]));
  } else if (!term.is(Op::Var) && !term.is(Op::Opaque)) {
    for (Term operand : term.operands())
      instruction.operands.push_back(compile(kernel, operand));
    if (Term exponent = marksSigmoids ? exponentOfSigmoid(term) : Term())
      instruction.exponent = compile(kernel, exponent);
  }
  kernel.diverges |= !instruction.capture && term.sort().isTensor();
  kernel.instructions.push_back(std::move(instruction));
  return kernel.slots[term] = kernel.instructions.size() - 1;
}

/// t, x and then p, if `term` is tensor(i: i == p ? x : t[i]).
static Terms partsOfStore(Term term) {
  Binder map(term);
  if (!term.is(Op::Map) || !map.body.is(Op::Select))
    return {};
  Term condition = map.body[0], old = map.body[2];
  if (!old.is(Op::Read) || old.operands().drop_front() != ArrayRef(map.indices))
    return {};
  Terms parts(map.indices.size());
  for (size_t d = parts.size(); d-- > 0;) {
    if (d > 0 && !condition.is(Op::And))
      return {};
    Term test = d > 0 ? condition[1] : condition;
    if (!test.is(Op::Eq) || test[0] != map.indices[d])
      return {};
    parts[d] = test[1];
    condition = condition[0];
  }
  parts.insert(parts.begin(), {old[0], map.body[1]});
  auto varies = [&](Term part) { return part.usesAny(map.indices); };
  return map.indices.empty() || llvm::any_of(parts, varies) ? Terms() : parts;
}

void KernelCompiler::compileBinder(Kernel &kernel, Instruction &instruction) {
  Term term = instruction.term;
  instruction.kernel = &kernelOf(term);
  size_t count = instruction.kernel->variables.size();
  for (Term operand : term.operands().slice(count, count))
    instruction.operands.push_back(compile(kernel, operand));
  for (Term operand : instruction.kernel->captures)
    instruction.operands.push_back(compile(kernel, operand));
  for (Term part : partsOfStore(term))
    instruction.store.push_back(compile(kernel, part));
  Terms bounds = Binder(term).bounds;
  bounds.append(instruction.kernel->innerBounds);
  kernel.innerBounds.append(bounds);
  kernel.diverges |= !term.is(Op::Fold) || instruction.kernel->diverges ||
                     llvm::any_of(bounds, [&](Term bound) {
                       return bound.usesAny(kernel.variables);
                     });
}

/// The status of a loop gets a run of its own, so that its values do not pay
/// for the checks.
unsigned KernelCompiler::compileCheckedLoop(Kernel &kernel, Term loop) {
  Instruction checked = kernel.instructions[compile(kernel, loop)];
  checked.isChecked = true;
  kernel.instructions.push_back(std::move(checked));
  return kernel.instructions.size() - 1;
}

static std::optional<FactorSlots> slotsOfFactor(const Kernel &kernel,
                                                Term factor) {
  Term last = kernel.binder->indices.back();
  if (factor.uses(kernel.binder->accumulators[0]))
    return std::nullopt;
  FactorSlots slots;
  slots.root = kernel.slots.lookup(factor);
  for (Term part : postOrder(factor, [&](Term term) {
         return term.uses(last) && (isStrict(term.op()) || term.is(Op::Read) ||
                                    term.is(Op::Select));
       })) {
    if (part == last)
      continue;
    bool varies = part.uses(last);
    if (varies &&
        (part.sort().isTensor() ||
         !(isStrict(part.op()) || part.is(Op::Read) || part.is(Op::Select))))
      return std::nullopt;
    if (!part.isConst())
      (varies ? slots.parts : slots.leaves)
          .push_back(kernel.slots.lookup(part));
  }
  return slots;
}

static void findProducts(Kernel &kernel) {
  const Binder &loop = *kernel.binder;
  if (loop.op != Op::Fold || loop.indices.empty() ||
      loop.accumulators.size() != 1)
    return;
  Term sum = loop.accumulators[0];
  if (sum.sort().isTensor() || !Matrix::fits(sum.sort()) ||
      (sum.sort().isFloat() && sum.context().readsFloatBits()))
    return;
  for (auto [slot, instruction] : llvm::enumerate(kernel.instructions)) {
    Term term = instruction.term;
    if (!term.is(Op::Add) || !llvm::is_contained(term.operands(), sum))
      continue;
    if (Term product = term[term[0] == sum];
        product.is(Op::Mul) && product.uses(loop.indices.back()))
      if (auto x = slotsOfFactor(kernel, product[0]),
          y = slotsOfFactor(kernel, product[1]);
          x && y)
        kernel.products[slot] = {*x, *y};
  }
}

const Kernel &KernelCompiler::kernelOf(Term term) {
  if (auto found = kernels.find(term); found != kernels.end())
    return *found->second;
  auto kernel = std::make_unique<Kernel>();
  Binder &binder = kernel->binder.emplace(term);
  kernel->variables = binder.variables();
  for (Term variable : kernel->variables)
    compile(*kernel, variable);
  binder.forEachScoped(
      [&](Term part) { kernel->roots.push_back(compile(*kernel, part)); });
  findProducts(*kernel);
  return *(kernels[term] = std::move(kernel));
}

} // namespace tosatv

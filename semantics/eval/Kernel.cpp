#include "semantics/eval/Kernel.h"

#include "semantics/eval/Errors.h"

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

void KernelCompiler::compileBinder(Kernel &kernel, Instruction &instruction) {
  Term term = instruction.term;
  instruction.kernel = &kernelOf(term);
  size_t count = instruction.kernel->variables.size();
  for (Term operand : term.operands().slice(count, count))
    instruction.operands.push_back(compile(kernel, operand));
  for (Term operand : instruction.kernel->captures)
    instruction.operands.push_back(compile(kernel, operand));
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
  return *(kernels[term] = std::move(kernel));
}

} // namespace tosatv

// Calls to functions without a body, and the buffers that they may know.

#include "semantics/translate/Translator.h"

using namespace mlir;

namespace tosatv {

void Memory::escape(unsigned buffer) {
  if (!buffers[buffer].escaped)
    buffers[buffer].escaped = ++numEscapes;
}

SmallVector<unsigned> Memory::escapedFrom(size_t first) const {
  SmallVector<unsigned> escaped;
  for (size_t number = first; number < buffers.size(); ++number)
    if (buffers[number].escaped)
      escaped.push_back(number);
  llvm::sort(escaped, [&](unsigned x, unsigned y) {
    return buffers[x].escaped < buffers[y].escaped;
  });
  return escaped;
}

Objects Memory::callExternal(StringRef name, ArrayRef<Object> arguments) {
  if (!global(GlobalId::externalState()))
    b.unsupported("a call out of the module");
  if (isComparingIterations())
    b.unsupported("an external call in a parallel loop");

  // The callee sees its arguments, where in which buffer each lies, and every
  // buffer whose address it may have kept.
  Objects seen;
  for (const Object &argument : arguments) {
    seen.push_back(argument.view ? Object(load(argument)) : argument);
    for (const Target &target : argument.view ? *argument.view : View())
      escape(target.buffer);
  }
  SmallVector<unsigned> escaped = escapedFrom(0);
  for (unsigned number : escaped) {
    const Buffer &buffer = buffers[number];
    if (buffer.kind != Buffer::Constant)
      requireNoTenant(buffer, b.boolean(true), /*isWrite=*/true);
    seen.push_back(buffer.contents);
    seen.push_back(buffer.alive & b.boolean(buffer.kind != Buffer::Constant));
  }
  for (const Object &argument : arguments)
    for (const Target &target : argument.view ? *argument.view : View()) {
      seen.push_back(
          select(target.when,
                 b.index(llvm::find(escaped, target.buffer) - escaped.begin()),
                 b.index(-1)));
      seen.push_back(b.tensor(argument.shape, [&](Indices i) {
        return fromIndex(flatten(b.context, target.toBuffer(i),
                                 buffers[target.buffer].contents.shape));
      }));
    }

  std::string description = ("call @" + name).str();
  for (const Global &known : globals)
    description += " with " + known.id.describe();
  for (auto [place, number] : llvm::enumerate(escaped))
    if (Buffer &buffer = buffers[number]; buffer.kind != Buffer::Constant)
      buffer.contents =
          b.opaqueValue(description + " leaves " + Twine(place),
                        buffer.contents.element(), buffer.contents.shape, seen);
  return b.opaqueResults(description, seen);
}

void Memory::abandon(size_t first) {
  std::optional<Object> calls = global(GlobalId::externalState());
  if (!calls)
    return;
  Term &state = buffers[calls->view->front().buffer].contents.data;
  for (unsigned number : escapedFrom(first)) {
    const Buffer &buffer = buffers[number];
    // The contents of the other kinds are fixed, or are results already.
    if (buffer.alive.isFalse() ||
        llvm::is_contained({Buffer::Caller, Buffer::Constant, Buffer::Global},
                           buffer.kind))
      continue;
    Terms seen{state, buffer.alive, buffer.contents.data};
    seen.append(buffer.contents.shape);
    state = b.context.build(Op::Opaque, state.sort(), seen,
                            b.workspace.opaqueFunction("an abandoned buffer"));
  }
}

} // namespace tosatv

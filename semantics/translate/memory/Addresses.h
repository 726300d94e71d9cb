// Memrefs that are given by addresses, and not as views of other memrefs.
#pragma once

#include "semantics/translate/Translator.h"

namespace tosatv {

/// The memref with this shape and layout in the allocation of `source`. It may
/// reach outside, which is undefined only where it is accessed.
Object viewAt(Translator &b, const Object &source, Shape shape, Layout layout);

/// The same, which a proof may take to be the slice that it looks like.
Object guessViewAt(Translator &b, const Object &source, Shape shape,
                   Layout layout);

/// A memref of `element` in row-major order, `shift` bytes into `bytes`.
Object viewOfBytes(Translator &b, const Object &bytes, Term shift, Shape shape,
                   Sort element);

} // namespace tosatv

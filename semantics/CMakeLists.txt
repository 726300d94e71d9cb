# Terms and their evaluation, which know nothing of MLIR's IR.
add_library(terms STATIC
  eval/Errors.cpp
  eval/Evaluator.cpp
  eval/Lanes.cpp
  eval/Rows.cpp
  eval/Samples.cpp
  term/Arithmetic.cpp
  term/Builder.cpp
  term/MathFunctions.cpp
  term/Numbers.cpp
  term/Print.cpp
  term/SortCheck.cpp
  term/Table.cpp
  term/Term.cpp)
target_link_libraries(terms PUBLIC dependencies)
target_precompile_headers(terms PRIVATE
  <llvm/ADT/APFloat.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h>
  <llvm/Support/Allocator.h> <llvm/Support/raw_ostream.h> <chrono> <deque> <functional> <map>)

add_library(semantics STATIC
  Constants.cpp
  Freedom.cpp
  Memory.cpp
  NaNBits.cpp
  OpTable.cpp
  Program.cpp
  Readings.cpp
  Regions.cpp
  Translator.cpp
  core/Affine.cpp
  core/Arith.cpp
  core/Bufferization.cpp
  core/ControlFlow.cpp
  core/Index.cpp
  core/Loops.cpp
  core/Math.cpp
  core/MemRef.cpp
  core/Reductions.cpp
  core/Tensor.cpp
  core/Values.cpp
  core/Windows.cpp
  linalg/Pack.cpp
  linalg/Structured.cpp
  linalg/Winograd.cpp
  memory/Aliases.cpp
  memory/ExternalCalls.cpp
  memory/Globals.cpp
  memory/Layouts.cpp
  memory/Races.cpp
  memory/Tenancy.cpp
  tosa/BlockScaled.cpp
  tosa/Conversion.cpp
  tosa/Convolution.cpp
  tosa/Elementwise.cpp
  tosa/Fourier.cpp
  tosa/Graph.cpp
  tosa/Image.cpp
  tosa/Layout.cpp
  tosa/Reduction.cpp
  tosa/Shape.cpp
  tosa/Tosa.cpp)
target_link_libraries(semantics PUBLIC terms)
target_precompile_headers(semantics PRIVATE
  <mlir/Dialect/Affine/IR/AffineOps.h> <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/Linalg/IR/Linalg.h> <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tosa/IR/TosaOps.h> <llvm/Support/JSON.h> <fmt/format.h> <chrono> <deque> <set>)

# Each folder of the product is one library, which links only what lies below it.

# Targets that own a precompiled header, for code without and with MLIR's IR.
file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
add_library(llvm-pch OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
target_link_libraries(llvm-pch PRIVATE llvm-base)
target_precompile_headers(llvm-pch PRIVATE
  <llvm/ADT/APFloat.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h>
  <llvm/Support/Allocator.h> <llvm/Support/raw_ostream.h> <chrono> <deque> <functional> <map>)
add_library(mlir-pch OBJECT ${PROJECT_BINARY_DIR}/Empty.cpp)
target_link_libraries(mlir-pch PRIVATE mlir-base)
target_precompile_headers(mlir-pch PRIVATE
  <mlir/Dialect/Affine/IR/AffineOps.h> <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/Linalg/IR/Linalg.h> <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Tosa/IR/TosaOps.h> <llvm/Support/JSON.h> <fmt/format.h> <chrono> <deque> <set>)

# add_layer(NAME [MLIR] [ABOVE LAYER...] SOURCES FILE...)
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg MLIR "" "ABOVE;SOURCES")
  set(base llvm)
  if(arg_MLIR)
    set(base mlir)
  endif()
  # What its files may include. Asking for a later layer is an error, so no cycle can form.
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(visible ${folder} ${base})
  foreach(lower ${arg_ABOVE})
    if(NOT TARGET ${lower})
      message(FATAL_ERROR "${name} cannot lie above ${lower}, which comes later")
    endif()
    get_target_property(more ${lower} VISIBLE_FOLDERS)
    list(APPEND visible ${more})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  list(JOIN visible " " line)
  set_property(GLOBAL APPEND PROPERTY LAYERS ${line})

  add_library(${name} STATIC ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES VISIBLE_FOLDERS "${visible}")
  target_link_libraries(${name} PUBLIC ${arg_ABOVE} ${base}-base)
  target_precompile_headers(${name} REUSE_FROM ${base}-pch)
endfunction()

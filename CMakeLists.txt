cmake_minimum_required(VERSION 3.25)
# MLIR's package needs C to be enabled.
project(tosa-tv VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(TOSA_TV_TESTS "Build the tests" ON)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "tosa-tv needs MLIR 22, but ${MLIR_DIR} is ${LLVM_VERSION}")
endif()
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# Only Z3_ROOT is searched when it is given, so that the system's Z3 cannot win.
if(Z3_ROOT)
  set(z3_search PATHS ${Z3_ROOT} PATH_SUFFIXES include lib lib64 bin NO_DEFAULT_PATH)
endif()
find_path(z3_include z3++.h ${z3_search} NO_CACHE REQUIRED)
find_library(z3_library z3 ${z3_search} NO_CACHE REQUIRED)

add_library(llvm-base INTERFACE)
target_include_directories(llvm-base INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(llvm-base SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
# Fusing a * b + c would change what the evaluator computes. The libraries go into
# a plugin too, and all that shares a precompiled header must agree on -fPIC.
target_compile_options(llvm-base INTERFACE -Wall -Wextra -ffp-contract=off -fPIC)
if(TARGET MLIR)
  set(llvm_libraries LLVM)
  set(mlir_libraries MLIR)
else()
  set(llvm_libraries LLVMSupport)
  get_property(mlir_libraries GLOBAL PROPERTY MLIR_ALL_LIBS)
endif()
target_link_libraries(llvm-base INTERFACE ${llvm_libraries} fmt::fmt Threads::Threads)
add_library(mlir-base INTERFACE)
target_link_libraries(mlir-base INTERFACE ${mlir_libraries} llvm-base)
include(cmake/Layers.cmake)

# Installed files find our libraries from their own place, so the tree can move.
# The folder is private, as it may hold a Z3 and a C++ runtime.
include(GNUInstallDirs)
set(TOSA_TV_LIBDIR ${CMAKE_INSTALL_LIBDIR}/tosa-tv)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(APPEND CMAKE_INSTALL_RPATH $ORIGIN/${bin_to_lib}/tosa-tv $ORIGIN ${LLVM_LIBRARY_DIR})

add_subdirectory(semantics)
add_subdirectory(encoder)
add_subdirectory(validator)
add_subdirectory(tools)
if(TOSA_TV_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME tosa-tv-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)

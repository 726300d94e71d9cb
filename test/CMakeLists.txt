find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(TOSA_TV_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

add_subdirectory(bench)
add_subdirectory(layers)
add_subdirectory(planted)
add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(definedness)
add_subdirectory(differential)
add_subdirectory(fuzz/prover)
# Only Clang has libFuzzer.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()

# Each folder under lit/ is one test to CTest, so that they run side by side.
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/lit lit/*)
foreach(suite ${suites})
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/lit/${suite} AND NOT suite MATCHES "^(Inputs|__pycache__)$")
    add_test(NAME lit.${suite} COMMAND ${Python3_EXECUTABLE} ${TOSA_TV_LIT} -sv -j1
             ${CMAKE_CURRENT_BINARY_DIR}/lit/${suite})
  endif()
endforeach()

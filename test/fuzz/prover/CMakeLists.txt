add_library(oracle STATIC
  Judge.cpp
  JudgeReals.cpp
  Oracle.cpp
  OracleArrays.cpp
  OracleBuffers.cpp
  OracleLoops.cpp
  OracleScalars.cpp
  OracleVectors.cpp)
# The oracle uses none of the product.
target_link_libraries(oracle PUBLIC mlir-base)
target_precompile_headers(oracle REUSE_FROM mlir-pch)

add_executable(prover-fuzzer
  Identities.cpp
  NearMiss.cpp
  Pairs.cpp
  WriteArrays.cpp
  WriteBuffers.cpp
  WriteFormulas.cpp
  WriteLoops.cpp
  WriteScalars.cpp
  WriteVectors.cpp
  Writer.cpp
  main.cpp)
target_link_libraries(prover-fuzzer PRIVATE decide input oracle)
target_precompile_headers(prover-fuzzer REUSE_FROM mlir-pch)

add_unit_tests(oracle-tests oracle mlir JudgeTest.cpp)
add_test(NAME fuzz.prover COMMAND prover-fuzzer --pairs 150 -j 1 --timeout 0.5 --at-least 15)
add_test(NAME fuzz.algebra COMMAND prover-fuzzer --formulas --pairs 150 -j 1 --timeout 2 --at-least 15)
add_test(NAME fuzz.algebra.catches-false-proofs
         COMMAND prover-fuzzer --formulas --pairs 40 -j 1 --claim-proofs --out claimed-formulas)
set_tests_properties(fuzz.algebra.catches-false-proofs PROPERTIES
  PASS_REGULAR_EXPRESSION "fault: the results differ")
add_test(NAME fuzz.prover.catches-false-proofs
         COMMAND prover-fuzzer --pairs 20 -j 1 --claim-proofs --out claimed)
set_tests_properties(fuzz.prover.catches-false-proofs PROPERTIES
  PASS_REGULAR_EXPRESSION "FAILED\nverdict: proved[^\n]*\nfault: output")

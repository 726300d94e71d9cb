get_property(layers GLOBAL PROPERTY LAYERS)
list(JOIN layers "\n" lines)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/layers.txt "${lines}\n")
# With `term` above `eval`, the includes from `eval` to `term` would close a cycle.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/cycle.txt "semantics/eval\nsemantics/term semantics/eval\n")

foreach(name layers cycle)
  add_test(NAME includes.${name} COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
           -DLAYERS=${CMAKE_CURRENT_BINARY_DIR}/${name}.txt -P ${CMAKE_CURRENT_SOURCE_DIR}/CheckLayers.cmake)
endforeach()
set_tests_properties(includes.cycle PROPERTIES PASS_REGULAR_EXPRESSION "must not include semantics/term")

# A copy of the tool for each test under lit/audit that plants a mistake in one
# source. The object with the mistake is linked ahead of the library that has the
# right one, so the product needs no hook for this.
file(GLOB plants CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/test/lit/audit/planted-*.test)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${plants})
foreach(plant ${plants})
  cmake_path(GET plant STEM name)
  file(STRINGS ${plant} source REGEX "^IN: ")
  string(REPLACE "IN: " ${PROJECT_SOURCE_DIR}/ source ${source})
  add_custom_command(OUTPUT ${name}.cpp DEPENDS ${plant} ${source} Plant.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPLANT=${plant} -DSOURCE=${source} -DOUTPUT=${name}.cpp
            -P ${CMAKE_CURRENT_SOURCE_DIR}/Plant.cmake)
  add_executable(${name} ${name}.cpp $<TARGET_OBJECTS:tosa-tv>)
  target_link_libraries(${name} PRIVATE $<TARGET_PROPERTY:tosa-tv,LINK_LIBRARIES>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${name} tosa-tv)
endforeach()

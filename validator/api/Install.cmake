# What `cmake --install` and CPack put where.
include(CMakePackageConfigHelpers)

install(TARGETS api EXPORT tosa-tv-targets LIBRARY DESTINATION ${TOSA_TV_LIBDIR})
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC OPTIONAL)

# A Z3 that is not the system's goes along, with the runtime that it came with.
if(Z3_ROOT)
  cmake_path(GET z3_library PARENT_PATH z3_folder)
  file(GLOB bundled ${z3_folder}/libz3.so.* ${z3_folder}/libstdc++.so.6* ${z3_folder}/libgcc_s.so.1)
  list(FILTER bundled EXCLUDE REGEX "\\.py$")
  install(FILES ${bundled} DESTINATION ${TOSA_TV_LIBDIR})
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tosa-tv)
configure_file(tosa-tv-config.cmake.in tosa-tv-config.cmake @ONLY)
write_basic_package_version_file(tosa-tv-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT tosa-tv-targets NAMESPACE tosa-tv:: DESTINATION ${package_folder})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tosa-tv-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/tosa-tv-config-version.cmake
        DESTINATION ${package_folder})

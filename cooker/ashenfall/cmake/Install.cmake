# The header, the libraries, a CMake package and a pkg-config file. All can be moved together.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ashenfall)

install(FILES include/ashenfall.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${libraries} EXPORT ashenfall)
install(EXPORT ashenfall NAMESPACE ashenfall:: FILE ashenfall-targets.cmake
    DESTINATION ${package_dir})

configure_file(cmake/ashenfall-config.cmake.in ashenfall-config.cmake @ONLY)
write_basic_package_version_file(ashenfall-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/ashenfall-config.cmake
    ${PROJECT_BINARY_DIR}/ashenfall-config-version.cmake
    DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_includes
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM math_library PREPEND -l OUTPUT_VARIABLE math_flag)
configure_file(cmake/ashenfall.pc.in ashenfall.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ashenfall.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# cmake --install: the libraries, their headers, the CMake package and the command line.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Driftline)

# A set of targets has a file to itself, so that a user needs the dependencies of only the sets that they ask for.
function(driftline_export file)
  foreach(name ${ARGN})
    set_target_properties(driftline_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS driftline_${name} EXPORT ${file} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT ${file} NAMESPACE Driftline:: DESTINATION ${package_folder})
endfunction()

driftline_export(engines simd core gpu nn tracking tpc lst silicon truth sim)
install(DIRECTORY include/driftline TYPE INCLUDE PATTERN io EXCLUDE PATTERN jobs EXCLUDE)
install(FILES LICENSE TYPE DOC)
if(DRIFTLINE_ARROW)
  driftline_export(io io)
  install(DIRECTORY include/driftline/io include/driftline/jobs DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/driftline)
  if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
    set_target_properties(driftline_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
  install(TARGETS driftline_cli)
endif()
if(DRIFTLINE_ROOT)
  driftline_export(root root)
endif()

configure_file(cmake/DriftlineConfig.cmake.in DriftlineConfig.cmake @ONLY)
# Every release keeps what the earlier ones offered.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/DriftlineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/DriftlineConfig.cmake ${PROJECT_BINARY_DIR}/DriftlineConfigVersion.cmake
        DESTINATION ${package_folder})

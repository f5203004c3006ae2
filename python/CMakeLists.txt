execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The build folder's python/ is importable: the extension, and links to the sources beside it.
set(package ${CMAKE_CURRENT_BINARY_DIR}/driftline)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS STABLE_ABI
  bindings/arrow_stream.cpp bindings/gil.cpp bindings/inspection.cpp bindings/lst.cpp bindings/module.cpp
  bindings/options.cpp bindings/settings.cpp bindings/silicon.cpp bindings/silicon_events.cpp bindings/tpc.cpp
  bindings/onnx_session.cpp bindings/root_input.cpp bindings/root_output.cpp bindings/python_object.cpp)
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    target_compile_options(${library} PRIVATE -w)
    set_target_properties(${library} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/cli)
target_link_libraries(_native PRIVATE driftline_commands driftline_io)
add_dependencies(product _native)

# A folder's time changes when it gains an entry. A glob with CONFIGURE_DEPENDS would give every build work to do.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/driftline)
file(GLOB entries RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/driftline driftline/*)
list(REMOVE_ITEM entries __pycache__)
file(MAKE_DIRECTORY ${package})
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/driftline/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

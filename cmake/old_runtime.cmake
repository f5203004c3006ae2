# Lets a module run on the C++ runtime of manylinux_2_28, which NumPy or pyarrow may have loaded before it. As in Red
# Hat's toolsets, what that runtime has stays shared, so that there is one std::cout and one state of exceptions, and
# only the newer functions are copied in. A compiler without a static runtime is the system's own, and needs none of this.

function(driftline_use_old_runtime target)
  foreach(kind so.6 a)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.${kind}
                    OUTPUT_VARIABLE runtime_${kind} OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT IS_ABSOLUTE ${runtime_${kind}})
      return()
    endif()
  endforeach()
  set(folder ${PROJECT_BINARY_DIR}/old_runtime)
  execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_runtime.py ${CMAKE_READELF}
                          ${CMAKE_CXX_COMPILER} ${runtime_so.6} ${folder} COMMAND_ERROR_IS_FATAL ANY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_runtime.cpp)
  set_source_files_properties(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_runtime.cpp TARGET_DIRECTORY ${target}
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  # The linker meets the stand-in first, and so takes from the archive only what that lacks.
  target_link_options(${target} PRIVATE LINKER:--push-state,--no-as-needed,${folder}/libstdc++.so.6,--pop-state
                                        -static-libstdc++ LINKER:--exclude-libs,ALL)
  # That libgcc cannot convert half-precision floats.
  target_link_options(${target} PRIVATE LINKER:-u,__extendhfsf2,-lgcc)
  driftline_package_files(lief lief METADATA)
  if(NOT lief)
    driftline_stop("needs the Python package lief to build a wheel")
  endif()
  install(CODE "execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/old_highway.py
                                \${CMAKE_INSTALL_PREFIX}/driftline/lib COMMAND_ERROR_IS_FATAL ANY)")
endfunction()

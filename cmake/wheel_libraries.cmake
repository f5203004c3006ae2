# A wheel takes Arrow and oneTBB from the build requirements in pyproject.toml, which unlike conda's need no recent C++
# runtime. A build without isolation may lack them, and then stays tied to the libraries of its environment.

# The paths of those files of an installed Python package that match the pattern. Empty without the package.
function(driftline_package_files variable package pattern)
  execute_process(OUTPUT_VARIABLE files ERROR_QUIET COMMAND ${Python_EXECUTABLE} -c "import importlib.metadata as m
print(*(f.locate().resolve() for f in m.files('${package}') if f.match('${pattern}')), sep=';', end='')")
  set(${variable} "${files}" PARENT_SCOPE)
endfunction()

driftline_package_files(pyarrow_library pyarrow "pyarrow/libarrow.so.*")
if(pyarrow_library)
  if(NOT pyarrow_library MATCHES "[.]24[0-9][0-9]$")
    message(FATAL_ERROR " Driftline is built with pyarrow 24, though it runs with any; leave out --no-build-isolation.")
  endif()
  include(cmake/pyarrow.cmake)
  cmake_path(GET pyarrow_library PARENT_PATH folder)
  driftline_import_pyarrow(${folder})
endif()

driftline_package_files(tbb_package tbb-devel TBBConfig.cmake)
if(tbb_package)
  cmake_path(GET tbb_package PARENT_PATH TBB_DIR)
endif()

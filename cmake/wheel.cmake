# What a wheel holds beside the Python sources: the extension, the command line, Highway and oneTBB.
# Arrow and Parquet are pyarrow's, since a process can load only one library of a name.

file(STRINGS pyproject.toml pyarrow_pin REGEX "pyarrow==")
if(NOT pyarrow_pin MATCHES "pyarrow==([0-9]+)")
  message(FATAL_ERROR "pyproject.toml must pin the major version of pyarrow")
endif()
set(pyarrow_major ${CMAKE_MATCH_1})
find_package(Arrow CONFIG REQUIRED)
if(NOT Arrow_VERSION_MAJOR EQUAL pyarrow_major)
  message(FATAL_ERROR "The wheel runs on the libraries of pyarrow ${pyarrow_major}, but this is Arrow ${Arrow_VERSION}. "
                      "Build with Arrow ${pyarrow_major}, or change the pin in pyproject.toml.")
endif()

find_package(HWY CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
foreach(library hwy::hwy hwy::hwy_contrib TBB::tbb)
  get_target_property(type ${library} TYPE)
  if(type STREQUAL SHARED_LIBRARY)
    install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}> DESTINATION driftline/lib)
  endif()
endforeach()

# In this order: our copies, pyarrow from PyPI, a conda environment's lib, and last the places used for the build.
set(CMAKE_INSTALL_RPATH $ORIGIN/lib $ORIGIN/../pyarrow $ORIGIN/../../..)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Conda names its environment in the linker's flags, where it would come first.
string(REGEX MATCHALL "-Wl,-rpath,[^ ]+" flags "${CMAKE_EXE_LINKER_FLAGS}")
foreach(flag ${flags})
  string(REPLACE ${flag} "" CMAKE_EXE_LINKER_FLAGS "${CMAKE_EXE_LINKER_FLAGS}")
  string(REPLACE ${flag} "" CMAKE_MODULE_LINKER_FLAGS "${CMAKE_MODULE_LINKER_FLAGS}")
  string(REPLACE -Wl,-rpath, "" folder ${flag})
  list(APPEND CMAKE_INSTALL_RPATH ${folder})
endforeach()

# Once the targets exist.
cmake_language(DEFER CALL install TARGETS _native driftline_cli DESTINATION driftline)
install(FILES python/driftline_command.py DESTINATION .)

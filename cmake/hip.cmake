# The kernels for AMD's cards. A build holds those of one vendor.

if(DRIFTLINE_CUDA AND NOT DRIFTLINE_CUDA STREQUAL AUTO)
  message(FATAL_ERROR "DRIFTLINE_HIP and DRIFTLINE_CUDA cannot both be ON: a build holds one vendor's kernels")
endif()
if(NOT CMAKE_HIP_ARCHITECTURES)
  set(CMAKE_HIP_ARCHITECTURES gfx906 gfx908)
endif()
enable_language(HIP)
# The kernels' objects are whole, so the C++ compiler links them, here as in a project that uses the installed library.
set(CMAKE_HIP_LINKER_PREFERENCE_PROPAGATES OFF)
set(CMAKE_HIP_IMPLICIT_LINK_DIRECTORIES "")
set(CMAKE_HIP_IMPLICIT_LINK_LIBRARIES "")
find_library(DRIFTLINE_HIP_RUNTIME amdhip64 HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/lib REQUIRED)
find_path(DRIFTLINE_ROCPRIM rocprim/rocprim.hpp HINTS ${CMAKE_HIP_COMPILER_ROCM_ROOT}/include REQUIRED)
set(CMAKE_HIP_STANDARD 20)
set(CMAKE_HIP_EXTENSIONS OFF)
set(CMAKE_HIP_VISIBILITY_PRESET hidden)
# Clang would fuse a multiply and an add. Its divisions, roots and denormals are the processor's by default.
add_compile_options($<$<COMPILE_LANGUAGE:HIP>:-ffp-contract=off>)
add_compile_options("$<$<COMPILE_LANGUAGE:HIP>:-include;${PROJECT_SOURCE_DIR}/src/gpu/vendor/libstdcxx.hpp>")

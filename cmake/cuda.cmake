# Sets DRIFTLINE_WITH_CUDA, and defines driftline_kernels().

set(DRIFTLINE_WITH_CUDA ${DRIFTLINE_CUDA})
if(NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
endif()
if(DRIFTLINE_HIP)
  include(${CMAKE_CURRENT_LIST_DIR}/hip.cmake)
  set(DRIFTLINE_WITH_CUDA OFF)
elseif(DRIFTLINE_CUDA STREQUAL AUTO)
  include(CheckLanguage)
  check_language(CUDA)
  if(NOT CMAKE_CUDA_COMPILER)
    set(DRIFTLINE_WITH_CUDA OFF)
  endif()
endif()

if(DRIFTLINE_WITH_CUDA)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  # As on the processor, a multiply and an add round twice.
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--expt-relaxed-constexpr;-Xptxas=--warn-on-spills>")
  # It takes the abi_tag of a member template for a second one.
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=2648>)
endif()

# Adds .cu files to a library. Without CUDA or HIP they are plain C++, and serve cuda-on-host alone.
function(driftline_kernels name)
  target_sources(driftline_${name} PRIVATE ${ARGN})
  if(DRIFTLINE_HIP)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE HIP)
  elseif(NOT DRIFTLINE_WITH_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX)
  endif()
endfunction()

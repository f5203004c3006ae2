# The command line and the printer of stage hashes for 64-bit Arm, as ./run arm builds them.
cmake_minimum_required(VERSION 3.28)
project(DriftlineOnArm LANGUAGES CXX)
set(source ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(${source}/cmake/pyarrow.cmake)
driftline_import_pyarrow(${ARM_LIBRARIES}/pyarrow)
add_library(TBB::tbb SHARED IMPORTED)
set_target_properties(TBB::tbb PROPERTIES IMPORTED_LOCATION ${ARM_LIBRARIES}/usr/lib/aarch64-linux-gnu/libtbb.so.12
                                          INTERFACE_INCLUDE_DIRECTORIES ${ARM_LIBRARIES}/usr/include)
foreach(package CLI11 indicators tomlplusplus)
  add_library(${package}::${package} INTERFACE IMPORTED)
  target_include_directories(${package}::${package} INTERFACE ${ARM_LIBRARIES}/headers)
endforeach()
add_subdirectory(${source} driftline)
# The engines are optimised as users get them. These only read and write, and are slow to compile.
target_compile_options(driftline_io PRIVATE -O0)
target_compile_options(driftline_commands PRIVATE -O0)

set(stages ${source}/tests/released/stages)
add_executable(print_stage_hashes ${stages}/print_hashes.cpp ${stages}/tpc_runs.cpp ${stages}/tracking_runs.cpp)
target_link_libraries(print_stage_hashes PRIVATE Driftline::io)
target_compile_definitions(print_stage_hashes PRIVATE DRIFTLINE_RELEASED_DATA="${source}/tests/data/released")
target_compile_options(print_stage_hashes PRIVATE -O0 -ffp-contract=off)

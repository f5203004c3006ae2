add_executable(driftline_gpu_bench lst.cpp main.cpp tpc.cpp)
target_include_directories(driftline_gpu_bench PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(driftline_gpu_bench PRIVATE driftline_sim)
target_compile_options(driftline_gpu_bench PRIVATE -Og)
add_test(NAME GpuBenchmarkRunsOnTheHost COMMAND driftline_gpu_bench cuda-on-host --quick)

# The folder that travels to a GPU. Only the C library and the driver come from there.
set(bundle COMPONENT gpu_bundle EXCLUDE_FROM_ALL)
set_target_properties(driftline_gpu_bench driftline_tests PROPERTIES INSTALL_RPATH $ORIGIN/lib)
install(TARGETS driftline_gpu_bench driftline_tests RUNTIME_DEPENDENCY_SET beside DESTINATION . ${bundle})
install(RUNTIME_DEPENDENCY_SET beside DESTINATION lib ${bundle}
        PRE_EXCLUDE_REGEXES "^(ld-linux.*|libc|libdl|libm|libpthread|librt)[.]so")
install(PROGRAMS check.sh DESTINATION . ${bundle})
# A conda compiler puts its own environment first in the search path, and INSTALL_RPATH only adds to that.
install(CODE [[
  foreach(program driftline_gpu_bench driftline_tests)
    file(RPATH_SET FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${program}" NEW_RPATH "$ORIGIN/lib")
  endforeach()
]] ${bundle})

find_package(HWY 1.3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

function(driftline_library name)
  add_library(driftline_${name} STATIC ${ARGN})
  add_library(Driftline::${name} ALIAS driftline_${name})
  target_compile_features(driftline_${name} PUBLIC cxx_std_20)
  target_include_directories(driftline_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Kernels are compiled for AVX-512, AVX2 and the compiler's baseline, or for NEON. Lanes need a fixed vector size.
add_library(driftline_simd INTERFACE)
target_link_libraries(driftline_simd INTERFACE hwy::hwy hwy::hwy_contrib)
target_compile_definitions(driftline_simd INTERFACE
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE2|HWY_NEON_WITHOUT_AES|HWY_EMU128))")
target_compile_options(driftline_simd INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)

driftline_library(core core/execution.cpp core/executor.cpp core/setting.cpp core/text.cpp core/version.cpp)
target_link_libraries(driftline_core PRIVATE driftline_simd TBB::tbb)
set_source_files_properties(core/version.cpp PROPERTIES COMPILE_DEFINITIONS DRIFTLINE_VERSION="${PROJECT_VERSION}")

driftline_library(tpc
  tpc/cell_order.cpp tpc/cluster_finder.cpp tpc/digit_checks.cpp tpc/geometry.cpp tpc/labels.cpp tpc/reference.cpp
  tpc/settings.cpp tpc/setup.cpp tpc/summary.cpp
  tpc/cpu/cpu_finder.cpp tpc/cpu/kernels.cpp tpc/cpu/noisy_pad_scan.cpp tpc/cpu/row_image.cpp tpc/cpu/tile.cpp
  tpc/cpu/tile_clusterer.cpp tpc/cpu/workspace.cpp)
target_link_libraries(driftline_tpc PUBLIC driftline_core PRIVATE driftline_simd)

driftline_library(sim sim/random.cpp sim/tpc_score.cpp sim/tpc_signal.cpp sim/tpc_simulation.cpp sim/tpc_tracks.cpp)
target_link_libraries(driftline_sim PUBLIC driftline_tpc)

if(DRIFTLINE_ARROW)
  find_package(Arrow CONFIG REQUIRED GLOBAL)
  find_package(Parquet CONFIG REQUIRED)
  find_package(tomlplusplus CONFIG REQUIRED)
  driftline_library(io
    io/columns.cpp io/config.cpp io/csv_reader.cpp io/csv_writer.cpp io/dense_digits.cpp io/file.cpp io/npy.cpp
    io/parquet.cpp io/table.cpp io/tpc_input.cpp io/tpc_job.cpp io/tpc_output.cpp)
  target_link_libraries(driftline_io PUBLIC driftline_sim Arrow::arrow_shared
                                     PRIVATE Parquet::parquet_shared tomlplusplus::tomlplusplus)
endif()

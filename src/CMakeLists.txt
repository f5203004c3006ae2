find_package(HWY 1.3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Threads REQUIRED)

function(driftline_library name)
  add_library(driftline_${name} STATIC ${ARGN})
  add_library(Driftline::${name} ALIAS driftline_${name})
  target_compile_features(driftline_${name} PUBLIC cxx_std_20)
  target_include_directories(driftline_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Compiles models/ENGINE/NAME.onnx into the engine's library, for each name given.
function(driftline_embed_models engine)
  set(script ${PROJECT_SOURCE_DIR}/models/embed.cmake)
  list(TRANSFORM ARGN REPLACE .+ ${PROJECT_SOURCE_DIR}/models/${engine}/\\0.onnx OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${engine}_models.cpp DEPENDS ${script} ${files}
    COMMAND ${CMAKE_COMMAND} -DENGINE=${engine} -DOUTPUT=${engine}_models.cpp -P ${script})
  target_sources(driftline_${engine} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${engine}_models.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${engine}_models.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Kernels are compiled for AVX-512, AVX2 and the compiler's baseline, or for NEON. Lanes need a fixed vector size.
# A library with the property DRIFTLINE_VNNI gains AVX-512 as Ice Lake and Zen 4 extend it.
add_library(driftline_simd INTERFACE)
target_link_libraries(driftline_simd INTERFACE hwy::hwy hwy::hwy_contrib)
set(vnni "$<$<BOOL:$<TARGET_PROPERTY:DRIFTLINE_VNNI>>:HWY_AVX3_DL|>")
# Sanitized kernels are slow to compile, and a stray access shows with the widest vectors or the narrowest.
set(others "$<$<NOT:$<CONFIG:Sanitize>>:${vnni}HWY_AVX2|>")
target_compile_definitions(driftline_simd INTERFACE
  "HWY_DISABLED_TARGETS=(~(${others}HWY_AVX3|HWY_SSE2|HWY_NEON_WITHOUT_AES|HWY_EMU128))")
target_compile_options(driftline_simd INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)
# These include themselves once per instruction set.
set_source_files_properties(lst/cpu/kernels.cpp nn/evaluator.cpp tpc/cpu/kernels.cpp tpc/neural/cpu/kernels.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

driftline_library(core core/execution.cpp core/executor.cpp core/setting.cpp core/text.cpp core/version.cpp)
target_link_libraries(driftline_core PRIVATE driftline_simd TBB::tbb)
target_compile_definitions(driftline_core PRIVATE DRIFTLINE_VERSION="${PROJECT_VERSION}")

driftline_library(gpu gpu/arena.cpp gpu/device.cpp gpu/device_memory.cpp gpu/host_driver.cpp gpu/pass.cpp gpu/queue.cpp)
target_link_libraries(driftline_gpu PUBLIC driftline_core PRIVATE Threads::Threads)
if(DRIFTLINE_WITH_CUDA)
  target_sources(driftline_gpu PRIVATE gpu/cuda_driver.cu)
  target_link_libraries(driftline_gpu PRIVATE CUDA::cudart_static)
else()
  target_sources(driftline_gpu PRIVATE gpu/no_cuda.cpp)
endif()

driftline_library(nn nn/gpu/byte_layer.cpp nn/evaluator.cpp nn/integer_network.cpp nn/onnx.cpp nn/onnx_tensor.cpp)
driftline_kernels(nn nn/gpu/later_layer.cu)
target_link_libraries(driftline_nn PUBLIC driftline_gpu PRIVATE driftline_simd)

driftline_library(tpc
  tpc/stream/backlog.cpp tpc/cell_order.cpp tpc/cluster_finder.cpp tpc/stream/cluster_stream.cpp tpc/digit_checks.cpp tpc/engine.cpp
  tpc/geometry.cpp tpc/labels.cpp tpc/reference/finder.cpp tpc/regular_input.cpp tpc/settings.cpp tpc/setup.cpp
  tpc/summary.cpp
  tpc/neural/fused_network.cpp tpc/neural/networks.cpp tpc/neural/reference.cpp tpc/neural/setup.cpp
  tpc/cpu/cpu_finder.cpp tpc/cpu/digit_input.cpp tpc/cpu/kernels.cpp tpc/cpu/noisy_pad_scan.cpp tpc/cpu/page_input.cpp
  tpc/cpu/region_layout.cpp tpc/cpu/row_image.cpp tpc/cpu/row_stages.cpp
  tpc/cpu/tile.cpp tpc/cpu/tile_clusterer.cpp tpc/cpu/workspace.cpp
  tpc/neural/cpu/inference.cpp tpc/neural/cpu/kernels.cpp tpc/neural/cpu/row_stack.cpp
  tpc/neural/cpu/tile_clusterer.cpp
  tpc/raw/block_writers.cpp tpc/raw/channel_map.cpp tpc/raw/decoder.cpp tpc/raw/encoder.cpp tpc/raw/encoder_input.cpp
  tpc/raw/index.cpp tpc/raw/layout.cpp tpc/raw/page.cpp tpc/raw/page_writer.cpp tpc/raw/rdh.cpp tpc/raw/report.cpp
  tpc/raw/screening.cpp tpc/raw/settings.cpp
  tpc/gpu/gpu_finder.cpp tpc/gpu/frame.cpp tpc/gpu/page_upload.cpp tpc/gpu/plan.cpp tpc/gpu/tables.cpp)
driftline_kernels(tpc
  tpc/gpu/decoding.cu tpc/gpu/inference.cu tpc/gpu/networks.cu tpc/gpu/noisy_pads.cu tpc/gpu/order.cu
  tpc/gpu/outline.cu tpc/gpu/routing.cu tpc/gpu/tiles.cu)
driftline_embed_models(tpc classifier pair_regressor regressor)
target_link_libraries(driftline_tpc PUBLIC driftline_nn PRIVATE driftline_simd)
set_target_properties(driftline_core driftline_tpc PROPERTIES DRIFTLINE_VNNI ON)

driftline_library(lst
  lst/builtin_geometry.cpp lst/cms_cleaning.cpp lst/cms_rules.cpp lst/connections.cpp lst/direction_index.cpp
  lst/geometry.cpp lst/layers.cpp lst/models.cpp lst/reference.cpp lst/settings.cpp lst/setup.cpp lst/summary.cpp
  lst/track_finder.cpp
  lst/default_cleaning.cpp lst/duplicates.cpp lst/hits.cpp lst/mini_doublets.cpp lst/quintuplets.cpp lst/record.cpp
  lst/seeded.cpp lst/seeds.cpp lst/segments.cpp lst/sieve.cpp lst/tracks.cpp lst/triplets.cpp lst/cpu/kernels.cpp
  lst/gpu/gpu_finder.cpp lst/gpu/tables.cpp)
driftline_kernels(lst
  lst/gpu/chains.cu lst/gpu/cms_cleaning.cu lst/gpu/contest.cu lst/gpu/duplicates.cu lst/gpu/hits.cu
  lst/gpu/output.cu lst/gpu/seeds.cu lst/gpu/segments.cu lst/gpu/tracks.cu)
driftline_embed_models(lst pls_embedding pt3_classifier t3_classifier t5_classifier t5_embedding track_classifier)
target_link_libraries(driftline_lst PUBLIC driftline_nn PRIVATE driftline_simd)
# Nothing reads errno, and keeping it would put a test and a call beside every square root.
target_compile_options(driftline_lst PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)

driftline_library(sim
  truth/tracker/explanation.cpp sim/tracker/generator.cpp sim/tracker/inner_tracker.cpp truth/tracker/match.cpp sim/tracker/physics.cpp
  sim/tracker/readout.cpp truth/tracker/score.cpp sim/tracker/seed_fit.cpp sim/tracker/seeding.cpp sim/tracker/sensors.cpp
  sim/tracker/simulation.cpp sim/tracker/transport.cpp sim/random.cpp truth/tpc/score.cpp sim/tpc/signal.cpp
  sim/tpc/simulation.cpp sim/tpc/tracks.cpp)
target_link_libraries(driftline_sim PUBLIC driftline_lst driftline_tpc)

if(DRIFTLINE_ARROW)
  find_package(Arrow CONFIG REQUIRED GLOBAL)
  find_package(Parquet CONFIG REQUIRED)
  find_package(tomlplusplus CONFIG REQUIRED)
  driftline_library(io
    io/table/columns.cpp io/file/config.cpp io/table/csv_reader.cpp io/table/csv_writer.cpp io/table/entry_cursor.cpp io/file/file.cpp io/table/npy.cpp
    jobs/inspection.cpp io/onnx/model.cpp io/file/output_checks.cpp io/table/parquet.cpp io/file/pending_file.cpp io/table/table.cpp
    io/table/origin.cpp io/table/writer.cpp
    io/lst/cms/binaries.cpp io/lst/cms/tklayout.cpp io/lst/cms/tracker.cpp io/lst/entry.cpp io/lst/event_reader.cpp
    io/lst/event_writer.cpp jobs/lst/feature_tables.cpp io/lst/geometry.cpp jobs/lst/job.cpp jobs/lst/scoring.cpp
    io/lst/tables.cpp
    io/tpc/dense_digits.cpp io/tpc/channel_map.cpp io/tpc/frames.cpp io/tpc/geometry.cpp io/tpc/input.cpp jobs/tpc/job.cpp
    jobs/tpc/networks.cpp io/tpc/output.cpp io/tpc/page_reader.cpp jobs/tpc/scoring.cpp jobs/tpc/writers.cpp)
  # Every batch pays for Arrow's headers, and so there are two.
  set_target_properties(driftline_io PROPERTIES UNITY_BUILD_BATCH_SIZE 19)
  target_link_libraries(driftline_io PUBLIC driftline_sim Arrow::arrow_shared
                                     PRIVATE Parquet::parquet_shared tomlplusplus::tomlplusplus)
endif()

if(DRIFTLINE_ONNXRUNTIME)
  # Its CMake package names the wrong include folder.
  find_path(ONNXRUNTIME_HEADERS onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
  find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
  target_sources(driftline_io PRIVATE io/onnx/runtime.cpp)
  set_source_files_properties(io/onnx/runtime.cpp PROPERTIES COMPILE_OPTIONS "-isystem;${ONNXRUNTIME_HEADERS}")
  target_link_libraries(driftline_io PRIVATE ${ONNXRUNTIME_LIBRARY})
elseif(DRIFTLINE_ARROW)
  target_sources(driftline_io PRIVATE io/onnx/no_runtime.cpp)
endif()

if(DRIFTLINE_ROOT)
  find_package(ROOT CONFIG REQUIRED COMPONENTS RIO Tree GLOBAL)
  driftline_library(root
    io/tpc/o2/cluster_reader.cpp io/tpc/o2/cluster_writer.cpp io/tpc/o2/digit_reader.cpp io/tpc/o2/labels.cpp
    io/tpc/o2/tree.cpp io/table/root/session.cpp io/table/root/tree_reader.cpp io/table/root/tree_writer.cpp)
  target_link_libraries(driftline_root PUBLIC driftline_io PRIVATE ROOT::Tree)
  target_compile_definitions(driftline_root INTERFACE DRIFTLINE_ROOT)
endif()

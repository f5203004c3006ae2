find_package(GTest CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
include(GoogleTest)

function(driftline_tests name library)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${library} driftline_simd GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE -Og)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()

# These read no files, and so can travel to a GPU.
driftline_tests(driftline_tests driftline_sim
  core/arena_test.cpp core/executor_test.cpp core/portable_math_test.cpp core/setting_test.cpp
  gpu/device_test.cpp gpu/pass_test.cpp nn/evaluator_test.cpp nn/onnx_test.cpp
  lst/device_test.cpp lst/cms_rules_test.cpp lst/equivalence_test.cpp lst/geometry_test.cpp lst/odd_events_test.cpp
  lst/detector_checks_test.cpp lst/quality_test.cpp lst/shortcuts_test.cpp lst/conditions_test.cpp lst/fit_test.cpp
  lst/kinks_test.cpp lst/seeds_first_test.cpp lst/seeds_test.cpp tracking/filter_test.cpp tracking/runner_test.cpp
  silicon/detector_test.cpp silicon/equivalence_test.cpp silicon/odd_events_test.cpp silicon/quality_test.cpp
  tracking/smoother_test.cpp sim/lst_toy_test.cpp sim/silicon_toy_test.cpp sim/tpc_toy_test.cpp
  tpc/bad_input_test.cpp tpc/cluster_finder_test.cpp tpc/device_test.cpp tpc/equivalence_test.cpp
  tpc/neural_contract_test.cpp tpc/neural_equivalence_test.cpp tpc/noisy_pads_test.cpp
  tpc/raw_damage_test.cpp tpc/raw_page_test.cpp tpc/raw_round_trip_test.cpp tpc/stream_test.cpp
  tpc/stages_test.cpp tpc/warnings_test.cpp tpc/device_kernels_test.cpp)
target_link_libraries(driftline_tests PRIVATE Eigen3::Eigen)
target_sources(driftline_tests PRIVATE
  embedding/callers_arena_test.cpp embedding/flat_clusters_test.cpp embedding/o2_digits_test.cpp
  embedding/reused_results_test.cpp embedding/seed_columns_test.cpp)
target_link_libraries(driftline_tests PRIVATE TBB::tbb)
driftline_vector_kernels(tests core/lanes_test.cpp)

driftline_tests(driftline_thread_tests driftline_sim threads/shared_finder_test.cpp)

if(DRIFTLINE_ARROW)
  driftline_tests(driftline_file_tests driftline_io io/lst_geometry_test.cpp io/mutation_test.cpp io/packed_parquet_test.cpp
    io/table_writer_test.cpp
                  jobs/stream_test.cpp tpc/raw_files_test.cpp)
  target_compile_definitions(driftline_file_tests PRIVATE DRIFTLINE_SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared"
                                                          DRIFTLINE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  add_custom_target(sanitized_by_default DEPENDS driftline_tests driftline_file_tests)
endif()
if(DRIFTLINE_ROOT)
  target_sources(driftline_file_tests PRIVATE io/o2_files_test.cpp io/root_damage_test.cpp)
  target_link_libraries(driftline_file_tests PRIVATE driftline_root ROOT::ROOTVecOps ROOT::Tree)
endif()

add_subdirectory(released)

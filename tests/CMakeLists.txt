find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

add_executable(driftline_tests
  core/executor_test.cpp core/lanes_test.cpp core/portable_math_test.cpp core/setting_test.cpp
  nn/evaluator_test.cpp nn/onnx_test.cpp
  io/lst_geometry_test.cpp io/table_writer_test.cpp
  lst/cms_rules_test.cpp lst/equivalence_test.cpp lst/geometry_test.cpp lst/odd_events_test.cpp lst/quality_test.cpp
  sim/lst_toy_test.cpp sim/tpc_toy_test.cpp
  tpc/bad_input_test.cpp tpc/cluster_finder_test.cpp tpc/equivalence_test.cpp tpc/neural_contract_test.cpp
  tpc/neural_equivalence_test.cpp tpc/noisy_pads_test.cpp
  tpc/raw_damage_test.cpp tpc/raw_files_test.cpp tpc/raw_page_test.cpp tpc/raw_round_trip_test.cpp
  tpc/stream_test.cpp)
set_source_files_properties(core/lanes_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(driftline_tests PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(driftline_tests PRIVATE driftline_io driftline_simd GTest::gmock GTest::gtest_main)
target_compile_definitions(driftline_tests PRIVATE DRIFTLINE_SHARED_FOLDER="${PROJECT_SOURCE_DIR}/../shared"
                                                   DRIFTLINE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
target_compile_options(driftline_tests PRIVATE -Og)
if(DRIFTLINE_ROOT)
  target_sources(driftline_tests PRIVATE io/o2_files_test.cpp)
  target_link_libraries(driftline_tests PRIVATE driftline_root ROOT::Tree)
endif()
gtest_discover_tests(driftline_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

find_program(DRIFTLINE_NVCC nvcc)
if(DRIFTLINE_NVCC)
  add_test(NAME RulesCompileForTheGpu
           COMMAND ${DRIFTLINE_NVCC} -std=c++20 -ccbin ${CMAKE_CXX_COMPILER} --Werror all-warnings --ptx
                   -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
                   ${CMAKE_CURRENT_SOURCE_DIR}/device_rules.cu -o device_rules.ptx)
endif()

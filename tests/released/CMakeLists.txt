# As a user's programs, these see only the public headers and the targets of release 0.1.0.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options(-Og)

# The check is that api/NAME compiles, and links with that one target.
function(released_api name)
  file(GLOB sources CONFIGURE_DEPENDS api/${name}/*.cpp)
  add_executable(released_${name}_api api/main.cpp ${sources})
  target_include_directories(released_${name}_api PRIVATE api)
  target_link_libraries(released_${name}_api PRIVATE Driftline::${name} driftline_${name})
  target_compile_options(released_${name}_api PRIVATE -Wno-invalid-offsetof)
  # Otherwise the linker drops the functions that nothing runs, and their missing symbols with them.
  target_link_options(released_${name}_api PRIVATE LINKER:--no-gc-sections)
endfunction()

foreach(name core gpu nn tpc lst sim)
  released_api(${name})
endforeach()
if(DRIFTLINE_ROOT)
  released_api(root)
endif()

if(DRIFTLINE_ARROW)
  released_api(io)

  add_library(released_runs OBJECT stages/tpc_runs.cpp stages/tracking_runs.cpp)
  target_link_libraries(released_runs PUBLIC driftline_io)
  target_compile_definitions(released_runs PUBLIC DRIFTLINE_RELEASED_DATA="${CMAKE_CURRENT_SOURCE_DIR}/../data/released")

  add_executable(released_stage_tests stages/hashes_test.cpp)
  target_link_libraries(released_stage_tests PRIVATE released_runs GTest::gtest_main)
  target_compile_definitions(released_stage_tests PRIVATE
                             DRIFTLINE_STAGE_HASHES="${CMAKE_CURRENT_SOURCE_DIR}/stage_hashes.txt")
  gtest_discover_tests(released_stage_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)

  add_executable(print_stage_hashes EXCLUDE_FROM_ALL stages/print_hashes.cpp)
  target_link_libraries(print_stage_hashes PRIVATE released_runs)
  add_custom_target(rewrite_stage_hashes
    COMMAND print_stage_hashes > stage_hashes.txt
    COMMAND ${CMAKE_COMMAND} -E copy stage_hashes.txt ${CMAKE_CURRENT_SOURCE_DIR})
endif()

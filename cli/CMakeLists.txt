find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)

add_executable(driftline_cli
  arguments.cpp lst_arguments.cpp options.cpp silicon_arguments.cpp tpc_arguments.cpp
  bench.cpp console.cpp info.cpp lst_toy.cpp lst_track.cpp main.cpp python.cpp silicon.cpp tpc_cluster.cpp tpc_toy.cpp)
set_target_properties(driftline_cli PROPERTIES OUTPUT_NAME driftline)
target_include_directories(driftline_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(driftline_cli PRIVATE driftline_io $<TARGET_NAME_IF_EXISTS:driftline_root>
                                            CLI11::CLI11 indicators::indicators)
# CLI11 is slow to optimise, and all the work is done in the libraries.
target_compile_options(driftline_cli PRIVATE -O1)

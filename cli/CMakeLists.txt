# A library, since the command of a wheel runs inside Python.
add_library(driftline_commands STATIC
  arguments.cpp lst_arguments.cpp options.cpp silicon_arguments.cpp tpc_arguments.cpp
  bench.cpp console.cpp info.cpp lst_toy.cpp lst_track.cpp program.cpp python.cpp silicon.cpp tpc_cluster.cpp tpc_toy.cpp)
target_include_directories(driftline_commands PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(driftline_commands PRIVATE driftline_io CLI11::CLI11 indicators::indicators)
# CLI11 is slow to optimise, and all the work is done in the libraries.
target_compile_options(driftline_commands PRIVATE -O1)

add_executable(driftline_cli main.cpp)
set_target_properties(driftline_cli PROPERTIES OUTPUT_NAME driftline)
target_link_libraries(driftline_cli PRIVATE driftline_commands driftline_io $<TARGET_NAME_IF_EXISTS:driftline_root>)

find_package(CLI11 CONFIG REQUIRED)
find_package(indicators CONFIG REQUIRED)

add_executable(driftline_cli arguments.cpp console.cpp info.cpp main.cpp tpc_bench.cpp tpc_cluster.cpp tpc_toy.cpp)
set_target_properties(driftline_cli PROPERTIES OUTPUT_NAME driftline)
target_link_libraries(driftline_cli PRIVATE driftline_io CLI11::CLI11 indicators::indicators)

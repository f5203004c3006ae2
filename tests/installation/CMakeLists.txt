# A project of a user's, which tests/python/test_installation.py copies out of the checkout and builds.
cmake_minimum_required(VERSION 3.28)
project(Consumer LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Driftline 0.1 REQUIRED COMPONENTS ${COMPONENTS})

add_executable(both_engines both_engines.cpp)
target_link_libraries(both_engines PRIVATE Driftline::tpc Driftline::lst Driftline::silicon Driftline::sim)

if(TARGET Driftline::root)
  add_executable(count_events count_events.cpp)
  target_link_libraries(count_events PRIVATE Driftline::root)
endif()

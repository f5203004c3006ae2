add_executable(cluster_digits cluster_digits.cpp)
target_link_libraries(cluster_digits PRIVATE Driftline::tpc)
add_test(NAME ExampleClusterDigits COMMAND cluster_digits)
set_tests_properties(ExampleClusterDigits PROPERTIES PASS_REGULAR_EXPRESSION "row 3: pad 20.25, time 100.00, charge 80")

add_executable(find_tracks find_tracks.cpp)
target_link_libraries(find_tracks PRIVATE Driftline::sim)
add_test(NAME ExampleFindTracks COMMAND find_tracks)
set_tests_properties(ExampleFindTracks PROPERTIES PASS_REGULAR_EXPRESSION "pT5: pt [0-9.]+ GeV")

add_executable(stream_pages stream_pages.cpp)
target_link_libraries(stream_pages PRIVATE Driftline::tpc)
add_test(NAME ExampleStreamPages COMMAND stream_pages)
set_tests_properties(ExampleStreamPages PROPERTIES PASS_REGULAR_EXPRESSION "orbit 3: 3 clusters.*at the end: 1 clusters")

add_executable(cluster_digits cluster_digits.cpp)
target_link_libraries(cluster_digits PRIVATE Driftline::tpc)
add_test(NAME ExampleClusterDigits COMMAND cluster_digits)
set_tests_properties(ExampleClusterDigits PROPERTIES PASS_REGULAR_EXPRESSION "row 3: pad 20.25, time 100.00, charge 80")

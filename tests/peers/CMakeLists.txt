padcheck_add_suite(peers padcheck_test_support)
add_dependencies(test_peers padcheck)
# With no peer at all, the suite is skipped, and not empty.
set_tests_properties(peers PROPERTIES SKIP_REGULAR_EXPRESSION "is not on PATH.*Tested: 0 ")

padcheck_add_suite(rounding padcheck_test_support)
target_compile_definitions(test_rounding PRIVATE PLANTED_PLUGIN="$<TARGET_FILE:planted>")
add_dependencies(test_rounding padcheck planted)

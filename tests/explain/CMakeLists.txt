padcheck_add_suite(explain padcheck_test_support)
add_dependencies(test_explain padcheck tiled)
target_compile_definitions(test_explain PRIVATE TILED_PLUGIN="$<TARGET_FILE:tiled>")

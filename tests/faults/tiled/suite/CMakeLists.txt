padcheck_add_suite(tiled padcheck_test_support padcheck_tiled_kernel)
target_compile_definitions(test_tiled PRIVATE TILED_PLUGIN="$<TARGET_FILE:tiled>")
add_dependencies(test_tiled padcheck tiled)

padcheck_add_suite(lower padcheck_lower padcheck_interp padcheck_test_support)
target_compile_definitions(test_lower PRIVATE EXAMPLES_DIR="${PROJECT_SOURCE_DIR}/examples")

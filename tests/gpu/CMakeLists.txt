padcheck_add_suite(gpu padcheck_gpu padcheck_test_support)
list(JOIN PADCHECK_GPU_VENDORS "," vendors)
target_compile_definitions(test_gpu PRIVATE PADCHECK_GPU_MODULES="${vendors}")

padcheck_add_suite(gpu padcheck_gpu)
list(JOIN PADCHECK_GPU_VENDORS "," vendors)
target_compile_definitions(test_gpu PRIVATE PADCHECK_GPU_MODULES="${vendors}")

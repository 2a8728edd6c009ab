padcheck_add_suite(gpu padcheck_gpu padcheck_test_support)
list(JOIN PADCHECK_GPU_VENDORS "," vendors)
target_compile_definitions(test_gpu PRIVATE PADCHECK_GPU_MODULES="${vendors}")

set(requests ${PROJECT_SOURCE_DIR}/bench/gpu/requests.c)
target_sources(test_gpu PRIVATE ${requests})
set_source_files_properties(requests.c ${requests} PROPERTIES COMPILE_OPTIONS -O0)

add_library(aborting MODULE mock/aborting.c)
target_compile_definitions(test_gpu PRIVATE ABORTING_MODULE="$<TARGET_FILE:aborting>")
add_dependencies(test_gpu aborting padcheck)
# Quicker to compile, and fast enough for the cases that these copies of the kernels run.
set_source_files_properties(matrix_paths.c planted_experiments.c PROPERTIES
                            COMPILE_DEFINITIONS GPU_INSTRUMENTED)

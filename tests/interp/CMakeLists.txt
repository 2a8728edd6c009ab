padcheck_add_suite(interp padcheck_test_support)

add_executable(run_im2col ${PROJECT_SOURCE_DIR}/examples/run_im2col.c)
target_link_libraries(run_im2col PRIVATE padcheck_interp)
add_dependencies(test_interp run_im2col)

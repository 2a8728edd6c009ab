# As a user builds: the shared library and the public headers, and of the rest only the assertions.
padcheck_add_suite(api padcheck_shared)
target_sources(test_api PRIVATE ../support/check.c)
target_compile_definitions(test_api PRIVATE PROGRAM="$<TARGET_FILE:padcheck>"
                                            PLUGIN="$<TARGET_FILE:im2col_f16>")
add_dependencies(test_api padcheck im2col_f16)

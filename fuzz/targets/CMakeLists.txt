add_executable(fuzz_kernels kernels.c)
target_link_libraries(fuzz_kernels PRIVATE padcheck_fuzz)
target_link_options(fuzz_kernels PRIVATE -fsanitize=fuzzer)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c generate/*.c)
add_library(padcheck_fuzz STATIC ${sources})
target_link_libraries(padcheck_fuzz PUBLIC padcheck_lower padcheck_gpu padcheck_interp
                                           PkgConfig::JANSSON Threads::Threads)

if(PADCHECK_LIBFUZZER)
  add_executable(fuzz_kernels targets/kernels.c)
  target_link_libraries(fuzz_kernels PRIVATE padcheck_fuzz)
  target_link_options(fuzz_kernels PRIVATE -fsanitize=fuzzer)
endif()

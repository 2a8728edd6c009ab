# Each file is a target: NAME.c gives fuzz_NAME. Its seeds are in corpus/NAME and its dictionary is
# NAME.dict, if it has them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE padcheck_fuzz)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()

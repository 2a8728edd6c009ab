file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../api/*.c)
list(FILTER sources EXCLUDE REGEX "/fuzz/targets/[^/]*$")
add_library(padcheck_fuzz STATIC ${sources})
target_link_libraries(padcheck_fuzz PUBLIC padcheck_check padcheck_lower padcheck_gpu)
set_source_files_properties(campaign/issue.c
  PROPERTIES COMPILE_DEFINITIONS PADCHECK_VERSION="${PROJECT_VERSION}")

if(PADCHECK_LIBFUZZER)
  add_subdirectory(targets)
endif()

pkg_check_modules(PADCHECK_PLUMBING REQUIRED IMPORTED_TARGET GLOBAL jansson nettle mxml libpng)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/fuzz/targets/[^/]*$")
add_library(padcheck_fuzz STATIC ${sources})
target_link_libraries(padcheck_fuzz PUBLIC padcheck_lower padcheck_gpu padcheck_interp
                                           PkgConfig::PADCHECK_PLUMBING Threads::Threads)

if(PADCHECK_LIBFUZZER)
  add_subdirectory(targets)
endif()

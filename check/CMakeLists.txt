pkg_check_modules(PADCHECK_PLUMBING REQUIRED IMPORTED_TARGET GLOBAL
                  jansson nettle mxml libpng minizip)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(padcheck_check STATIC ${sources})
target_link_libraries(padcheck_check PUBLIC padcheck_interp PkgConfig::PADCHECK_PLUMBING
                                            Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(padcheck_golden STATIC ${sources})
target_link_libraries(padcheck_golden PUBLIC padcheck_fuzz)

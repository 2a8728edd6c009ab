file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(padcheck_lower STATIC ${sources})
target_link_libraries(padcheck_lower PUBLIC padcheck_ir)

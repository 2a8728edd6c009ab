file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
add_library(padcheck_base STATIC ${base_sources})

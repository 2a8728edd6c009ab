file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(padcheck ${sources})
target_compile_definitions(padcheck PRIVATE PADCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(padcheck PRIVATE padcheck_golden)

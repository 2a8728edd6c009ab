padcheck_add_suite(limits padcheck_test_support padcheck_golden)
add_dependencies(test_limits padcheck)
set_property(SOURCE sizes.c PROPERTY COMPILE_DEFINITIONS
             IS_SANITIZED=$<BOOL:${PADCHECK_SANITIZE}>)

# The subcommands also run inside the tests, where each of their allocations can be failed.
set(main ${PROJECT_SOURCE_DIR}/cli/main.c)
target_sources(test_limits PRIVATE ${main}
               "$<FILTER:$<TARGET_OBJECTS:padcheck>,EXCLUDE,/main[.]c[.]o$>")
get_property(definitions SOURCE ${main} TARGET_DIRECTORY padcheck PROPERTY COMPILE_DEFINITIONS)
set_property(SOURCE ${main} PROPERTY COMPILE_DEFINITIONS main=padcheck_main ${definitions})
# malloc is called before a sanitizer is ready.
set_source_files_properties(starving.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

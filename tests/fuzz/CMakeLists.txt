padcheck_add_suite(fuzz padcheck_test_support)

# The real command line, with backends that are wrong on purpose.
add_executable(padcheck_faulty faulty/backends.c $<TARGET_OBJECTS:padcheck>)
target_link_libraries(padcheck_faulty PRIVATE padcheck_golden)
target_link_options(padcheck_faulty PRIVATE LINKER:--wrap=pc_backend_open)
add_dependencies(padcheck_faulty padcheck)
add_dependencies(test_fuzz padcheck_faulty)

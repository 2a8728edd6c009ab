padcheck_add_suite(campaign padcheck_test_support)

add_library(moody MODULE plugin/moody.c)
set_target_properties(moody PROPERTIES PREFIX "")
# Its stray accesses are for padcheck to catch, not for a sanitizer.
target_compile_options(moody PRIVATE -fno-sanitize=all)
add_executable(moody_host plugin/host.c)
target_link_libraries(moody_host PRIVATE padcheck_fuzz)
target_compile_definitions(test_campaign PRIVATE MOODY_HOST="$<TARGET_FILE:moody_host>")
target_compile_definitions(test_campaign PRIVATE LIBRARY_FOLDER="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
add_dependencies(test_campaign moody moody_host im2col_f16 padcheck padcheck_faulty padcheck_shared)

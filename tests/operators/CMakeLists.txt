add_library(padcheck_naive_operators OBJECT kernels/col2im.c kernels/pad.c kernels/pool.c)
# Campaigns spend much of their time in it.
target_compile_options(padcheck_naive_operators PRIVATE -O2)

add_library(operators MODULE kernels/plugin.c)
target_link_libraries(operators PRIVATE padcheck_naive_operators padcheck_ir)
set_target_properties(operators PROPERTIES PREFIX "")

padcheck_add_suite(operators padcheck_test_support padcheck_naive_operators)
target_compile_definitions(test_operators PRIVATE OPERATORS_PLUGIN="$<TARGET_FILE:operators>")
add_dependencies(test_operators operators padcheck)

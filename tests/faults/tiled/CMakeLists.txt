add_library(padcheck_tiled_kernel OBJECT epilogue.c grid.c multiply.c pack.c)
target_link_libraries(padcheck_tiled_kernel PUBLIC m)
# Campaigns spend much of their time in it.
target_compile_options(padcheck_tiled_kernel PRIVATE -O2)

add_library(tiled MODULE plugin.c)
target_link_libraries(tiled PRIVATE padcheck_tiled_kernel)
set_target_properties(tiled PROPERTIES PREFIX "")

add_subdirectory(suite)

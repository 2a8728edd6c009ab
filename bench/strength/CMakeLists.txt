# tests/faults adds this folder, since the benchmark is made of its faults.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(padcheck_strength ${sources})
padcheck_link_faults(padcheck_strength)
add_dependencies(padcheck_strength padcheck_planted)

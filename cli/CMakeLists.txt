file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(padcheck ${sources})
add_executable(padcheck::cli ALIAS padcheck)
target_link_libraries(padcheck PRIVATE padcheck_golden)
set_target_properties(padcheck PROPERTIES EXPORT_NAME cli)

set(backends "interp, sim")
foreach(vendor IN LISTS PADCHECK_GPU_VENDORS)
  list(JOIN PADCHECK_${vendor}_PROCESSORS " " processors)
  string(APPEND backends ", ${vendor} (${processors})")
endforeach()
set_property(SOURCE main.c PROPERTY COMPILE_DEFINITIONS
             PADCHECK_VERSION="${PROJECT_VERSION}" "PADCHECK_BACKENDS=\"${backends}\"")

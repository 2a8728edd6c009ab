include(${PROJECT_SOURCE_DIR}/cmake/GpuModules.cmake)

# The static library where there is one, so that a built tree runs on a machine without Boost.
find_library(PADCHECK_BOOST_CONTEXT NAMES libboost_context.a boost_context REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS kernels/*.c kernels/plans/*.c runtime/*.c)
list(FILTER sources EXCLUDE REGEX "/runtime/module\\.c$")
add_library(padcheck_gpu STATIC ${sources})
target_link_libraries(padcheck_gpu PUBLIC padcheck_base
                      PRIVATE ${PADCHECK_BOOST_CONTEXT} ${CMAKE_DL_LIBS})
list(JOIN PADCHECK_GPU_VENDORS "," vendors)
set_source_files_properties(runtime/device.c PROPERTIES
                            COMPILE_DEFINITIONS PADCHECK_GPU_MODULES="${vendors}")

# Where a module may be, seen from the program or the library: in the build tree, and once installed.
set(folders . ../lib)
get_property(has_folder_per_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(has_folder_per_config)
  list(APPEND folders ../../lib)
endif()
if(PADCHECK_INSTALL)
  file(RELATIVE_PATH from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/padcheck)
  list(PREPEND folders ${from_program} padcheck)
endif()
list(JOIN folders "\",\"" folders)
set_source_files_properties(runtime/driver.c PROPERTIES
                            COMPILE_DEFINITIONS "PADCHECK_MODULE_FOLDERS=\"${folders}\"")

# Fibers have no shadow stacks, so the program must not be marked as fit for those.
set_source_files_properties(runtime/sim_fiber.c PROPERTIES COMPILE_OPTIONS -fcf-protection=none)

file(GLOB kernels CONFIGURE_DEPENDS kernels/*_kernel.c)
if(PADCHECK_SANITIZE OR PADCHECK_LIBFUZZER)
  set_source_files_properties(${kernels} PROPERTIES COMPILE_DEFINITIONS GPU_INSTRUMENTED)
endif()
if(PADCHECK_LIBFUZZER)
  # Tracing every comparison of every simulated thread would cost most of the fuzzer's rate.
  set_source_files_properties(${kernels} PROPERTIES
                              COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp,stack-depth)
endif()
foreach(vendor IN LISTS PADCHECK_GPU_VENDORS)
  padcheck_gpu_module(${vendor} ${vendor} SOURCES ${kernels})
  add_dependencies(padcheck_gpu padcheck_${vendor})
endforeach()

add_subdirectory(lower)
